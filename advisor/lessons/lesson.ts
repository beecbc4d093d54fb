import { createHash } from 'node:crypto'
import { deserialize, serialize } from 'node:v8'
import { detached } from '../../toolcall/bounded.js'
import { DAY_MS } from '../../toolcall/time.js'
import type { OpenFailure } from '../cures/cure.js'
import { bare, type Part } from '../parts/part.js'
import { type LearnedState, scopesOf } from './learned-state.js'
import { type LatestFailure, type Lesson, lastAt } from './lesson-fields.js'

const MAX_LESSONS = 4000

export const lessonId = (scope: string, key: string): string =>
  createHash('sha256').update(`${scope}\n${key}`).digest('hex').slice(0, 8)

/** A scope's lessons, by key. */
export function lessonsAt({ lessons }: LearnedState, scope: string): Map<string, Lesson> {
  const kept = lessons.get(scope) ?? new Map()
  if (kept instanceof Map) return kept
  const read = deserialize(kept)
  lessons.set(scope, read)
  return read
}

/** The state with each scope serialised apart, so that a daemon reads only the projects that it is asked about. */
export const packed = (learned: LearnedState): LearnedState => ({
  ...learned,
  lessons: new Map([...learned.lessons].map(([scope, kept]) => [scope, kept instanceof Map ? serialize(kept) : kept])),
})

export const lessonAt = (learned: LearnedState, scope: string, key: string): Lesson | undefined =>
  lessonsAt(learned, scope).get(key)

export function lessonWithId(learned: LearnedState, id = ''): Lesson | undefined {
  const place = learned.places.get(id)
  return place && lessonAt(learned, ...place)
}

export const lessonsOf = (learned: LearnedState, { lessons }: OpenFailure): Lesson[] =>
  lessons.flatMap(({ scope, key }) => lessonAt(learned, scope, key) ?? [])

/** Every lesson, or those of a project, its team and this machine. */
export const allLessons = (learned: LearnedState, project?: string): Lesson[] =>
  lessonsOfScopes(learned, project === undefined ? [...learned.lessons.keys()] : scopesOf(project))

export const lessonsOfScopes = (learned: LearnedState, scopes: string[]): Lesson[] =>
  scopes.flatMap((scope) => [...lessonsAt(learned, scope).values()])

export function addLesson(learned: LearnedState, lesson: Lesson): void {
  const { id, scope, part } = lesson
  learned.lessons.set(scope, lessonsAt(learned, scope).set(part.key, lesson))
  learned.places.set(id, [scope, part.key])
}

export function dropLesson(learned: LearnedState, { id, scope, part }: Lesson): void {
  const lessons = lessonsAt(learned, scope)
  lessons.delete(part.key)
  learned.places.delete(id)
  if (!lessons.size) learned.lessons.delete(scope)
}

/** Drops the tenth that matters least: a team-mate's, then old, seen once, retired. What a person said or flagged goes last. */
function makeRoom(learned: LearnedState): void {
  const worth = (lesson: Lesson) => {
    const months =
      Math.min(lesson.sessions, 6) + Number(lesson.retiredBy === undefined) + 12 * lesson.forbiddenIn.length
    return lastAt(lesson) / (lesson.origins ? 2 : 1) + months * 30 * DAY_MS
  }
  const lessons = allLessons(learned).filter(({ id }) => !learned.flagged.has(id))
  for (const lesson of lessons.sort((a, b) => worth(a) - worth(b)).slice(0, MAX_LESSONS / 10))
    dropLesson(learned, lesson)
}

/** The lesson about a part, brought up to date with what its latest call ran into. */
export function openLesson(learned: LearnedState, scope: string, part: Part, failure: LatestFailure): Lesson {
  const known = lessonAt(learned, scope, part.key)
  if (known) return Object.assign(known, detached(failure))
  if (learned.places.size >= MAX_LESSONS) makeRoom(learned)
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
