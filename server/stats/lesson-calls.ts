import { callKeysOf, type LearnedState, type Lesson } from '../../advisor/index.js'
import { keyOf } from '../../store/key.js'
import { rowOfKey, startOf } from './rows.js'
import type { LessonCounts, Scope } from './schema.js'
import type { StatsData } from './table-cache.js'

/** The rows of every call that a lesson was learned from. */
export const rowsOfLesson = (data: StatsData, learned: LearnedState, lesson: Lesson): number[] =>
  callKeysOf(learned, lesson)
    .map((key) => rowOfKey(data.catalog, key))
    .filter((row) => row >= 0 && row < data.table.rows)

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
