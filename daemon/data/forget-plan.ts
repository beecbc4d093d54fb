import { z } from 'zod'
import { callKeysOf, findLesson, findRecipe, idsOf, type Lesson, lessonsIn, summarise } from '../../advisor/index.js'
import { decisionAt, rowOfKey } from '../../stats/rows.js'
import { END_OF_TURN } from '../../stats/stops.js'
import { type Catalog, isCallRow } from '../../store/catalog.js'
import { keyOf } from '../../store/key.js'
import type { Forgotten } from '../../store/records.js'
import type { Store } from '../../store/store.js'
import { Tombstones } from '../../store/tombstones.js'
import { Fault } from '../../toolcall/fault.js'
import { oneLine } from '../../toolcall/quote.js'
import type { Daemon } from '../state/daemon.js'
import { recipes } from '../state/projections.js'
import { callsAround, claimsOn, pausedWithFixFrom } from './forget-traces.js'

const count = z.number().int()

export const forgetPlanSchema = z.object({
  calls: count,
  /** Whose calls they are, most first. A lesson about the machine rests on calls of several projects. */
  projects: z.array(z.object({ id: z.string(), calls: count })),
  /** The lessons that would be left without a call. */
  lessons: z.array(z.object({ id: z.string(), subject: z.string() })),
  /** Records of a turn's last message, such as "All tests pass", that was judged by one of the calls. */
  claims: count,
  /** Mutes and flags that go too, with their notes. */
  feedback: count,
})
export type ForgetPlan = z.infer<typeof forgetPlanSchema>

const callAtRow = (store: Store, row: number) => store.observationAt(row) ?? decisionAt(store, row)

function tombstoneOfLesson(daemon: Daemon, lesson: Lesson): Forgotten {
  const { store, memory } = daemon
  const lessonIds = idsOf(memory.learned, lesson)
  const keys = new Set([...callKeysOf(memory.learned, lesson), ...callsAround(daemon, lesson, lessonIds)])
  const ids = [...keys].flatMap((key) => callAtRow(store, rowOfKey(store.catalog, key))?.id ?? [])
  return { ids, lessons: { ids: lessonIds, at: new Date().toISOString() } }
}

function tombstoneOfRecipe({ store }: Daemon, id: string, callKeys: number[]): Forgotten {
  const ids = [...new Set(callKeys)].flatMap((key) => callAtRow(store, rowOfKey(store.catalog, key))?.id ?? [])
  return { ids, lessons: { ids: [id], at: new Date().toISOString() } }
}

/** One row for each call and each claim among these. A call that was denied has only a decision. */
export function callsIn(catalog: Catalog, rows: number[]): { calls: number[]; claims: number[] } {
  const { id, tool } = catalog.columns
  const claim = keyOf(END_OF_TURN.toLowerCase())
  const all = rows.filter((row) => isCallRow(catalog, row) && rowOfKey(catalog, id[row] ?? 0) === row)
  return { calls: all.filter((row) => tool[row] !== claim), claims: all.filter((row) => tool[row] === claim) }
}

/** The tombstones for ids of calls, lessons and recipes. One unknown id refuses them all. */
export function tombstonesOfIds(daemon: Daemon, ids: string[]): Forgotten[] {
  const { store, memory, tombstones } = daemon
  const calls = ids.filter((id) => store.observation(id) || store.decision(id) || tombstones.hasId(id))
  const lessons = ids.filter((id) => !calls.includes(id))
  const named = lessons.map((id) => {
    const lesson = findLesson(memory.learned, id)
    const recipe = findRecipe(daemon.projections.get(recipes), id)
    return lesson ? tombstoneOfLesson(daemon, lesson) : recipe && tombstoneOfRecipe(daemon, id, recipe.entry.callKeys)
  })
  const unknown = lessons.find((id, at) => !named[at] && !tombstones.hasLesson(id))
  if (unknown !== undefined) {
    const hint = '`advisor search`, `advisor lessons` and `advisor recipes` show ids.'
    throw new Fault('not_found', `No call or lesson has the id ${oneLine(unknown)}. ${hint}`, 404)
  }
  return [...(calls.length ? [{ ids: calls }] : []), ...named.flatMap((tombstone) => tombstone ?? [])]
}

/** Adds a tombstone for the records that quote an erased call: pauses that offered its fix, and claims judged by it. */
export function withQuotingRecords(daemon: Daemon, tombstones: Forgotten[]): Forgotten[] {
  const rows = Tombstones.of(tombstones).rowsToErase(daemon.store.catalog)
  const ids = rows.length ? [...pausedWithFixFrom(daemon, rows), ...claimsOn(daemon, rows)] : []
  return ids.length ? [...tombstones, { ids }] : tombstones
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
  const { calls, claims } = callsIn(catalog, rows)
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
    claims: claims.length,
    feedback: lessons.filter(({ muted, flagged }) => muted || flagged).length,
  }
}
