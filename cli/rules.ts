import type { Consolidation, ReviewFinding, Suggestion } from '../instructions/schemas.js'
import { code, oneLine, quoted } from '../toolcall/quote.js'
import { plural } from './output.js'

const SHOWN_IDS = 3

function describeTrial({ trial }: Suggestion): string[] {
  if (!trial)
    return ['No gate can check it, so it would have stopped nothing. It is a reminder for CLAUDE.md or AGENTS.md.']
  const { calls, rightly, wrongly, unclear, wrongly_stopped } = trial
  const rest = unclear ? `, and ${unclear} whose end is not known` : ''
  return [
    `Of ${plural(calls, 'past call')} it would have stopped ${rightly} rightly and ${wrongly} wrongly${rest}.`,
    ...wrongly_stopped.slice(0, 1).map(({ summary }) => `Wrongly: ${code(summary, 100)}`),
  ]
}

function describeSuggestion(suggestion: Suggestion): string[] {
  const { id, text, project, occurrences, sessions, message, last_occurrence, lessons } = suggestion
  const spread = lessons.length > 1 ? ` of ${plural(new Set(lessons.map((one) => one.project)).size, 'project')}` : ''
  const ids = lessons.slice(0, SHOWN_IDS).map((lesson) => lesson.id)
  const details = [
    `For ${project === undefined ? 'all projects' : oneLine(project)}, from lesson ${ids.join(', ')}${lessons.length > SHOWN_IDS ? '…' : ''}.`,
    `${plural(occurrences, 'time')} in ${plural(sessions, 'session')}${spread}, last on ${last_occurrence.slice(0, 10)}${message ? `: ${quoted(message, 100)}` : '.'}`,
    ...describeTrial(suggestion),
  ]
  return [`${id}  ${text}`, ...details.map((line) => `        ${line}`), '']
}

function describeFinding({ kind, instruction, other, calls }: ReviewFinding): string {
  const name = ({ id, text }: ReviewFinding['instruction']) => `${oneLine(id, 64)} ${quoted(text, 100)}`
  if (other) return `  ${name(instruction)} ${kind === 'duplicated' ? 'duplicates' : 'contradicts'} ${name(other)}.`
  const why = calls === undefined ? ': nothing in it can be checked' : ` in ${plural(calls, 'call')}`
  return `  ${name(instruction)} never triggered${why}.`
}

export const describeConsolidation = ({ suggestions, findings }: Consolidation): string[] => [
  ...suggestions.flatMap(describeSuggestion),
  suggestions.length
    ? '`advisor rules accept ID` gives one to the gate. With `--to CLAUDE.md` or `--to AGENTS.md` it goes into that file.'
    : 'No rule to suggest. It takes a mistake that keeps coming back, in more than one session.',
  ...(findings.length
    ? ['', 'Instructions to look at (`advisor instructions retire ID` ends one):', ...findings.map(describeFinding)]
    : []),
]
