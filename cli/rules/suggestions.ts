import { describeTrial, effectsOf } from '../../rules/describe.js'
import type { Consolidation, ReviewFinding, Suggestion } from '../../rules/schemas.js'
import { instructionFilesIn } from '../../rules/sources/files.js'
import { describeOrigin } from '../../rules/sources/origin.js'
import { readText } from '../../settings/read-text.js'
import { MAX_INSTRUCTION_LENGTH } from '../../toolcall/instruction.js'
import { projectName } from '../../toolcall/project-name.js'
import { code, oneLine, quoted } from '../../toolcall/quote.js'
import { plural } from '../../toolcall/text.js'

const SHOWN_IDS = 3

const IMPORT_HINT =
  'To have all of CLAUDE.md or AGENTS.md enforced, tell your agent: "Run `advisor rules import` and follow it."'

/** What `init` says of rules: the files that it cannot read, and the sentence for the agent. */
export async function importHint(root: string): Promise<string[]> {
  const unread = (await instructionFilesIn(root)).flatMap((file) => {
    const { fault } = readText(file)
    return fault ? oneLine(`No rule was read from ${file}: ${fault}.`, 400) : []
  })
  return [...unread, IMPORT_HINT]
}

function describeLessons(suggestion: Suggestion): string[] {
  const { occurrences, sessions, message, last_occurrence, lessons, trial } = suggestion
  const spread = lessons.length > 1 ? ` of ${plural(new Set(lessons.map((one) => one.project)).size, 'project')}` : ''
  const seen = `${plural(occurrences, 'time')} in ${plural(sessions, 'session')}${spread}, last on ${last_occurrence.slice(0, 10)}${message ? `: ${quoted(message, 100)}` : '.'}`
  if (!trial) return [seen, ...effectsOf({ ...suggestion, persistence: 'HIGH' })]
  const { calls, rightly, wrongly, unclear, wrongly_stopped } = trial
  const rest = unclear ? `, and ${unclear} whose end is not known` : ''
  return [
    seen,
    `Of ${plural(calls, 'past call')} it would have stopped ${rightly} rightly and ${wrongly} wrongly${rest}.`,
    ...wrongly_stopped.slice(0, 1).map(({ summary }) => `Wrongly: ${code(summary, 100)}`),
  ]
}

function originOf({ source, origin, lessons, sessions, last_occurrence }: Suggestion): string {
  if (origin) return `from ${describeOrigin(origin)}`
  if (source === 'transcript')
    return `as you said in ${plural(sessions, 'session')}, last on ${last_occurrence.slice(0, 10)}`
  if (source !== 'lesson') return `proposed by an agent on ${last_occurrence.slice(0, 10)}`
  const ids = lessons.slice(0, SHOWN_IDS).map((lesson) => lesson.id)
  return `from lesson ${ids.join(', ')}${lessons.length > SHOWN_IDS ? '…' : ''}`
}

export function describeSuggestion(suggestion: Suggestion): string[] {
  const { id, text, project, source, persistence = 'HIGH', trial } = suggestion
  const details = [
    `For ${project === undefined ? 'all projects' : oneLine(projectName(project))}, ${originOf(suggestion)}.`,
    ...(source === 'lesson'
      ? describeLessons(suggestion)
      : [...effectsOf({ ...suggestion, persistence }), ...(trial ? describeTrial(trial) : [])]),
  ]
  return [`${id}  ${oneLine(text, MAX_INSTRUCTION_LENGTH)}`, ...details.map((line) => `        ${line}`), '']
}

function describeFinding({ kind, instruction, other, calls }: ReviewFinding): string {
  const name = ({ id, text }: ReviewFinding['instruction']) => `${oneLine(id, 64)} ${quoted(text, 100)}`
  if (other) return `  ${name(instruction)} ${kind === 'duplicated' ? 'duplicates' : 'contradicts'} ${name(other)}.`
  const why = calls === undefined ? ': nothing in it can be checked' : ` in ${plural(calls, 'call')}`
  return `  ${name(instruction)} never triggered${why}.`
}

export const describeConsolidation = ({ suggestions, findings, more, unread = [] }: Consolidation): string[] => [
  ...unread.map((problem) => oneLine(problem, 400)),
  ...suggestions.flatMap(describeSuggestion),
  ...(more ? [`There are ${more} more: raise --limit to see them.`] : []),
  suggestions.length
    ? '`advisor rules accept ID…` puts them in force, or with `--to CLAUDE.md` into that file. `advisor rules retire ID` declines one.'
    : 'No rule to suggest. They come from your corrections, from CLAUDE.md or AGENTS.md, and from mistakes that keep coming back.',
  IMPORT_HINT,
  ...(findings.length
    ? ['', 'Rules to look at (`advisor rules retire ID` ends one):', ...findings.map(describeFinding)]
    : []),
]
