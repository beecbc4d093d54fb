import type { Observation } from '../toolcall/observation.js'
import type { Anatomy } from './anatomy.js'
import type { Knowledge, Lesson, LessonKind } from './knowledge.js'
import { addEvidence, evidenceOf, lessonAt, openLesson, signatureOf } from './lessons.js'
import { type FoundPart, part } from './parts.js'
import { workedSince } from './worked.js'

/** An error that a command meets now and then, though it works in between, is no ground for a warning but worth a briefing. */
export function noteHazard(
  knowledge: Knowledge,
  observation: Observation,
  anatomy: Anatomy,
  cause: { kind: LessonKind; message: string },
  { step }: FoundPart,
): Lesson[] {
  const user = anatomy.parts.findLast((found) => found.step === step && /^(?:command|tool|edit)$/.test(found.type))
  if (!user || (!cause.message && cause.kind !== 'refusal')) return []
  const error = cause.kind === 'refusal' || cause.kind === 'conflict' ? cause.kind : signatureOf(cause.message)
  const name = user.type === 'edit' ? `Edit ${user.value}` : user.value
  const hazard = part('error', name, '', undefined, error)
  const known = lessonAt(knowledge, observation.project, hazard.key)
  if (known && workedSince(knowledge, observation.project, user.key, known)) known.relapses++
  const facts = { kind: cause.kind, message: cause.message, example: name, by: name, basis: 'whole' } as const
  const lesson = openLesson(knowledge, observation.project, hazard, facts)
  addEvidence(lesson, evidenceOf(observation))
  return [lesson]
}
