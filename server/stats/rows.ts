import { keyOf } from '../../store/key.js'
import { findRow } from '../../store/key-table.js'
import { paced } from '../../store/pace.js'
import { ENDINGS, type Ending, type Intervention } from './classify.js'
import { SOURCE } from './table.js'
import type { StatsData } from './table-cache.js'

/** `paced` reads the clock after each item, which costs more than visiting a row. */
const ROWS_AT_ONCE = 1000

/** Visits the user's own decisions and latest observations, in one project or in all, without holding up hooks. */
export function eachRow(
  { table, catalog }: StatsData,
  project: string | undefined,
  visit: (row: number, time: number, source: number) => void,
): Promise<void> {
  const { rows, columns } = table
  const key = project ? keyOf(project) : 0
  const starts = Array.from({ length: Math.ceil(rows / ROWS_AT_ONCE) }, (_, index) => index * ROWS_AT_ONCE)
  return paced(starts, (start) => {
    const { type, outcome, project: projects } = catalog.columns
    const end = Math.min(rows, start + ROWS_AT_ONCE)
    for (let row = start; row < end; row++) {
      const source = columns.source[row]
      const stands = source === SOURCE.decision ? type[row] : outcome[row]
      if (source && stands && (!key || projects[row] === key)) visit(row, columns.time[row] ?? 0, source)
    }
  })
}

/** The rows of the call that a row is about, or -1. Of several decisions with one id, the last led to the outcome. */
export function callAt({ table, catalog }: StatsData, row: number): { observation: number; decision: number } {
  const { id } = catalog.columns
  const decision = findRow(catalog.decisionById, id, id[row] ?? 0)
  if (table.columns.source[row] !== SOURCE.decision) return { observation: row, decision }
  return { observation: decision === row ? findRow(catalog.observationById, id, id[row] ?? 0) : -1, decision: row }
}

export const endingAt = ({ table }: StatsData, row: number): Ending =>
  ENDINGS[table.columns.ending[row] ?? 0] ?? 'unknown'

/** What was said before a call, and how the call ended. An observation's account counts only without a decision. */
export function interventionAt(data: StatsData, row: number): (Intervention & { ending: Ending }) | undefined {
  const intervention = data.table.interventions.get(row)
  if (!intervention) return undefined
  const { observation, decision } = callAt(data, row)
  return decision < 0 || decision === row ? { ...intervention, ending: endingAt(data, observation) } : undefined
}

export const startOf = (since: string | undefined): number => (since ? Date.parse(since) : -Infinity)
