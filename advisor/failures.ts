import { fingerprint } from '../toolcall/bounded.js'
import type { Cause, Observation } from '../toolcall/observation.js'
import { commandOf, isEdit, summaryOf } from '../toolcall/parameters.js'
import { oneLine } from '../toolcall/quote.js'
import type { Anatomy } from './anatomy.js'
import { linesAsked, matchesOf } from './bearing.js'
import { type Blame, blame } from './blame.js'
import { forecast } from './chance.js'
import { placeOf } from './circumstances.js'
import { sharedPart } from './contrast.js'
import { momentOf } from './grounds.js'
import { noteHazard } from './hazards.js'
import { type Evidence, type Knowledge, type Lesson, type LessonKind, MACHINE, teamScope } from './knowledge.js'
import { addEvidence, evidenceOf, lessonAt, openLesson, relate, restart, signatureOf } from './lessons.js'
import { MAX_LABEL } from './parts.js'
import { environmentOf, stepText } from './steps.js'
import { candidateTwins, watchForTwins } from './twins.js'
import { defers, prohibits } from './wording.js'
import { workedAt } from './worked.js'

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
  knowledge: Knowledge,
  observation: Observation,
  anatomy: Anatomy,
  cause: { kind: LessonKind; message: string },
  { part, basis, machine, also }: Blame,
  evidence: Evidence[],
): Lesson {
  const { project, origin, session_id } = observation
  const scope = scopeOf(observation, machine)
  const known = lessonAt(knowledge, scope, part.key)
  const worked = workedAt(knowledge, project, part.key)
  const forbids =
    cause.kind === 'refusal' &&
    cause.message !== '' &&
    !defers(cause.message) &&
    (part.type !== 'edit' || prohibits(cause.message))
  // Who turns down a call that was expected to fail agrees with the lesson, which must not make way for the refusal.
  const agrees = cause.kind === 'refusal' && !forbids && known && known.kind !== 'refusal'
  if (agrees && forecast(knowledge, known, momentOf(anatomy))) return known
  // A call that now fails in another way has got further. Edits of one file fail in all sorts of ways.
  const alike =
    known?.kind === cause.kind &&
    (basis !== 'whole' || cause.kind === 'refusal' || signatureOf(known.message) === signatureOf(cause.message))
  const mixes = part.type === 'edit' && cause.kind !== 'refusal' && known?.kind !== 'refusal'
  if (known && !alike && !mixes) restart(known)

  const lesson = openLesson(knowledge, scope, part, {
    kind: cause.kind,
    message: cause.message || (alike && known.retiredBy === undefined ? known.message : ''),
    example: oneLine(
      part.step && (part.type !== 'call' || cause.kind === 'refusal') ? stepText(part.step) : summaryOf(observation),
      MAX_LABEL,
    ),
    by: part.step?.head.join(' ') ?? observation.tool,
    environment: part.step && environmentOf(part.step, anatomy.name),
    basis,
    also,
    folder: part.step && anatomy.name(placeOf(part.step)),
  })
  for (const item of evidence.toReversed()) addEvidence(lesson, item)
  lesson.workedBefore ||= worked !== undefined
  if (origin) lesson.origins = joined(lesson.origins, origin)
  if (cause.kind === 'too-large' && part.type === 'read')
    lesson.lines = Math.min(lesson.lines ?? Number.POSITIVE_INFINITY, tooManyLines(observation, cause.message))

  const changes = knowledge.changes.get(project) ?? 0
  const output = fingerprint(`${commandOf(observation)} ${observation.output?.replace(TIMING, '')}`)
  lesson.unchanged =
    lesson.changes === changes && (lesson.output === output || cause.kind !== 'finding') ? lesson.unchanged + 1 : 1
  Object.assign(lesson, { changes, output, call: fingerprint(anatomy.whole.key) })

  if (forbids && basis !== 'shared') {
    lesson.forbiddenIn = joined(lesson.forbiddenIn, session_id ?? '')
    // Forbidding a twin is forbidding the same thing once more.
    for (const twin of candidateTwins(knowledge, anatomy).filter(
      (one) => one.sure && one.lesson.scope === scope && one.lesson.forbiddenIn.length,
    )) {
      lesson.forbiddenIn = [...twin.lesson.forbiddenIn, ...lesson.forbiddenIn].reduce(joined, [])
      twin.lesson.forbiddenIn = [...lesson.forbiddenIn]
    }
    if (!isEdit(observation) && part.type !== 'read' && (part.step || !anatomy.steps.length))
      watchForTwins(knowledge, lesson)
  }
  return lesson
}

/** Learns from a call that failed, or that a person or a rule stopped. Returns its lessons, the most telling first. */
export function learnFailure(
  knowledge: Knowledge,
  observation: Observation,
  anatomy: Anatomy,
  cause: Cause & { kind: LessonKind },
) {
  const evidence = evidenceOf(observation)
  const blames = blame(knowledge, anatomy, cause, observation.output ?? '')
  const lessons = blames.map((one) => count(knowledge, observation, anatomy, cause, one, [evidence]))
  const [first] = blames
  const vague =
    first?.basis === 'whole' &&
    cause.kind !== 'finding' &&
    cause.kind !== 'conflict' &&
    !(isEdit(observation) && cause.kind === 'refusal')
  const comparable = !observation.origin && (vague || (cause.kind === 'missing-path' && !anatomy.steps.length))
  const shared =
    comparable && (cause.message || cause.kind === 'refusal')
      ? sharedPart(knowledge, anatomy, observation, first?.part.step, evidence)
      : undefined
  if (shared)
    lessons.push(count(knowledge, observation, anatomy, cause, { ...shared, basis: 'shared' }, shared.evidence))
  // A part that was found to be behind this very error is blamed again at once.
  for (const { lesson, found } of comparable && !shared ? matchesOf(knowledge, anatomy) : []) {
    const again =
      lesson.basis === 'shared' &&
      lesson.kind === cause.kind &&
      signatureOf(lesson.message) === signatureOf(cause.message)
    if (again && !lessons.includes(lesson) && found.key === lesson.part.key)
      lessons.push(count(knowledge, observation, anatomy, cause, { part: found, basis: 'shared' }, [evidence]))
  }
  const hazard =
    first && !observation.origin && (first.basis === 'whole' || first.part.type === 'tool') && cause.kind !== 'finding'
  relate([...lessons, ...(hazard ? noteHazard(knowledge, observation, anatomy, cause, first.part) : [])])
  return { lessons, blamed: first?.part }
}

export function learnRollback(knowledge: Knowledge, observation: Observation, anatomy: Anatomy): void {
  const { parts, whole } = anatomy
  const blamed = parts.find(({ type }) => type === 'rollback') ?? whole
  const lesson = count(
    knowledge,
    observation,
    anatomy,
    { kind: 'rollback', message: '' },
    { part: blamed, basis: 'named' },
    [evidenceOf(observation)],
  )
  lesson.standing = 0
}
