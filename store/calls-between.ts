import type { Observation } from '../toolcall/observation.js'
import { matcherOf } from './select.js'
import type { Store } from './store.js'

const MAX_CALLS = 200

/** The first calls that ended between two times, given in milliseconds since the epoch. */
export type CallsBetween = (from: number, to: number) => Observation[]

export const callsBetweenIn =
  (store: Store): CallsBetween =>
  (from, to) => {
    const { catalog } = store
    const timeOf = (row: number) => catalog.columns.at[row] ?? 0
    const isCall = matcherOf(catalog, { type: 'observation' })
    const rows: number[] = []
    for (let row = 0; row < catalog.rows; row++)
      if (timeOf(row) >= from && timeOf(row) <= to && isCall(row)) rows.push(row)
    return rows
      .sort((a, b) => timeOf(a) - timeOf(b))
      .slice(0, MAX_CALLS)
      .flatMap((row) => store.observationAt(row) ?? [])
  }
