import type { Observation } from '../../toolcall/observation.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import { type FoundPart, part } from '../parts/part.js'
import type { LearnedState, Lesson, LessonKind } from './learned-state.js'
import { addEvidence, evidenceOf, lessonAt, openLesson, signatureOf } from './lesson.js'
import { workedSince } from './successes.js'

/** An error that a command meets now and then, though it works in between, is no ground for a warning but worth a briefing. */
export function noteHazard(
  learned: LearnedState,
  observation: Observation,
  parsed: ParsedCall,
  cause: { kind: LessonKind; message: string },
  { step }: FoundPart,
): Lesson[] {
  const user = parsed.parts.findLast((found) => found.step === step && /^(?:command|tool|edit)$/.test(found.type))
  if (!user || (!cause.message && cause.kind !== 'refusal')) return []
  const error = cause.kind === 'refusal' || cause.kind === 'conflict' ? cause.kind : signatureOf(cause.message)
  const name = user.type === 'edit' ? `Edit ${user.value}` : user.value
  const hazard = part('error', name, '', undefined, error)
  const known = lessonAt(learned, observation.project, hazard.key)
  if (known && workedSince(learned, observation.project, user.key, known)) known.relapses++
  const facts = { kind: cause.kind, message: cause.message, example: name, by: name, basis: 'whole' } as const
  const lesson = openLesson(learned, observation.project, hazard, facts)
  addEvidence(lesson, evidenceOf(observation))
  return [lesson]
}
