import { isDeepStrictEqual } from 'node:util'
import { reportsFaults } from '../../commands/checks.js'
import { onlyViews } from '../../commands/programs.js'
import { signatureOf, suggestedWords } from '../../observer/errors/index.js'
import { detached } from '../../toolcall/bounded.js'
import type { Observation } from '../../toolcall/observation.js'
import { isEdit } from '../../toolcall/parameters.js'
import type { LearnedState, Session } from '../lessons/learned-state.js'
import { lessonsOf } from '../lessons/lesson.js'
import type { Lesson } from '../lessons/lesson-fields.js'
import { putsToTest } from '../lessons/lesson-match.js'
import { untriedParts } from '../lessons/mentions.js'
import { blameDifference } from '../lessons/shared-cause.js'
import { revive } from '../lessons/tally.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import { bare, type FoundPart } from '../parts/part.js'
import { type Step, typed, wholeLine, workOf } from '../parts/steps.js'
import { endsRehearsal, isBypass, isIncomplete } from './bypass.js'
import { parameterPrints, parameterWords, remedyIn } from './call-remedies.js'
import { checkKinds } from './corrections.js'
import { looksFor } from './path-remedies.js'
import type { Correction, OpenFailure, Recovery, Remedy } from './remedy.js'
import { typedStep } from './typed-step.js'

const MAX_OPEN = 8
const MAX_SUSPECTS = 8
const MAX_EVIDENCE = 3
/** How many calls after a failure its fix may come. */
const WINDOW = 12
/** With more steps than this between a failure and its passing, nobody can say which of them helped. */
const MAX_STEPS = 2
const ROUTINE = /(?:^| )git (?:add|commit|push)\b|^(?:clear|open|code)$/

/** Starts to watch for what fixes a failure. */
export function awaitFix(
  learned: LearnedState,
  session: Session,
  observation: Observation,
  parsed: ParsedCall,
  blamed: FoundPart,
  lessons: Lesson[],
): void {
  const { id, agent_id, tool, parameters } = observation
  const { step } = blamed
  const failure = detached<OpenFailure>({
    id,
    agent: agent_id,
    tool,
    head: step?.head ?? [],
    words: step ? step.words.slice(0, 20) : parameterWords(parameters),
    folder: step?.folder,
    place: blamed.place ?? parsed.parts.find(({ place, step }) => place && !step)?.place,
    typed: step && !isIncomplete(step.command.text) ? typedStep(parsed, step) : undefined,
    blamed: blamed.word,
    suggested: step ? suggestedWords(observation.output ?? '') : [],
    checks: step ? checkKinds(step) : [],
    parameters: parsed.steps.length ? {} : parameterPrints(parameters),
    callKey: parsed.whole.key,
    work: workOf(parsed.steps),
    lessons: lessons.map(({ scope, part }) => ({ scope, key: part.key })),
    suspects: untriedParts(learned, parsed, step).slice(0, MAX_SUSPECTS).map(bare),
    circumstances: untriedParts(learned, parsed, step, ['form'])
      .slice(0, step || !parsed.steps.length ? 1 : 0)
      .map(bare),
    age: 0,
    steps: [],
  })
  session.open = [...session.open.filter(({ callKey }) => callKey !== failure.callKey).slice(1 - MAX_OPEN), failure]
}

const prepares = ({ works, command, head, words }: Step): boolean =>
  works &&
  !onlyViews(command) &&
  (!reportsFaults(command) || [...head, ...words].includes('build')) &&
  !ROUTINE.test([...head, words[0]].join(' ').trim())

/** A script written for the moment, or work put aside to see a check pass without it. */
const isOneOff = ({ command, head, words }: Step, lessonsKind: string): boolean =>
  command.stdin !== undefined ||
  /^-[ce]$/.test(words[0] ?? '') ||
  /^(?:sed|cat|echo|printf)$/.test(command.program) ||
  (head[1] === 'stash' && lessonsKind === 'finding')

/** The steps of a call that could have removed a cause. An edit or a bypass counts, but has no text to offer. */
function stepsTaken(id: string, parsed: ParsedCall, kind: string, until?: FoundPart): OpenFailure['steps'] {
  if (isEdit(parsed.call)) return [{ id }]
  const { steps } = parsed
  const taken = (until ? steps.slice(0, until.step ? steps.indexOf(until.step) : 0) : steps).filter(prepares)
  if (!taken.length) return []
  const offered = taken.length <= 3 && !isBypass(parsed) && !taken.some((step) => isOneOff(step, kind))
  if (!offered) return [detached({ id })]
  // A step from inside ssh or a container is offered only with its whole line.
  if (taken.some(({ command }) => command.remote))
    return [detached({ id, text: until ? undefined : wholeLine(parsed.call)?.text })]
  return [detached({ id, text: taken.map((step) => typed(step)).join(' && ') })]
}

/** The few steps after which the same thing passed. */
function firstSteps(steps: OpenFailure['steps']): Recovery | undefined {
  const last = steps.at(-1)
  if (!last || steps.length > MAX_STEPS || steps.some(({ text }) => text === undefined)) return undefined
  return { text: steps.map(({ text }) => text).join(' && '), evidence: last.id, first: true }
}

/** The change of branch after which a command worked that another branch had turned away. */
function branchRemedy(failed: OpenFailure, { by }: Lesson, id: string, parsed: ParsedCall) {
  const again = parsed.parts.find(({ type, step }) => type === 'step' && step?.head.join(' ') === by)
  // The same push again would go to the same branch.
  if (!again || by === 'git push') return undefined
  const fix = firstSteps([...failed.steps, ...stepsTaken(id, parsed, 'other', again)])
  return fix && /^git (?:checkout|switch) /.test(fix.text) ? fix : undefined
}

function confirmed(known: Correction | undefined, found: Omit<Correction, 'evidence'>, id: string): Correction {
  const earlier = isDeepStrictEqual(known?.edits, found.edits) ? (known?.evidence ?? []) : []
  return { ...found, evidence: [id, ...earlier.filter((other) => other !== id)].slice(0, MAX_EVIDENCE) }
}

/** Whether the failure is settled as far as this lesson goes: fixed, or simply over. */
function settle(
  learned: LearnedState,
  failed: OpenFailure,
  lesson: Lesson,
  { id, project }: Observation,
  parsed: ParsedCall,
): boolean {
  // An edit or a Read is fixed by another of the same file.
  const sameFile = isEdit(parsed.call) || lesson.part.type === 'read'
  const found = sameFile
    ? undefined
    : parsed.parts.find((found) => found.key === lesson.part.key && putsToTest({ lesson, found }, parsed))
  const passed = found !== undefined && lesson.retiredBy !== undefined
  const helped = passed && lesson.kind !== 'refusal' && lesson.kind !== 'blocked'
  const fix = helped
    ? firstSteps([...failed.steps, ...stepsTaken(id, parsed, lesson.kind, found)])
    : found
      ? undefined
      : lesson.part.type === 'branch'
        ? branchRemedy(failed, lesson, id, parsed)
        : remedyIn(failed, lesson, parsed)
  if (!fix || isBypass(parsed)) return passed
  if (!fix.first && endsRehearsal(failed.typed?.words.join(' ') ?? '', fix.text)) return passed
  // Cut short to fit a line, `UPDATE … WHERE id = 1` may have lost its WHERE.
  if (parsed.steps.length && /…(?: && |$)/.test(fix.text)) return passed
  const known = lesson.remedy
  const correction = fix.correction && confirmed(known?.correction, fix.correction, id)
  // Going another way once does not undo a correction that has worked.
  if (correction || !correctionOf(learned, lesson, project)) {
    const { message, relapses } = lesson
    lesson.remedy = detached({ evidence: id, ...fix, correction, project, error: signatureOf(message), relapses })
  }
  // That another name worked shows that a fetch in between was no cure.
  if (!found && lesson.part.type === 'revision') revive(lesson)
  if (!passed) blameDifference(learned, failed, lesson, parsed)
  return true
}

/** Pairs a call that worked with the failures before it that it fixes, or that it shows to be over. */
export function pairFixes(learned: LearnedState, session: Session, observation: Observation, parsed: ParsedCall): void {
  session.open = session.open.filter((failed) => {
    if (failed.agent !== observation.agent_id) return true
    const lessons = lessonsOf(learned, failed)
    const before = lessons.map(({ remedy }) => remedy)
    if (lessons.filter((lesson) => settle(learned, failed, lesson, observation, parsed)).length) {
      const remedy = lessons.find((lesson, index) => lesson.remedy !== before[index])?.remedy
      for (const setback of session.setbacks) if (setback.callKey === failed.callKey) setback.remedy = remedy?.text
      return false
    }
    if (observation.tool === 'Read') {
      failed.reread ||= parsed.parts.some(({ place }) => place === failed.place)
      failed.searched &&= 'earlier'
    } else if (failed.place && !failed.searched && looksFor(failed.place, parsed)) failed.searched = 'just'
    if (failed.steps.length <= MAX_STEPS)
      failed.steps.push(...stepsTaken(observation.id, parsed, lessons[0]?.kind ?? ''))
    return ++failed.age < WINDOW
  })
}

/** A lesson's remedy as it may be shown in a project: one for this very error, and nothing of another project's. */
export function remedyOf(
  learned: LearnedState,
  { remedy, message, basis, kind }: Lesson,
  project?: string,
): Remedy | undefined {
  if (!remedy || learned.disproved.has(remedy.evidence)) return undefined
  if ((basis !== 'named' || kind === 'other') && remedy.error !== signatureOf(message)) return undefined
  if (project === undefined || remedy.project === project) return remedy
  return remedy.portable === undefined ? undefined : { ...remedy, text: remedy.portable }
}

/** A lesson's correction, unless it has failed, or the call has since worked as it was. A team-mate's is only told. */
export function correctionOf(learned: LearnedState, lesson: Lesson, project: string): Correction | undefined {
  const remedy = remedyOf(learned, lesson, project)
  const correction = remedy?.correction
  if (!correction || correction.failed || remedy.relapses !== lesson.relapses || lesson.origins) return undefined
  if (correction.tentative && correction.evidence.length < 2) return undefined
  return remedy.project === project || correction.portable ? correction : undefined
}
