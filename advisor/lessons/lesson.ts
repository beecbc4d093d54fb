import { createHash } from 'node:crypto'
import { detached } from '../../toolcall/bounded.js'
import type { OpenFailure } from '../cures/cure.js'
import { bare, type Part } from '../parts/part.js'
import { DAY, type LearnedState, scopesOf } from './learned-state.js'
import { type LatestFailure, type Lesson, lastAt } from './lesson-fields.js'

const MAX_LESSONS = 4000

export const lessonId = (scope: string, key: string): string =>
  createHash('sha256').update(`${scope}\n${key}`).digest('hex').slice(0, 8)

export const lessonAt = (learned: LearnedState, scope: string, key: string): Lesson | undefined =>
  learned.lessons.get(scope)?.get(key)

export const lessonsOf = (learned: LearnedState, { lessons }: OpenFailure): Lesson[] =>
  lessons.flatMap(({ scope, key }) => lessonAt(learned, scope, key) ?? [])

/** Every lesson, or those of a project, its team and this machine. */
export const allLessons = ({ lessons }: LearnedState, project?: string): Lesson[] =>
  (project === undefined ? [...lessons.keys()] : scopesOf(project)).flatMap((scope) => [
    ...(lessons.get(scope)?.values() ?? []),
  ])

export function addLesson({ lessons, byId }: LearnedState, lesson: Lesson): void {
  lessons.set(lesson.scope, (lessons.get(lesson.scope) ?? new Map()).set(lesson.part.key, lesson))
  byId.set(lesson.id, lesson)
}

export function dropLesson(learned: LearnedState, { id, scope, part }: Lesson): void {
  const lessons = learned.lessons.get(scope)
  lessons?.delete(part.key)
  learned.byId.delete(id)
  if (lessons?.size === 0) learned.lessons.delete(scope)
}

/** Drops the tenth that matters least: a team-mate's, then old, seen once, retired. What a person said or flagged goes last. */
function makeRoom(learned: LearnedState): void {
  const worth = (lesson: Lesson) => {
    const months =
      Math.min(lesson.sessions, 6) + Number(lesson.retiredBy === undefined) + 12 * lesson.forbiddenIn.length
    return lastAt(lesson) / (lesson.origins ? 2 : 1) + months * 30 * DAY
  }
  const lessons = allLessons(learned).filter(({ id }) => !learned.flagged.has(id))
  for (const lesson of lessons.sort((a, b) => worth(a) - worth(b)).slice(0, MAX_LESSONS / 10))
    dropLesson(learned, lesson)
}

/** The lesson about a part, brought up to date with what its latest call ran into. */
export function openLesson(learned: LearnedState, scope: string, part: Part, failure: LatestFailure): Lesson {
  const known = lessonAt(learned, scope, part.key)
  if (known) return Object.assign(known, detached(failure))
  if (learned.byId.size >= MAX_LESSONS) makeRoom(learned)
  const lesson = detached<Lesson>({
    id: lessonId(scope, part.key),
    scope,
    part: bare(part),
    ...failure,
    evidence: [],
    callKeys: [],
    occurrences: 0,
    sessions: 0,
    costMs: 0,
    first: Number.POSITIVE_INFINITY,
    streak: 0,
    occasions: 0,
    relapses: 0,
    forbiddenIn: [],
    callPrint: 0,
    outputPrint: 0,
    changeCount: 0,
    unchangedRepeats: 0,
    workedBefore: false,
  })
  addLesson(learned, lesson)
  for (const former of learned.formerIds.get(scope) ?? []) learned.aliases.set(lessonId(former, part.key), lesson.id)
  return lesson
}
