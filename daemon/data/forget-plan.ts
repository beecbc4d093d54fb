import { z } from 'zod'
import { callKeysOf, findLesson, idsOf, type Lesson, lessonsIn, summarise } from '../../advisor/index.js'
import { decisionAt, rowOfKey } from '../../stats/rows.js'
import { isCallRow } from '../../store/catalog.js'
import type { Forgotten } from '../../store/records.js'
import type { Store } from '../../store/store.js'
import { Tombstones } from '../../store/tombstones.js'
import { Fault } from '../../toolcall/fault.js'
import { oneLine } from '../../toolcall/quote.js'
import type { Daemon } from '../state/daemon.js'

const count = z.number().int()

export const forgetPlanSchema = z.object({
  calls: count,
  /** Whose calls they are, most first. A lesson about the machine rests on calls of several projects. */
  projects: z.array(z.object({ id: z.string(), calls: count })),
  /** The lessons that would be left without a call. */
  lessons: z.array(z.object({ id: z.string(), subject: z.string() })),
  /** Mutes and flags that go too, with their notes. */
  feedback: count,
})
export type ForgetPlan = z.infer<typeof forgetPlanSchema>

const callAtRow = (store: Store, row: number) => store.observationAt(row) ?? decisionAt(store, row)

function tombstoneOfLesson({ store, memory }: Daemon, lesson: Lesson): Forgotten {
  const ids = callKeysOf(memory.learned, lesson).flatMap(
    (key) => callAtRow(store, rowOfKey(store.catalog, key))?.id ?? [],
  )
  return { ids, lessons: { ids: idsOf(memory.learned, lesson), at: new Date().toISOString() } }
}

/** The tombstones of those of these lessons that exist now. */
export const tombstonesOfLessons = (daemon: Daemon, ids: string[]): Forgotten[] =>
  ids.flatMap((id) => findLesson(daemon.memory.learned, id) ?? []).map((lesson) => tombstoneOfLesson(daemon, lesson))

/** The tombstones for ids of calls and of lessons. One unknown id refuses them all. */
export function tombstonesOfIds(daemon: Daemon, ids: string[]): Forgotten[] {
  const { store, memory, tombstones } = daemon
  const calls = ids.filter((id) => store.observation(id) || store.decision(id) || tombstones.hasId(id))
  const lessons = ids.filter((id) => !calls.includes(id))
  const unknown = lessons.find((id) => !findLesson(memory.learned, id) && !tombstones.hasLesson(id))
  if (unknown !== undefined) {
    const hint = '`advisor search` and `advisor lessons` show ids.'
    throw new Fault('not_found', `No call or lesson has the id ${oneLine(unknown)}. ${hint}`, 404)
  }
  return [...(calls.length ? [{ ids: calls }] : []), ...tombstonesOfLessons(daemon, lessons)]
}

/** The lessons all of whose calls are among these rows. */
function lessonsLosingAll({ store, memory }: Daemon, rows: number[]): Lesson[] {
  const erased = new Set(rows.map((row) => store.catalog.columns.id[row]))
  return [...lessonsIn(memory.learned)]
    .filter(({ keys }) => keys.every((key) => erased.has(key)))
    .map(({ lesson }) => lesson)
}

/** Adds a tombstone for the feedback on lessons that go. A flag left behind would make the next failure CRITICAL. */
export function withFeedback(daemon: Daemon, tombstones: Forgotten[]): Forgotten[] {
  const { store, memory } = daemon
  const targets = new Set([...store.select({ type: 'feedback' })].map(({ data }) => data.target))
  if (!targets.size) return tombstones
  const lessons = lessonsLosingAll(daemon, Tombstones.of(tombstones).rowsToErase(store.catalog))
  const ids = lessons.flatMap((lesson) => idsOf(memory.learned, lesson)).filter((id) => targets.has(id))
  return ids.length ? [...tombstones, { lessons: { ids, at: new Date().toISOString() } }] : tombstones
}

/** What these tombstones would erase. */
export function planOf(daemon: Daemon, tombstones: Forgotten[]): ForgetPlan {
  const { store, memory } = daemon
  const { catalog } = store
  const rows = Tombstones.of(tombstones).rowsToErase(catalog)
  const calls = rows.filter((row) => isCallRow(catalog, row) && rowOfKey(catalog, catalog.columns.id[row] ?? 0) === row)
  const projects = new Map<number | undefined, { id: string; calls: number }>()
  for (const row of calls) {
    const key = catalog.columns.project[row]
    const project = projects.get(key) ?? { id: callAtRow(store, row)?.project ?? '', calls: 0 }
    projects.set(key, { ...project, calls: project.calls + 1 })
  }
  const now = new Date().toISOString()
  const lessons = lessonsLosingAll(daemon, rows).map((lesson) => summarise(memory.learned, lesson, now))
  return {
    calls: calls.length,
    projects: [...projects.values()].sort((a, b) => b.calls - a.calls),
    lessons: lessons.map(({ id, subject }) => ({ id, subject })),
    feedback: lessons.filter(({ muted, flagged }) => muted || flagged).length,
  }
}
