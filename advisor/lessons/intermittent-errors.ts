import { signatureOf } from '../../observer/errors/index.js'
import type { Observation } from '../../toolcall/observation.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import { type FoundPart, part } from '../parts/part.js'
import type { LearnedState } from './learned-state.js'
import { lessonAt, openLesson } from './lesson.js'
import type { Lesson, LessonKind } from './lesson-fields.js'
import { workedSince } from './successes.js'
import { addEvidence, countRelapse, evidenceOf } from './tally.js'

/** `git commit` works most days, and now and then says "signing failed": too unsure for a warning, but worth a briefing. */
export function noteIntermittent(
  learned: LearnedState,
  observation: Observation,
  parsed: ParsedCall,
  cause: { kind: LessonKind; message: string },
  { step }: FoundPart,
): Lesson[] {
  const user = parsed.parts.findLast((found) => found.step === step && /^(?:command|tool|edit)$/.test(found.type))
  if (!user || (!observation.cause?.message && cause.kind !== 'refusal')) return []
  // The id hashes the stored message, which for a silent hook is "No stderr output".
  const stored = observation.cause?.message ?? cause.message
  const error = cause.kind === 'refusal' || cause.kind === 'conflict' ? cause.kind : signatureOf(stored)
  const name = user.type === 'edit' ? `Edit ${user.value}` : user.value
  const blamed = part('error', name, '', undefined, error)
  const known = lessonAt(learned, observation.project, blamed.key)
  if (known && workedSince(learned, observation.project, user.key, known)) countRelapse(known)
  const facts = { kind: cause.kind, message: cause.message, example: name, by: name, basis: 'whole' } as const
  const lesson = openLesson(learned, observation.project, blamed, facts)
  addEvidence(lesson, evidenceOf(observation))
  return [lesson]
}
