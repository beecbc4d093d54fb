import { createHash } from 'node:crypto'
import { detached } from '../../toolcall/bounded.js'
import type { Observation } from '../../toolcall/observation.js'
import type { Part } from '../parts/part.js'
import type { Evidence, LearnedState, Lesson, OpenFailure } from './learned-state.js'

const MAX_LESSONS = 4000
const MAX_EVIDENCE = 8
/** An agent stops a call after ten minutes, so a longer one was waiting for a person. */
const LONGEST_CALL_MS = 610_000
const MAX_SIBLINGS = 4

/** Equal for two errors that differ only in numbers and temporary files. */
export const signatureOf = (message: string): string =>
  message.replace(/\/tmp\/\.?[\w.-]*tmp\w+|\b[0-9a-f]{7,40}\b|\d+/g, '0').slice(0, 120)

export const lastAt = (lesson: Lesson): number => lesson.evidence[0]?.at ?? lesson.first

export const lessonAt = (learned: LearnedState, scope: string, key: string): Lesson | undefined =>
  learned.lessons.get(scope)?.get(key)

export const lessonsOf = (learned: LearnedState, { lessons }: OpenFailure): Lesson[] =>
  lessons.flatMap(({ scope, key }) => lessonAt(learned, scope, key) ?? [])

export const allLessons = (learned: LearnedState): Lesson[] =>
  [...learned.lessons.values()].flatMap((lessons) => [...lessons.values()])

/** Muting a lesson also silences those that rest on the same calls, or it would be back under another id. */
export const isMuted = ({ muted }: LearnedState, { id, siblings }: Lesson): boolean =>
  muted.has(id) || (muted.size > 0 && siblings.some((sibling) => muted.has(sibling)))

/** Marks lessons as resting on one call. */
export function relate(lessons: Lesson[]): void {
  for (const lesson of lessons) {
    const others = lessons.filter((other) => other !== lesson && other.part.type !== 'error').map(({ id }) => id)
    lesson.siblings = [...new Set([...lesson.siblings, ...others])].slice(-MAX_SIBLINGS)
  }
}

export function evidenceOf({
  id,
  timestamp,
  session_id,
  outcome,
  duration_ms = 0,
  context,
  rolled_back_by,
}: Observation): Evidence {
  const pressed = context?.pressure_level === 'HIGH' || context?.pressure_level === 'CRITICAL'
  return {
    id,
    at: Date.parse(timestamp),
    session: session_id,
    ms: duration_ms,
    lost: outcome === 'FAILURE' && duration_ms <= LONGEST_CALL_MS ? duration_ms : 0,
    ...(pressed && { pressed }),
    ...(rolled_back_by && { event: rolled_back_by }),
  }
}

export function dropLesson(learned: LearnedState, { scope, part }: Lesson): void {
  const lessons = learned.lessons.get(scope)
  if (lessons?.delete(part.key)) learned.lessonCount--
  if (lessons?.size === 0) learned.lessons.delete(scope)
}

/** Drops the tenth that matters least: a team-mate's, then old, seen once, retired. What a person said or flagged goes last. */
function makeRoom(learned: LearnedState): void {
  const month = 30 * 86_400_000
  const worth = (lesson: Lesson) =>
    (lesson.origins ? lastAt(lesson) / 2 : lastAt(lesson)) +
    month * (Math.min(lesson.sessions, 6) + (lesson.retiredBy === undefined ? 1 : 0) + 12 * lesson.forbiddenIn.length)
  const lessons = allLessons(learned).filter(({ id }) => !learned.flagged.has(id))
  for (const lesson of lessons.sort((a, b) => worth(a) - worth(b)).slice(0, MAX_LESSONS / 10))
    dropLesson(learned, lesson)
}

type Facts = Pick<Lesson, 'kind' | 'message' | 'example' | 'by' | 'environment' | 'basis' | 'folder' | 'also'>

/** The lesson about a part, brought up to date with what its latest call ran into. */
export function openLesson(
  learned: LearnedState,
  scope: string,
  { type, key, owner, value }: Part,
  facts: Facts,
): Lesson {
  const known = lessonAt(learned, scope, key)
  if (known) return Object.assign(known, detached(facts))
  if (learned.lessonCount >= MAX_LESSONS) makeRoom(learned)
  const lesson = detached<Lesson>({
    id: createHash('sha256').update(`${scope}\n${key}`).digest('hex').slice(0, 8),
    scope,
    part: { type, key, owner, value },
    ...facts,
    evidence: [],
    occurrences: 0,
    sessions: 0,
    costMs: 0,
    first: Number.POSITIVE_INFINITY,
    streak: 0,
    times: 0,
    call: 0,
    unchanged: 0,
    changes: 0,
    output: 0,
    workedBefore: false,
    relapses: 0,
    forbiddenIn: [],
    siblings: [],
  })
  learned.lessons.set(scope, (learned.lessons.get(scope) ?? new Map()).set(lesson.part.key, lesson))
  learned.lessonCount++
  return lesson
}

/** Begins a new run of failures. */
export function restart(lesson: Lesson): void {
  Object.assign(lesson, { streak: 0, times: 0, unchanged: 0, forbiddenIn: [], lines: undefined, standing: undefined })
}

function cameTogether(lesson: Lesson, { event, at, ms, session }: Evidence): boolean {
  const [before] = runOf(lesson)
  if (!before || event) return before !== undefined && before.event === event
  return (
    lesson.kind === 'refusal' && session === before.session && at - ms < before.at && at - before.at < 1000 && ms > 1000
  )
}

/** Counts a call against a lesson, once however often it is told. */
export function addEvidence(lesson: Lesson, evidence: Evidence): void {
  if (lesson.evidence.some(({ id }) => id === evidence.id)) return
  if (lesson.retiredBy !== undefined) {
    restart(lesson)
    Object.assign(lesson, { retiredBy: undefined, workedBefore: true })
    lesson.relapses++
  }
  if (!cameTogether(lesson, evidence)) lesson.times++
  if (!lesson.evidence.some(({ session }) => session === evidence.session)) lesson.sessions++
  lesson.evidence = [evidence, ...lesson.evidence].sort((a, b) => b.at - a.at).slice(0, MAX_EVIDENCE)
  lesson.first = Math.min(lesson.first, evidence.at)
  lesson.costMs += evidence.lost
  lesson.occurrences++
  lesson.streak++
}

/** Takes back what a call was counted for, because its outcome was amended. */
export function withdraw(learned: LearnedState, lesson: Lesson, id: string): void {
  if (lesson.retiredBy === id) lesson.retiredBy = undefined
  const index = lesson.evidence.findIndex((evidence) => evidence.id === id)
  const [gone] = index < 0 ? [] : lesson.evidence.splice(index, 1)
  if (!gone) return
  lesson.occurrences--
  lesson.costMs -= gone.lost
  lesson.unchanged = Math.max(0, lesson.unchanged - 1)
  if (index < lesson.streak) lesson.times = Math.min(lesson.times, --lesson.streak)
  if (!lesson.evidence.some(({ session }) => session === gone.session)) {
    lesson.sessions--
    lesson.forbiddenIn = lesson.forbiddenIn.filter((session) => session !== (gone.session ?? ''))
  }
  if (!lesson.evidence.length) dropLesson(learned, lesson)
}

/** The evidence since the part last worked. */
export const runOf = ({ evidence, streak }: Lesson): Evidence[] => evidence.slice(0, streak)
