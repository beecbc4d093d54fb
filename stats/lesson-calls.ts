import { callKeysOf, findLesson, type LearnedState, type Lesson, summarise } from '../advisor/index.js'
import { keyOf } from '../store/key.js'
import type { AdviceSummary } from '../toolcall/decision.js'
import type { LessonSummary } from '../toolcall/lesson.js'
import { rowOfKey, startOf } from './rows.js'
import type { LessonCounts, Scope } from './schema.js'
import type { StatsData } from './table.js'

export const rowsOfKeys = ({ catalog, table }: StatsData, keys: number[]): number[] =>
  keys.map((key) => rowOfKey(catalog, key)).filter((row) => row >= 0 && row < table.rows)

/** The rows of every call that a lesson was learned from. */
export const rowsOfLesson = (data: StatsData, learned: LearnedState, lesson: Lesson): number[] =>
  rowsOfKeys(data, callKeysOf(learned, lesson))

/** A test of whether a call's row lies in a project and a period. */
export function inScope({ table, catalog }: StatsData, { project, since }: Scope): (row: number) => boolean {
  const [key, start] = [project && keyOf(project), startOf(since)]
  return (row) => (!key || catalog.columns.project[row] === key) && (table.columns.time[row] ?? 0) >= start
}

/** How many calls these are, in how many sessions, what they cost, and when the last was made. */
export function countCalls({ table, catalog }: StatsData, rows: number[]): LessonCounts & { last: number } {
  const { time, lost } = table.columns
  return {
    occurrences: rows.length,
    sessions: new Set(rows.map((row) => catalog.columns.session[row])).size,
    cost_ms: Math.round(rows.reduce((total, row) => total + (lost[row] || 0), 0)),
    last: rows.reduce((latest, row) => Math.max(latest, time[row] ?? 0), -Infinity),
  }
}

/** The lessons behind some advice, each under the id that the advice named, which may be that of another in its group. */
export function lessonsNamedBy(
  learned: LearnedState,
  calls: ({ advice?: AdviceSummary } | undefined)[],
): LessonSummary[] {
  const now = new Date().toISOString()
  return [...new Set(calls.flatMap((call) => call?.advice?.lessons ?? []))].flatMap((id) => {
    const lesson = findLesson(learned, id)
    return lesson ? [{ ...summarise(learned, lesson, now), id }] : []
  })
}
