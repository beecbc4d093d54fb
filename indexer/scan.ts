import { paced } from '../store/pace.js'
import type { Store } from '../store/store.js'
import type { Hit } from '../store/table.js'
import type { Observation } from '../toolcall/observation.js'
import { keywordsOf } from './documents.js'

export interface ScanRange {
  from: number
  matches(row: number): boolean
  /** How many calls to read, latest first. */
  limit: number
}

/** Rows with the same value in the column `distinct` count as one. */
function* latestRows({ catalog }: Store, { from, matches, limit }: ScanRange, distinct: 'fold' | 'id') {
  const seen = new Set<number | undefined>()
  for (let row = catalog.rows - 1; row >= from && seen.size < limit; row--) {
    const key = catalog.columns[distinct][row]
    if (!matches(row) || seen.has(key)) continue
    seen.add(key)
    yield row
  }
}

/** The rows whose calls pass a test, straight from the journal. */
export async function scanCalls(store: Store, test: (call: Observation) => boolean, range: ScanRange) {
  const rows: number[] = []
  await paced(latestRows(store, range, 'id'), (row) => {
    const call = store.observationAt(row)
    if (call && test(call)) rows.push(row)
  })
  return rows
}

/** Keyword search straight from the journal, for what no table holds yet. Scores run from 0 to 1. */
export async function scanKeywords(store: Store, terms: string[], range: ScanRange): Promise<Hit[]> {
  const found: { fold: number; held: string[]; length: number }[] = []
  const frequency = new Map<string, number>()
  await paced(latestRows(store, range, 'fold'), (row) => {
    const observation = store.observationAt(row)
    const keywords = observation ? keywordsOf(observation) : []
    const held = terms.filter((term) => keywords.includes(term))
    for (const term of held) frequency.set(term, (frequency.get(term) ?? 0) + 1)
    if (held.length) found.push({ fold: store.catalog.columns.fold[row] ?? 0, held, length: keywords.length })
  })
  const weigh = (some: string[]) =>
    some.reduce((sum, term) => sum + Math.log(1 + found.length / (frequency.get(term) ?? found.length)), 0)
  // Of two calls with the same terms, the shorter is more about them.
  const brevity = (length: number) => 0.7 + 0.3 / (1 + length / 50)
  return found.map(({ fold, held, length }) => ({ fold, score: (weigh(held) / weigh(terms)) * brevity(length) }))
}
