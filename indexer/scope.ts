import { matcherOf, selectRows } from '../store/select.js'
import type { Observation } from '../toolcall/observation.js'
import type { SearchFilters } from '../toolcall/search.js'
import { checkTerms, hasCheck } from './check-filter.js'
import type { Indexer } from './indexer.js'
import { holdersOf, type Scope } from './look-up.js'

const MAX_LISTED_FOLDS = 3000
const MAX_CHECKS = 100_000

/** The tables know nothing of sessions, times or checks, so those filters become a list of folds, or a wider net. */
function narrowed({ store: { catalog } }: Indexer, scope: Scope, rows: number[]): Scope {
  if (rows.length > MAX_LISTED_FOLDS) return { ...scope, widening: catalog.observations / rows.length }
  return {
    ...scope,
    table: { ...scope.table, folds: [...new Set(rows.map((row) => catalog.columns.fold[row] ?? 0))] },
    widening: 1,
  }
}

/** With a filter on checks, `rows` lists the calls that pass all filters. */
export async function scopeOf(indexer: Indexer, filters: SearchFilters): Promise<Scope & { rows?: number[] }> {
  const { store } = indexer
  const { project, outcome, session_id, pressure_level, since, check, failing } = filters
  const rowFilter = { type: 'observation', ...filters } as const
  // Calls from before a change of remote are indexed under the old id.
  const hasMoved = store.catalog.moves.some(({ to }) => to === project)
  const table = { project: hasMoved ? undefined : project, outcome, tool: filters.tool?.toLowerCase() }
  const wide = { matches: matcherOf(store.catalog, rowFilter), table, widening: 1 }
  if (!check && !failing)
    return session_id || pressure_level || since || hasMoved
      ? narrowed(indexer, wide, selectRows(store.catalog, rowFilter))
      : wide

  const test = (call?: Observation) => call !== undefined && hasCheck(call, filters)
  const holders = await holdersOf(indexer, { terms: checkTerms(filters), test }, wide, MAX_CHECKS)
  // The words of `test_total` are also those of `test_total_with_tax`.
  const rows = failing ? holders.rows.filter((row) => test(store.observationAt(row))) : holders.rows
  const allowed = new Set(rows)
  return { ...narrowed(indexer, { ...wide, matches: (row) => allowed.has(row) && wide.matches(row) }, rows), rows }
}
