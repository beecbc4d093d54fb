import { latestOfFold, matcherOf, selectRows } from '../store/select.js'
import type { Hit, TableFilter } from '../store/table.js'
import type { SearchFilters } from '../toolcall/search.js'
import { keywordsOf } from './documents.js'
import type { Indexer } from './indexer.js'
import { type Lane, type LaneKind, nextRow } from './lane.js'
import type { Query } from './query.js'
import { scanKeywords } from './scan.js'

const MAX_CANDIDATES = 3000
const MAX_LISTED_FOLDS = 3000
const SCAN_BESIDE_TABLE = 300
const SCAN_WITHOUT_TABLE = 20_000
/** Unlike a hook, a search can wait for a model that is still loading. */
const MODEL_WAIT_MS = 5000

/** Hits with scores from 0 to 1. `full` says that there may be more, each below the last. */
export interface Ranking {
  hits: Hit[]
  full: boolean
}

/** What each way of searching proposes. `meaning` is missing when the model or its table is. */
export interface Candidates {
  keywords: Ranking
  meaning?: Ranking
}

/** The tables know nothing of sessions or times, so those filters become a list of folds, or a wider net. */
function planOf(
  { store: { catalog } }: Indexer,
  filters: SearchFilters,
  depth: number,
): { filter: TableFilter; depth: number } {
  const { outcome, session_id, pressure_level, since } = filters
  // Calls from before a change of remote are indexed under the old id.
  const hasMoved = catalog.moves.some(({ to }) => to === filters.project)
  const project = hasMoved ? undefined : filters.project
  const tool = filters.tool?.toLowerCase()
  if (!session_id && !pressure_level && !since && !hasMoved) return { filter: { project, tool, outcome }, depth }
  const rows = selectRows(catalog, { type: 'observation', ...filters })
  if (rows.length > MAX_LISTED_FOLDS) {
    return {
      filter: { project, tool, outcome },
      depth: Math.min(MAX_CANDIDATES, Math.ceil((depth * catalog.observations) / rows.length)),
    }
  }
  return { filter: { folds: [...new Set(rows.map((row) => catalog.columns.fold[row] ?? 0))] }, depth }
}

/** Asks twice, since compaction or a new table can take files from under a query. */
async function ask(indexer: Indexer, kind: LaneKind, query: (lane: Lane) => Promise<Hit[]> | undefined) {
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

async function byMeaning(
  indexer: Indexer,
  query: string,
  filter: TableFilter,
  depth: number,
): Promise<Ranking | undefined> {
  const [vector] = (await indexer.model.embed([query], MODEL_WAIT_MS)) ?? []
  if (!vector) return undefined
  const hits = await ask(indexer, 'vectors', ({ table, model }) =>
    model?.fingerprint === indexer.model.info?.fingerprint
      ? indexer.worker.run('nearest', table, vector, filter, depth)
      : undefined,
  )
  return hits && { hits, full: hits.length === depth }
}

async function byKeywords(
  indexer: Indexer,
  terms: string[],
  filters: SearchFilters,
  filter: TableFilter,
  depth: number,
): Promise<Ranking> {
  const { store, worker } = indexer
  if (!terms.length) return { hits: [], full: false }
  const matches = matcherOf(store.catalog, { type: 'observation', ...filters })
  const indexedRows = nextRow(store, indexer.tables.lanes.keywords)
  const indexed = await ask(indexer, 'keywords', ({ table }) =>
    worker.run('matchKeywords', table, terms.join(' '), filter, depth),
  )
  const range =
    indexed && indexedRows ? { from: indexedRows, limit: SCAN_BESIDE_TABLE } : { from: 0, limit: SCAN_WITHOUT_TABLE }
  const scanned = await scanKeywords(store, terms, { ...range, matches })
  const best = indexed?.[0]
  if (!best) return { hits: scanned, full: false }

  // BM25 has no scale of its own: the best hit gets what its share of the query's terms deserves.
  const observation = store.observationAt(latestOfFold(store.catalog, best.fold, matches)?.row ?? -1)
  const keywords = new Set(observation ? keywordsOf(observation) : terms)
  const scale = (0.5 + (0.5 * terms.filter((term) => keywords.has(term)).length) / terms.length) / (best.score || 1)
  return {
    hits: [...scanned, ...indexed.map(({ fold, score }) => ({ fold, score: score * scale }))],
    full: indexed.length === depth,
  }
}

async function lookUp(indexer: Indexer, query: Query, filters: SearchFilters, wanted: number): Promise<Candidates> {
  const { filter, depth } = planOf(indexer, filters, wanted)
  const [keywords, meaning] = await Promise.all([
    byKeywords(indexer, query.terms, filters, filter, depth),
    byMeaning(indexer, query.subject, filter, depth),
  ])
  return { keywords, meaning }
}

const joined = (all: Ranking, failed?: Ranking): Ranking => ({ ...all, hits: [...(failed?.hits ?? []), ...all.hits] })

/** For "why did the push fail", the failures are also looked up alone: hundreds of pushes that worked would crowd them out. */
export async function candidatesFor(
  indexer: Indexer,
  query: Query,
  filters: SearchFilters,
  wanted: number,
): Promise<Candidates> {
  const all = await lookUp(indexer, query, filters, wanted)
  if (query.wants !== 'trouble' || filters.outcome) return all
  const failed = await lookUp(indexer, query, { ...filters, outcome: 'FAILURE' }, wanted)
  return {
    keywords: joined(all.keywords, failed.keywords),
    meaning: all.meaning && joined(all.meaning, failed.meaning),
  }
}
