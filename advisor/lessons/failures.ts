import { fingerprint } from '../../toolcall/bounded.js'
import type { Cause, Observation } from '../../toolcall/observation.js'
import { commandOf, isEdit, summaryOf } from '../../toolcall/parameters.js'
import { oneLine } from '../../toolcall/quote.js'
import { placeOf } from '../parts/context-parts.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import { MAX_LABEL } from '../parts/part.js'
import { environmentOf, stepText } from '../parts/steps.js'
import { momentOf } from '../risk/features.js'
import { forecast } from '../risk/probability.js'
import { defers, prohibits } from '../wording.js'
import { type Blame, blame } from './blame.js'
import { candidateTwins, watchForTwins } from './equivalent-calls.js'
import { noteHazard } from './intermittent-errors.js'
import { type Evidence, type LearnedState, type Lesson, type LessonKind, MACHINE, teamScope } from './learned-state.js'
import { addEvidence, evidenceOf, lessonAt, openLesson, relate, restart, signatureOf } from './lesson.js'
import { linesAsked, matchesOf } from './lesson-match.js'
import { sharedPart } from './shared-cause.js'
import { workedAt } from './successes.js'

const MAX_NAMES = 5
const TIMING = /\d[\d.:]*(?: ?m?s\b|:\d\d\b)/g
const LONG_LINES = 0.75
const MARGIN = 1.2

const scopeOf = ({ origin, project }: Observation, machine?: boolean) =>
  origin ? teamScope(project) : machine ? MACHINE : project

const joined = (list: string[] | undefined, item: string) => [...new Set([...(list ?? []), item])].slice(-MAX_NAMES)

/** The fewest lines that would still be too many, from the sizes that the error gives. */
function tooManyLines({ parameters }: Observation, message: string): number {
  const [size = 0, limit = 0] = [...message.matchAll(/\((\d+) tokens\)|tokens \((\d+)\)/g)].map((match) =>
    Number(match[1] ?? match[2]),
  )
  const asked = linesAsked(parameters) || linesAsked({})
  const fitting = size > limit && limit > 0 ? Math.min(asked, Math.ceil((MARGIN * asked * limit) / size)) : asked
  // A limit that changed nothing shows that the lines are long, and the file shorter than was asked for.
  return parameters.limit === undefined ? fitting : Math.min(fitting, Math.ceil(asked * LONG_LINES))
}

function count(
  learned: LearnedState,
  observation: Observation,
  parsed: ParsedCall,
  cause: { kind: LessonKind; message: string },
  { part, basis, machine, also }: Blame,
  evidence: Evidence[],
): Lesson {
  const { project, origin, session_id } = observation
  const scope = scopeOf(observation, machine)
  const known = lessonAt(learned, scope, part.key)
  const worked = workedAt(learned, project, part.key)
  const forbids =
    cause.kind === 'refusal' &&
    cause.message !== '' &&
    !defers(cause.message) &&
    (part.type !== 'edit' || prohibits(cause.message))
  // Who turns down a call that was expected to fail agrees with the lesson, which must not make way for the refusal.
  const agrees = cause.kind === 'refusal' && !forbids && known && known.kind !== 'refusal'
  if (agrees && forecast(learned, known, momentOf(parsed))) return known
  // A call that now fails in another way has got further. Edits of one file fail in all sorts of ways.
  const alike =
    known?.kind === cause.kind &&
    (basis !== 'whole' || cause.kind === 'refusal' || signatureOf(known.message) === signatureOf(cause.message))
  const mixes = part.type === 'edit' && cause.kind !== 'refusal' && known?.kind !== 'refusal'
  if (known && !alike && !mixes) restart(known)

  const lesson = openLesson(learned, scope, part, {
    kind: cause.kind,
    message: cause.message || (alike && known.retiredBy === undefined ? known.message : ''),
    example: oneLine(
      part.step && (part.type !== 'call' || cause.kind === 'refusal') ? stepText(part.step) : summaryOf(observation),
      MAX_LABEL,
    ),
    by: part.step?.head.join(' ') ?? observation.tool,
    environment: part.step && environmentOf(part.step, parsed.name),
    basis,
    also,
    folder: part.step && parsed.name(placeOf(part.step)),
  })
  for (const item of evidence.toReversed()) addEvidence(lesson, item)
  lesson.workedBefore ||= worked !== undefined
  if (origin) lesson.origins = joined(lesson.origins, origin)
  if (cause.kind === 'too-large' && part.type === 'read')
    lesson.lines = Math.min(lesson.lines ?? Number.POSITIVE_INFINITY, tooManyLines(observation, cause.message))

  const changes = learned.changes.get(project) ?? 0
  const output = fingerprint(`${commandOf(observation)} ${observation.output?.replace(TIMING, '')}`)
  lesson.unchanged =
    lesson.changes === changes && (lesson.output === output || cause.kind !== 'finding') ? lesson.unchanged + 1 : 1
  Object.assign(lesson, { changes, output, call: fingerprint(parsed.whole.key) })

  if (forbids && basis !== 'shared') {
    lesson.forbiddenIn = joined(lesson.forbiddenIn, session_id ?? '')
    // Forbidding a twin is forbidding the same thing once more.
    for (const twin of candidateTwins(learned, parsed).filter(
      (one) => one.sure && one.lesson.scope === scope && one.lesson.forbiddenIn.length,
    )) {
      lesson.forbiddenIn = [...twin.lesson.forbiddenIn, ...lesson.forbiddenIn].reduce(joined, [])
      twin.lesson.forbiddenIn = [...lesson.forbiddenIn]
    }
    if (!isEdit(observation) && part.type !== 'read' && (part.step || !parsed.steps.length))
      watchForTwins(learned, lesson)
  }
  return lesson
}

/** Learns from a call that failed, or that a person or a rule stopped. Returns its lessons, the most telling first. */
export function learnFailure(
  learned: LearnedState,
  observation: Observation,
  parsed: ParsedCall,
  cause: Cause & { kind: LessonKind },
) {
  const evidence = evidenceOf(observation)
  const blames = blame(learned, parsed, cause, observation.output ?? '')
  const lessons = blames.map((one) => count(learned, observation, parsed, cause, one, [evidence]))
  const [first] = blames
  const vague =
    first?.basis === 'whole' &&
    cause.kind !== 'finding' &&
    cause.kind !== 'conflict' &&
    !(isEdit(observation) && cause.kind === 'refusal')
  const comparable = !observation.origin && (vague || (cause.kind === 'missing-path' && !parsed.steps.length))
  const shared =
    comparable && (cause.message || cause.kind === 'refusal')
      ? sharedPart(learned, parsed, observation, first?.part.step, evidence)
      : undefined
  if (shared) lessons.push(count(learned, observation, parsed, cause, { ...shared, basis: 'shared' }, shared.evidence))
  // A part that was found to be behind this very error is blamed again at once.
  for (const { lesson, found } of comparable && !shared ? matchesOf(learned, parsed) : []) {
    const again =
      lesson.basis === 'shared' &&
      lesson.kind === cause.kind &&
      signatureOf(lesson.message) === signatureOf(cause.message)
    if (again && !lessons.includes(lesson) && found.key === lesson.part.key)
      lessons.push(count(learned, observation, parsed, cause, { part: found, basis: 'shared' }, [evidence]))
  }
  const hazard =
    first && !observation.origin && (first.basis === 'whole' || first.part.type === 'tool') && cause.kind !== 'finding'
  relate([...lessons, ...(hazard ? noteHazard(learned, observation, parsed, cause, first.part) : [])])
  return { lessons, blamed: first?.part }
}

export function learnRollback(learned: LearnedState, observation: Observation, parsed: ParsedCall): void {
  const { parts, whole } = parsed
  const blamed = parts.find(({ type }) => type === 'rollback') ?? whole
  const lesson = count(
    learned,
    observation,
    parsed,
    { kind: 'rollback', message: '' },
    { part: blamed, basis: 'named' },
    [evidenceOf(observation)],
  )
  lesson.standing = 0
}
