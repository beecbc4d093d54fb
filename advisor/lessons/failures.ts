import { hasTag, signatureOf, tokenCounts } from '../../observer/errors/index.js'
import { fingerprint } from '../../toolcall/bounded.js'
import { locate } from '../../toolcall/locate.js'
import type { Cause, Observation } from '../../toolcall/observation.js'
import { commandOf, isEdit, summaryOf } from '../../toolcall/parameters.js'
import { oneLine } from '../../toolcall/quote.js'
import { jobMatches } from '../cures/fault.js'
import { placeOf } from '../parts/context-parts.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import { type FoundPart, MAX_LABEL } from '../parts/part.js'
import { environmentOf, launchedBy, type Step, stepText } from '../parts/steps.js'
import { forecast } from '../risk/probability.js'
import { momentOf } from '../risk/reasons.js'
import { defers, prohibits } from '../wording.js'
import { type Blame, blame } from './blame.js'
import { candidateEquivalents, watchForEquivalents } from './equivalent-calls.js'
import { idsOf } from './feedback.js'
import { noteFormerId } from './former-ids.js'
import { group } from './groups.js'
import { noteIntermittent } from './intermittent-errors.js'
import { type LearnedState, MACHINE, teamScope } from './learned-state.js'
import { lessonAt, openLesson } from './lesson.js'
import { type Evidence, isForbidden, type LastAttempt, type Lesson, type LessonKind, lastAt } from './lesson-fields.js'
import { linesAsked, type Match, matchesOf } from './lesson-match.js'
import { notePoll } from './passing.js'
import { sharedOption, sharedPart } from './shared-cause.js'
import { workedAt } from './successes.js'
import { addEvidence, evidenceOf, forbid, restart } from './tally.js'

const TIMING = /\d[\d.:]*(?: ?m?s\b|:\d\d\b)/g
const LONG_LINES = 0.75
const MARGIN = 1.2

const scopeOf = ({ origin, project }: Observation, machine?: boolean) =>
  origin ? teamScope(project) : machine ? MACHINE : project

/** The fewest lines that would still be too many, from the sizes that the error gives. */
function tooManyLines({ parameters }: Observation, message: string, isSameSize: boolean): number {
  const { size, limit } = tokenCounts(message)
  const asked = linesAsked(parameters) || linesAsked({})
  const fitting = size > limit && limit > 0 ? Math.min(asked, Math.ceil((MARGIN * asked * limit) / size)) : asked
  // A limit that changed nothing shows that the lines are long, and the file shorter than was asked for.
  return parameters.limit === undefined || !isSameSize ? fitting : Math.min(fitting, Math.ceil(asked * LONG_LINES))
}

function noteAttempt(learned: LearnedState, lesson: Lesson, observation: Observation, { whole }: ParsedCall): void {
  const attempt: LastAttempt = lesson
  const { kind, part, message, streak, relapses } = lesson
  const changeCount = learned.changes.get(observation.project) ?? 0
  const outputPrint = fingerprint(`${commandOf(observation)} ${observation.output?.replace(TIMING, '')}`)
  const alike = attempt.changeCount === changeCount && (attempt.outputPrint === outputPrint || kind !== 'finding')
  const isRerun = streak > 1 && attempt.changeCount === changeCount && attempt.callPrint === fingerprint(whole.key)
  if (isRerun && !alike) notePoll(learned, observation.project, lesson)
  attempt.unchangedRepeats = Math.min(streak, alike ? attempt.unchangedRepeats + 1 : 1)
  attempt.workedBefore ||= relapses > 0 || workedAt(learned, observation.project, part.key) !== undefined
  const fewest = streak > 1 ? (attempt.tooManyLines ?? Infinity) : Infinity
  attempt.tooManyLines =
    kind === 'too-large' && part.type === 'read'
      ? Math.min(fewest, tooManyLines(observation, message, attempt.outputPrint === outputPrint))
      : undefined
  Object.assign(attempt, { changeCount, outputPrint, callPrint: fingerprint(whole.key) })
}

/** Forbidding `psql --host prod-db` after `psql -h prod-db` is forbidding one thing twice. */
function noteProhibition(learned: LearnedState, lesson: Lesson, parsed: ParsedCall, { step }: FoundPart): void {
  forbid(lesson, [parsed.call.session_id ?? ''])
  for (const { sure, lesson: other } of candidateEquivalents(learned, parsed)) {
    if (!sure || other.scope !== lesson.scope || !isForbidden(other)) continue
    forbid(lesson, other.forbiddenIn)
    forbid(other, lesson.forbiddenIn)
  }
  if (!isEdit(parsed.call) && lesson.part.type !== 'read' && (step || !parsed.steps.length))
    watchForEquivalents(learned, lesson)
  else if (!learned.forbidden.has(lesson.scope)) learned.forbidden.set(lesson.scope, [])
}

/** Counts a failed call against the lesson of one blamed part. */
function count(
  learned: LearnedState,
  observation: Observation,
  parsed: ParsedCall,
  { kind, message }: { kind: LessonKind; message: string },
  { part, basis, machine, alsoNeeds, lacks }: Blame,
  evidence: Evidence[],
): Lesson {
  const { origin, root } = observation
  const { step } = part
  const denied = step && hasTag(message, 'not-executable') && hasTag(message, 'no-permission')
  const scope = scopeOf(observation, machine)
  const known = lessonAt(learned, scope, part.key)
  const refused = kind === 'refusal'
  const forbids = refused && message !== '' && !defers(message) && (part.type !== 'edit' || prohibits(message))
  // `./sync.sh` keeps failing, advisor asks, and the person says no: that agrees with the lesson, and must not replace it.
  if (refused && !forbids && known && known.kind !== 'refusal' && forecast(learned, known, momentOf(parsed)))
    return known
  // The person has not let a forbidden call through if a hook stopped it first, or if it was imported from before.
  const isEarlier = known && !refused && Date.parse(observation.timestamp) < lastAt(known)
  if (known && isForbidden(known) && (kind === 'blocked' || isEarlier)) return known
  // A call that now fails in another way has got further. Edits of one file fail in all sorts of ways.
  const alike =
    known?.kind === kind && (basis !== 'whole' || refused || signatureOf(known.message) === signatureOf(message))
  const mixes = part.type === 'edit' && ![kind, known?.kind].some((one) => one === 'refusal' || one === 'blocked')
  if (known && !alike && !mixes) restart(known)

  // "That wipes my data" is still the reason when the retry is refused without words, or with "not now".
  const keepsWords = alike && known.retiredBy === undefined && (!message || (isForbidden(known) && !forbids))
  const lesson = openLesson(learned, scope, part, {
    kind,
    message: keepsWords ? known.message : message,
    example: oneLine(
      part.step ? stepText(part.step) : parsed.steps.length ? parsed.whole.value : summaryOf(observation),
      MAX_LABEL,
    ),
    by: part.step?.head.join(' ') ?? observation.tool,
    launched: part.step && launchedBy(part.step),
    environment: part.step && environmentOf(part.step, parsed.name),
    basis,
    alsoNeeds,
    lacks,
    folder: part.step && parsed.name(placeOf(part.step)),
    root: origin ? undefined : root,
    notExecutable: denied ? parsed.name(locate(step.command.path, step.folder)) : undefined,
  })
  for (const item of evidence.toReversed()) addEvidence(lesson, item, origin ? [origin] : undefined)
  noteAttempt(learned, lesson, observation, parsed)
  noteFormerId(learned, lesson, part, parsed)
  if (forbids && basis !== 'shared') noteProhibition(learned, lesson, parsed, part)
  return lesson
}

/** The lessons about a part that this failure shares with earlier ones of other calls. */
function widerLessons(
  learned: LearnedState,
  observation: Observation,
  parsed: ParsedCall,
  cause: Cause & { kind: LessonKind },
  { part, basis }: Blame,
): Lesson[] {
  const { kind, message } = cause
  const evidence = evidenceOf(observation)
  const vague = basis === 'whole' && kind !== 'finding' && kind !== 'conflict'
  const comparable =
    (vague && !(isEdit(observation) && kind === 'refusal')) || (kind === 'missing-path' && !parsed.steps.length)
  const namesOperand = basis === 'named' && kind === 'other' && part.type === 'argument'
  if (observation.origin || !(comparable || namesOperand) || !(message || kind === 'refusal')) return []
  const shared =
    namesOperand && part.step
      ? sharedOption(learned, parsed, message, part.step, evidence)
      : sharedPart(learned, parsed, { ...observation, cause }, part.step, evidence)
  if (shared) return [count(learned, observation, parsed, cause, { ...shared, basis: 'shared' }, shared.evidence)]
  // A part that was found to be behind this very error is blamed again at once.
  const isBehindIt = ({ lesson, found }: Match) =>
    lesson.basis === 'shared' &&
    !lesson.reach &&
    lesson.kind === kind &&
    found.key === lesson.part.key &&
    signatureOf(lesson.message) === signatureOf(message)
  return matchesOf(learned, parsed)
    .filter(isBehindIt)
    .map(({ found }) => count(learned, observation, parsed, cause, { part: found, basis: 'shared' }, [evidence]))
}

/** Learns from a call that failed, or that a person or a rule stopped. Returns its lessons, the most telling first. */
export function learnFailure(
  learned: LearnedState,
  observation: Observation,
  parsed: ParsedCall,
  cause: Cause & { kind: LessonKind },
  step?: Step,
) {
  const evidence = evidenceOf(observation)
  const blames = blame(learned, parsed, cause, observation.output ?? '', step)
  const lessons = blames.map((one) => count(learned, observation, parsed, cause, one, [evidence]))
  const [first] = blames
  // A refusal that only agreed with a lesson teaches nothing of its own.
  if (!first || !lessons.some((lesson) => lesson.evidence.some(({ id }) => id === evidence.id))) return { lessons }
  lessons.push(...widerLessons(learned, observation, parsed, cause, first))
  for (const { lesson, found } of jobMatches(learned, parsed)) {
    const isSameError = lesson.kind === cause.kind && signatureOf(lesson.message) === signatureOf(cause.message)
    if (found.step !== first.part.step || !isSameError || observation.origin) continue
    addEvidence(lesson, evidence)
    lessons.push(lesson)
  }
  const vague = (first.basis === 'whole' || first.part.type === 'tool') && cause.kind !== 'finding'
  const intermittent = vague && !observation.origin && !lessons.some(isForbidden)
  const newlyForbidden = lessons.some((lesson) => isForbidden(lesson) && lesson.streak === 1 && !lesson.relapses)
  const isSameCall = ({ lesson }: Match) => lesson.kind === 'harmful' && (!lesson.launched || vague)
  group(learned, [
    ...lessons,
    ...(learned.flagged.size ? matchesOf(learned, parsed).filter(isSameCall) : []).map(({ lesson }) => lesson),
    ...(intermittent ? noteIntermittent(learned, observation, parsed, cause, first.part) : []),
  ])
  // A mute of a command's failures is no answer to what the person has now said against it.
  if (newlyForbidden) for (const id of idsOf(learned, lessons[0] as Lesson)) learned.muted.delete(id)
  return { lessons, blamed: first.part }
}

export function learnRollback(
  learned: LearnedState,
  observation: Observation,
  parsed: ParsedCall,
  trial: boolean,
): void {
  const { parts, whole } = parsed
  const blamed = parts.find(({ type }) => type === 'rollback') ?? whole
  count(learned, observation, parsed, { kind: 'rollback', message: '' }, { part: blamed, basis: 'named' }, [
    { ...evidenceOf(observation), trial },
  ])
}
