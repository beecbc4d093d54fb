// Asking the tables, and reading from the journal what they do not hold yet.
import { findRow } from '../store/key-table.js'
import type { TableFilter } from '../store/table.js'
import type { Observation } from '../toolcall/observation.js'
import type { Indexer } from './indexer.js'
import { type Lane, type LaneKind, nextRow } from './lane.js'
import { type ScanRange, scanCalls } from './scan.js'

const SCAN_BESIDE_TABLE = 300
const SCAN_WITHOUT_TABLE = 20_000

/** The calls that a search is among. */
export interface Scope {
  matches(row: number): boolean
  /** The part of `matches` that a table query can filter by. */
  table: TableFilter
  /** How many times as many hits to ask for, where `table` lets through more than `matches` does. */
  widening: number
}

/** The catalog rows of calls that contain all the wanted terms. `full`: there may be more. */
export interface Holders {
  rows: number[]
  full: boolean
}

/** Queries a table, with one retry: compaction or a rebuild can delete files while a query reads them. */
export async function ask<Answer>(
  indexer: Indexer,
  kind: LaneKind,
  query: (lane: Lane) => Promise<Answer> | undefined,
) {
  const attempt = () => {
    const lane = indexer.tables.lanes[kind]
    return Promise.resolve(lane && query(lane))
  }
  return attempt()
    .catch(attempt)
    .catch(() => {
      indexer.tables.suspect(kind)
      indexer.hurry()
      return undefined
    })
}

/** The keyword table's answer, and the rows that it does not cover. */
export async function askKeywords<Answer>(
  indexer: Indexer,
  { matches }: Scope,
  query: (lane: Lane) => Promise<Answer>,
) {
  const from = nextRow(indexer.store, indexer.tables.lanes.keywords)
  const answer = await ask(indexer, 'keywords', query)
  const rest: ScanRange =
    answer && from ? { from, limit: SCAN_BESIDE_TABLE, matches } : { from: 0, limit: SCAN_WITHOUT_TABLE, matches }
  return { answer, rest }
}

/** The calls whose detail has all of these terms. `test` tells the same of a call that is not in the table yet. */
export async function holdersOf(
  indexer: Indexer,
  { terms, test }: { terms: string[]; test(call: Observation): boolean },
  scope: Scope,
  limit: number,
): Promise<Holders> {
  const { store, worker } = indexer
  if (!terms.length) return { rows: [], full: false }
  const { answer: keys = [], rest } = await askKeywords(indexer, scope, ({ table }) =>
    worker.run('holding', table, terms.join(' '), scope.table, limit),
  )
  const scanned = await scanCalls(store, test, rest)
  const { observationById, columns } = store.catalog
  // The table still holds what a call said before it was amended, under its earlier fold.
  const indexed = keys.flatMap(({ key, fold }) => {
    const row = findRow(observationById, columns.id, key)
    return columns.fold[row] === fold ? row : []
  })
  return {
    rows: [...new Set([...scanned.slice(0, limit), ...indexed.filter(scope.matches)])],
    full: keys.length === limit || scanned.length > limit,
  }
}
