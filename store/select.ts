import { type Catalog, outcomeCode, pressureCode, typeCode } from './catalog.js'
import { keyOf } from './key.js'
import { findRow } from './key-table.js'
import type { RecordType } from './records.js'

export interface RowFilter {
  /** Of observations, only the latest record of each call counts. */
  type: RecordType
  project?: string
  session_id?: string
  tool?: string
  outcome?: string
  pressure_level?: string
  since?: string
}

/** A test of a row against the filter, which reads nothing from disk. */
export function matcherOf(catalog: Catalog, filter: RowFilter): (row: number) => boolean {
  const type = typeCode(filter.type)
  const onlyCurrent = filter.type === 'observation'
  const [project, session, tool] = [filter.project, filter.session_id, filter.tool?.toLowerCase()].map(
    (name) => name && keyOf(name),
  )
  const outcome = filter.outcome && outcomeCode(filter.outcome)
  const pressure = filter.pressure_level && pressureCode(filter.pressure_level)
  const since = filter.since ? Date.parse(filter.since) : Number.NEGATIVE_INFINITY
  return (row) => {
    const { columns } = catalog
    return (
      columns.type[row] === type &&
      (!session || columns.session[row] === session) &&
      (!project || columns.project[row] === project) &&
      (!onlyCurrent || columns.outcome[row] !== 0) &&
      (!tool || columns.tool[row] === tool) &&
      (!outcome || columns.outcome[row] === outcome) &&
      (!pressure || columns.pressure[row] === pressure) &&
      (columns.at[row] ?? 0) >= since
    )
  }
}

/** The matching rows, in the order they were written. */
export function selectRows(catalog: Catalog, filter: RowFilter, from = 0): number[] {
  const matches = matcherOf(catalog, filter)
  const rows: number[] = []
  for (let row = from; row < catalog.rows; row++) if (matches(row)) rows.push(row)
  return rows
}

/** How many calls of a fold match, and the latest of them. */
export function latestOfFold(catalog: Catalog, fold: number, matches: (row: number) => boolean) {
  const { at, earlierInFold, fold: folds } = catalog.columns
  let latest: number | undefined
  let count = 0
  for (let row = findRow(catalog.latestInFold, folds, fold); row >= 0; row = earlierInFold[row] ?? -1) {
    if (!matches(row)) continue
    count++
    if (latest === undefined || (at[row] ?? 0) > (at[latest] ?? 0)) latest = row
  }
  return latest === undefined ? undefined : { row: latest, count }
}

const rowsFrom = ({ rows }: Catalog, first: number): number[] =>
  Array.from({ length: rows - first }, (_, index) => first + index)

const sortedBy = (times: Float64Array, rows: number[]): number[] =>
  rows.sort((a, b) => (times[a] ?? 0) - (times[b] ?? 0) || a - b)

/** Every row, in the order things happened. */
export const rowsByTime = (catalog: Catalog): number[] => sortedBy(catalog.columns.at, rowsFrom(catalog, 0))

/** Sorts rows into the order of a replay. */
export const inOrder = ({ columns }: Catalog, rows: number[]): number[] => sortedBy(columns.order, rows)

/** The rows from `first` on, in the order of a replay. */
export const rowsInOrder = (catalog: Catalog, first = 0): number[] => inOrder(catalog, rowsFrom(catalog, first))
