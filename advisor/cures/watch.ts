// Failures stay open for a while, and each later call is tried as their cure.
import { onlyViews } from '../../commands/programs.js'
import { hasStepTrait } from '../../commands/step-traits.js'
import { suspectsIn } from '../../observer/troubles.js'
import { detached } from '../../toolcall/bounded.js'
import type { Observation } from '../../toolcall/observation.js'
import { isEdit } from '../../toolcall/parameters.js'
import type { LearnedState, Session } from '../lessons/learned-state.js'
import { lessonsOf } from '../lessons/lesson.js'
import type { Lesson } from '../lessons/lesson-fields.js'
import { putsToTest } from '../lessons/lesson-match.js'
import { untriedParts } from '../lessons/mentions.js'
import { notePassing } from '../lessons/passing.js'
import { blameDifference, blameStepLeftOut } from '../lessons/shared-cause.js'
import { retire, revive } from '../lessons/tally.js'
import { ofType, type ParsedCall } from '../parts/parsed-call.js'
import { bare, type FoundPart, type Part } from '../parts/part.js'
import { type Step, workOf } from '../parts/steps.js'
import { attemptOf, type Trouble } from './attempt.js'
import { MAX_STEPS, stepsTaken } from './between.js'
import type { Failed, OpenFailure, Recovery } from './cure.js'
import { guessOf, plainerThan } from './example.js'
import { isBypass, keepsFolder } from './guard.js'
import { learnHang, learnJob } from './job-lesson.js'
import { pairOf } from './pair.js'
import { looksFor } from './paths.js'
import { noteRemedy } from './remedy.js'
import { parameterPrints, parameterWords, remedyIn } from './tool-calls.js'
import { exportsOf } from './typed-step.js'

const MAX_OPEN = 8
const MAX_DOUBTFUL = 4
const MAX_SUSPECTS = 8
/** How many calls after a failure its cure may come. For a step, calls that only look around count for a quarter. */
const WINDOW = 12
const DOUBTFUL_WINDOW = 4
const LOOKS_PER_CALL = 4

const isOfStep = (failed: OpenFailure): failed is Failed => failed.attempt !== undefined
const isDoubtful = ({ attempt }: OpenFailure): boolean => attempt?.doubtful === true

const stepsBeside = (parsed: ParsedCall, step?: Step): Part[] =>
  ofType(parsed, 'step').flatMap((found) => (found.step !== step && found.step?.works ? bare(found) : []))

/** Starts to watch for what cures a failure, or a step that may have failed. `trouble` is its step, where that is known. */
export function awaitCure(
  learned: LearnedState,
  session: Session,
  observation: Observation,
  parsed: ParsedCall,
  { trouble, blamed, lessons = [] }: { trouble?: Trouble; blamed?: FoundPart; lessons?: Lesson[] },
): void {
  const { id, agent_id, tool, parameters } = observation
  function open(one?: Trouble): OpenFailure {
    const step = one?.step
    const isBlamed = one === trouble
    const untried = (types?: ['form']) => (isBlamed ? untriedParts(learned, parsed, step, types).map(bare) : [])
    const failure = detached<OpenFailure>({
      id,
      agent: agent_id,
      tool,
      head: step?.head ?? [],
      words: step ? step.words.slice(0, 20) : parameterWords(parameters),
      folder: step?.folder,
      place: blamed?.place ?? parsed.parts.find(({ place, step }) => place && !step)?.place,
      attempt: one && attemptOf(observation, parsed, one),
      parameters: parsed.steps.length ? {} : parameterPrints(parameters),
      callKey: parsed.whole.key,
      work: workOf(parsed.steps),
      lessons: isBlamed ? lessons.map(({ scope, part }) => ({ scope, key: part.key })) : [],
      suspects: untried().slice(0, MAX_SUSPECTS),
      circumstances: untried(['form']).slice(0, step || !parsed.steps.length ? 1 : 0),
      beside: one?.kind === 'blocked' ? stepsBeside(parsed, step).slice(0, MAX_SUSPECTS) : [],
      age: 0,
      tries: 0,
      steps: [],
      exported: [],
    })
    if (step && isBlamed && isOfStep(failure)) learnHang(learned, failure, observation, parsed, step)
    return failure
  }
  const suspects = suspectsIn(observation, parsed.steps).filter(({ step }) => step !== trouble?.step)
  const opened = [...(trouble || blamed ? [trouble] : []), ...suspects].map(open)
  if (!opened.length) return
  const all = [...session.open.filter(({ callKey }) => callKey !== parsed.whole.key), ...opened]
  const latest = (doubtful: boolean, count: number) => all.filter((one) => isDoubtful(one) === doubtful).slice(-count)
  session.open = [...latest(false, MAX_OPEN), ...latest(true, MAX_DOUBTFUL)]
}

/** Whether a call has the part that a lesson blames, in the way that the lesson is about. */
const repeats = (lesson: Lesson, parsed: ParsedCall): boolean =>
  // An edit or a Read is fixed by another of the same file.
  !isEdit(parsed.call) &&
  lesson.part.type !== 'read' &&
  parsed.parts.some((found) => found.key === lesson.part.key && putsToTest({ lesson, found }, parsed))

/** What cured a failed step, if this call has done its job. */
function settleStep(learned: LearnedState, failed: Failed, observation: Observation, parsed: ParsedCall) {
  const lessons = lessonsOf(learned, failed)
  const pair = pairOf(failed, observation, parsed, lessons[0]?.part)
  if (!pair) {
    const [lesson] = lessons
    if (lesson && !lesson.remedy) lesson.guess = guessOf(failed, observation, parsed) ?? lesson.guess
    return undefined
  }
  const { recovery } = pair
  // Where more happened than a look around, it may be that which lifted the block.
  const meant = pair.differs || failed.tries ? undefined : blameStepLeftOut(learned, failed, lessons[0], parsed)
  const example = meant && plainerThan(meant.part.value, parsed)
  if (meant && example) noteRemedy(learned, meant, { text: example }, observation)
  if (pair.byItself && !meant && !failed.inherited && !isDoubtful(failed) && !observation.origin)
    notePassing(learned, observation.project, failed)
  const job = learnJob(learned, failed, observation, parsed, pair)
  for (const lesson of lessons) {
    // Whether a first step is needed again is for the job's lesson to say.
    if (recovery)
      noteRemedy(learned, lesson, recovery.first ? { ...recovery, correction: undefined } : recovery, observation)
    // The job's lesson says what the hook was against, so the step as such is not to blame.
    if (job && lesson.kind === 'blocked' && lesson.basis === 'whole') retire(lesson, observation.id)
    if (!pair.differs) continue
    // That another name worked shows that a fetch in between was no cure.
    if (lesson.part.type === 'revision') revive(lesson)
    if (!job) blameDifference(learned, failed, lesson, parsed)
  }
  return { recovery }
}

/** The same for a failure of another tool, of a path or of a line's syntax. */
function settleCall(learned: LearnedState, failed: OpenFailure, observation: Observation, parsed: ParsedCall) {
  if (observation.outcome !== 'SUCCESS') return undefined
  let settled: { recovery?: Recovery } | undefined
  for (const lesson of lessonsOf(learned, failed)) {
    if (repeats(lesson, parsed)) {
      if (failed.attempt) continue
      const [only, other] = failed.steps
      const first = only?.text && !other ? { text: only.text, evidence: only.id, first: true } : undefined
      if (first && lesson.kind !== 'refusal' && lesson.kind !== 'blocked')
        noteRemedy(learned, lesson, first, observation)
      if (!only) notePassing(learned, observation.project, failed, lesson)
      settled ??= { recovery: first }
      continue
    }
    const recovery = remedyIn(failed, lesson, parsed)
    if (!recovery || isBypass(observation)) continue
    noteRemedy(learned, lesson, recovery, observation)
    blameDifference(learned, failed, lesson, parsed)
    settled = { recovery }
  }
  return settled
}

/** Notes what a call that was no cure did meanwhile. Returns whether the failure is still worth watching. */
function pass(failed: OpenFailure, observation: Observation, parsed: ParsedCall): boolean {
  const { steps, parts } = parsed
  const looks = steps.length ? steps.every(({ command }) => onlyViews(command)) : !isEdit(observation)
  if (observation.outcome === 'SUCCESS') {
    if (observation.tool === 'Read') {
      failed.reread ||= parts.some(({ place }) => place === failed.place)
      failed.searched &&= 'earlier'
    } else if (failed.place && !failed.searched && looksFor(failed.place, parsed)) failed.searched = 'just'
    failed.exported = [...failed.exported, ...exportsOf(parsed).map(detached)].slice(-MAX_SUSPECTS)
    if (failed.steps.length <= MAX_STEPS) failed.steps.push(...stepsTaken(observation, parsed, failed.attempt))
    failed.age++
  }
  if (!looks) failed.tries++
  if (isDoubtful(failed) && (failed.tries > DOUBTFUL_WINDOW || failed.steps.some(({ text }) => !text))) return false
  return failed.attempt ? failed.tries < WINDOW && failed.age < WINDOW * LOOKS_PER_CALL : failed.age < WINDOW
}

/** Pairs a call with the failures before it that it cures, or that it shows to be over. */
export function pairCures(learned: LearnedState, session: Session, observation: Observation, parsed: ParsedCall): void {
  const cured = new Set<string>()
  session.open = session.open.filter((failed) => {
    // Of a chain's steps, the one that was cured is the one that had failed.
    if (isDoubtful(failed) && cured.has(failed.id)) return false
    if (failed.agent !== observation.agent_id || failed.id === observation.id) return true
    // After a `cd` that failed, work that writes in another folder is another job.
    const entered = hasStepTrait(failed.head, 'changesFolder') ? failed.words : []
    if (parsed.steps.some((step) => step.works && !keepsFolder(entered, step))) return pass(failed, observation, parsed)
    const settled =
      (failed.age < WINDOW ? settleCall(learned, failed, observation, parsed) : undefined) ??
      (isOfStep(failed) ? settleStep(learned, failed, observation, parsed) : undefined)
    if (!settled) return pass(failed, observation, parsed)
    if (settled.recovery) cured.add(failed.id)
    for (const setback of session.setbacks)
      if (setback.callKey === failed.callKey && (settled.recovery || !isDoubtful(failed)))
        setback.remedy = settled.recovery?.text
    return false
  })
}
