import { z } from 'zod'
import { findLesson, findRecipe, type Lesson, lessonsIn, summarise } from '../../advisor/index.js'
import { scopeOf } from '../../indexer/scope.js'
import { lessonsBehind, storedCallAt } from '../../stats/calls.js'
import { rowsOfLesson } from '../../stats/lesson-calls.js'
import { rowOfKey } from '../../stats/rows.js'
import { type Page, pageSchema, sessionSchema, storedCallSchema } from '../../stats/schema.js'
import type { StatsData } from '../../stats/table.js'
import { keyOf } from '../../store/key.js'
import { findRow } from '../../store/key-table.js'
import type { Store } from '../../store/store.js'
import { nameSchema } from '../../toolcall/call.js'
import { Fault } from '../../toolcall/fault.js'
import { lessonSummarySchema } from '../../toolcall/lesson.js'
import { oneLine } from '../../toolcall/quote.js'
import { recipeSchema } from '../../toolcall/recipe.js'
import { type SearchFilters, searchFiltersSchema } from '../../toolcall/search.js'
import type { Daemon } from '../state/daemon.js'
import { recipes } from '../state/projections.js'
import { recipeWithId } from './recipes.js'
import { timelineOf } from './timeline.js'

/** A search's filters narrow a call's identical ones. */
export const showQuerySchema = pageSchema.extend({ id: nameSchema, ...searchFiltersSchema.shape })

/** One page of the calls that belong to what is shown, and how many there are. */
const related = { calls: z.array(storedCallSchema), total: z.number().int() }

export const shownSchema = z.discriminatedUnion('type', [
  /** `calls` are all that it was learned from, latest first. `worked` are its remedy and the call that retired it. */
  z.object({ type: z.literal('lesson'), lesson: lessonSummarySchema, worked: z.array(storedCallSchema), ...related }),
  /** `calls` are the identical others with its outcome, latest first. `lessons` were learned from it, and `advised` on it. */
  storedCallSchema.extend({
    type: z.literal('call'),
    lessons: z.array(lessonSummarySchema),
    advised: z.array(lessonSummarySchema),
    ...related,
  }),
  /** `calls` are those in which its job was done, latest first. */
  z.object({ type: z.literal('recipe'), recipe: recipeSchema, ...related }),
  /** `calls` are those that did not simply work, oldest first. */
  z.object({ type: z.literal('session'), session: sessionSchema, ...related }),
])
export type Shown = z.infer<typeof shownSchema>

function pageOf(data: StatsData, store: Store, rows: number[], { offset, limit }: Page) {
  const { time } = data.table.columns
  const latestFirst = rows.toSorted((a, b) => (time[b] ?? 0) - (time[a] ?? 0) || b - a)
  return {
    calls: latestFirst.slice(offset, offset + limit).map((row) => storedCallAt(data, store, row)),
    total: rows.length,
  }
}

function showLesson(data: StatsData, { store, memory }: Daemon, found: Lesson, page: Page): Shown {
  const lesson = summarise(memory.learned, found, new Date().toISOString())
  const worked = [...new Set([lesson.remedy_evidence, lesson.retired_by])]
    .map((id) => (id ? rowOfKey(data.catalog, keyOf(id)) : -1))
    .flatMap((row) => (row < 0 ? [] : storedCallAt(data, store, row)))
  return { type: 'lesson', lesson, worked, ...pageOf(data, store, rowsOfLesson(data, memory.learned, found), page) }
}

function identicalRows({ catalog }: StatsData, row: number): number[] {
  const { fold, earlierInFold, outcome } = catalog.columns
  const rows: number[] = []
  for (let other = findRow(catalog.latestInFold, fold, fold[row] ?? 0); other >= 0; other = earlierInFold[other] ?? -1)
    if (other !== row && outcome[other]) rows.push(other)
  return rows
}

/** Its identical calls are those that a search with these filters counts. */
async function showCall(
  data: StatsData,
  daemon: Daemon,
  row: number,
  page: Page,
  filters: SearchFilters,
): Promise<Shown> {
  const { matches } = await scopeOf(daemon.indexer, filters)
  const { store, memory } = daemon
  const key = data.catalog.columns.id[row] ?? 0
  const lessons = [...lessonsIn(memory.learned)]
    .filter(({ keys }) => keys.includes(key))
    .map(({ lesson }) => summarise(memory.learned, lesson, new Date().toISOString()))
  const call = storedCallAt(data, store, row)
  return {
    type: 'call',
    ...call,
    lessons,
    advised: lessonsBehind(memory.learned, [call]),
    ...pageOf(data, store, identicalRows(data, row).filter(matches), page),
  }
}

/** Whatever has this id: a lesson, a recipe, a call, a claim, a rule, a proposal or a session. */
export async function show(data: StatsData, daemon: Daemon, query: z.infer<typeof showQuerySchema>): Promise<Shown> {
  const { id, offset, limit, ...filters } = query
  const page = { offset, limit }
  const row = rowOfKey(data.catalog, keyOf(id))
  if (row >= 0) return showCall(data, daemon, row, page, filters)
  const lesson = findLesson(daemon.memory.learned, id)
  if (lesson) return showLesson(data, daemon, lesson, page)
  const recipe = recipeWithId(daemon, id)
  if (recipe) {
    const keys = new Set(findRecipe(daemon.projections.get(recipes), id)?.entry.callKeys)
    const rows = [...keys].map((key) => rowOfKey(data.catalog, key)).filter((one) => one >= 0)
    return { type: 'recipe', recipe, ...pageOf(data, daemon.store, rows, page) }
  }
  const { session, calls, total } = await timelineOf(data, daemon, { session_id: id, only: 'notable', ...page })
  if (session) return { type: 'session', session, calls, total }

  if (daemon.tombstones.hasId(id) || daemon.tombstones.hasLesson(id))
    throw new Fault('forgotten', `${oneLine(id)} was forgotten, and nothing of it is kept.`, 404)
  const hint = '`advisor lessons`, `search`, `audit` and `rules list` show ids.'
  throw new Fault('not_found', `No lesson, call, rule or session has the id ${oneLine(id)}. ${hint}`, 404)
}
