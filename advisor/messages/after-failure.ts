import type { Pattern } from '../../toolcall/assessment.js'
import type { Observation } from '../../toolcall/observation.js'
import { borrowRemedy } from '../cures/borrow.js'
import { remedyOf } from '../cures/remedy.js'
import { rejectionParts } from '../lessons/blame.js'
import { isMuted } from '../lessons/groups.js'
import type { LearnedState, Probes } from '../lessons/learned-state.js'
import { lessonAt, lessonWithId } from '../lessons/lesson.js'
import type { Lesson } from '../lessons/lesson-fields.js'
import { matchesOf } from '../lessons/lesson-match.js'
import { parseCall } from '../parts/parsed-call.js'
import { judge } from '../risk/levels.js'
import { momentOf } from '../risk/reasons.js'
import { patternOf, remedyFields } from './describe.js'

/** The lesson that an observation already learned is evidence for, with its remedy if one is known. */
export function lessonOf(learned: LearnedState, observation: Observation): Pattern | undefined {
  const { id, project, cause, outcome } = observation
  if (outcome === 'SUCCESS' || outcome === 'UNKNOWN' || outcome === 'CANCELLED') return undefined
  const parsed = parseCall(learned, observation)
  const rejected = cause?.kind === 'invalid-input' ? rejectionParts(parsed, cause.message) : []
  const lessons = [
    ...rejected.flatMap(({ key }) => lessonAt(learned, project, key) ?? []),
    ...matchesOf(learned, parsed).map(({ lesson }) => lesson),
  ].filter((lesson) => lesson.evidence.some((evidence) => evidence.id === id))
  if (lessons.some((lesson) => isMuted(learned, lesson))) return undefined
  const lesson = lessons.find((one) => remedyOf(learned, one, project)) ?? lessons[0]
  return lesson && patternOf(learned, lesson, judge(learned, lesson, momentOf(parsed)), project)
}

/** What got past the same error in another call. */
export async function borrowedRemedy(learned: LearnedState, lesson: Lesson, project: string, probes: Probes) {
  const [remedy, remark] = await borrowRemedy(learned, lesson, project, probes)
  return remedyFields(remedy, remark)
}

/** The same as `lessonOf`, where a new error also gets the remedy of an old one. */
export async function adviceAfter(
  learned: LearnedState,
  observation: Observation,
  probes: Probes,
): Promise<Pattern | undefined> {
  const pattern = lessonOf(learned, observation)
  const lesson = pattern && !pattern.remedy && lessonWithId(learned, pattern.id)
  return lesson ? { ...pattern, ...(await borrowedRemedy(learned, lesson, observation.project, probes)) } : pattern
}
