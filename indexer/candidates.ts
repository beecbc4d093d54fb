import { latestOfFold } from '../store/select.js'
import type { Hit } from '../store/table.js'
import type { Observation } from '../toolcall/observation.js'
import { keywordsOf } from './documents.js'
import { callHoldsAll } from './found-call.js'
import type { Indexer } from './indexer.js'
import { ask, askKeywords, type Holders, holdersOf, type Scope } from './look-up.js'
import type { Query } from './query.js'
import { scanKeywords } from './scan.js'

const MAX_CANDIDATES = 3000
/** Unlike a hook, a search can wait for a model that is still loading. */
const MODEL_WAIT_MS = 5000

/** Hits with scores from 0 to 1. `full`: the limit was reached, so there may be more with lower scores. */
export interface Ranking {
  hits: Hit[]
  full: boolean
}

/** What each way of searching proposes. `meaning` is missing when the model or its table is. */
export interface Candidates {
  keywords: Ranking
  meaning?: Ranking
  /** Calls that hold every word and piece of code, anywhere in what is stored of them. */
  holders: Holders
}

const widened = (depth: number, { widening }: Scope) => Math.min(MAX_CANDIDATES, Math.ceil(depth * widening))

async function byMeaning(indexer: Indexer, query: string, scope: Scope, depth: number): Promise<Ranking | undefined> {
  const [vector] = (await indexer.model.embed([query], MODEL_WAIT_MS)) ?? []
  if (!vector) return undefined
  const hits = await ask(indexer, 'vectors', ({ table, model }) =>
    model?.fingerprint === indexer.model.info?.fingerprint
      ? indexer.worker.run('nearest', table, vector, scope.table, depth)
      : undefined,
  )
  return hits && { hits, full: hits.length === depth }
}

async function byKeywords(indexer: Indexer, terms: string[], scope: Scope, depth: number): Promise<Ranking> {
  const { store, worker } = indexer
  if (!terms.length) return { hits: [], full: false }
  const { answer: indexed, rest } = await askKeywords(indexer, scope, ({ table }) =>
    worker.run('matchKeywords', table, terms.join(' '), scope.table, depth),
  )
  const scanned = await scanKeywords(store, terms, rest)
  const best = indexed?.[0]
  if (!best) return { hits: scanned, full: false }

  // BM25 has no fixed scale. The best hit is scaled to between 0.5 and 1, by its share of the query's terms.
  const observation = store.observationAt(latestOfFold(store.catalog, best.fold, scope.matches)?.row ?? -1)
  const keywords = new Set(observation ? keywordsOf(observation) : terms)
  const scale = (0.5 + (0.5 * terms.filter((term) => keywords.has(term)).length) / terms.length) / (best.score || 1)
  return {
    hits: [...scanned, ...indexed.map(({ fold, score }) => ({ fold, score: score * scale }))],
    full: indexed.length === depth,
  }
}

async function rankings(indexer: Indexer, query: Query, scope: Scope, wanted: number) {
  const depth = widened(wanted, scope)
  const [keywords, meaning] = await Promise.all([
    byKeywords(indexer, query.terms, scope, depth),
    byMeaning(indexer, query.subject, scope, depth),
  ])
  return { keywords, meaning }
}

const joined = (all: Ranking, failed?: Ranking): Ranking => ({ ...all, hits: [...(failed?.hits ?? []), ...all.hits] })

export async function candidatesFor(
  indexer: Indexer,
  query: Query,
  scope: Scope,
  wanted: { depth: number; holders: number },
): Promise<Candidates> {
  const test = (call: Observation) => callHoldsAll(call, query)
  // For "why did the push fail", the failures are also looked up alone: hundreds of pushes that worked would crowd them out.
  const failures = { ...scope, table: { ...scope.table, outcome: 'FAILURE' } }
  const [all, holders, failed] = await Promise.all([
    rankings(indexer, query, scope, wanted.depth),
    holdersOf(indexer, { terms: query.needed, test }, scope, widened(wanted.holders, scope)),
    query.wants === 'trouble' && !scope.table.outcome ? rankings(indexer, query, failures, wanted.depth) : undefined,
  ])
  return {
    keywords: joined(all.keywords, failed?.keywords),
    meaning: all.meaning && joined(all.meaning, failed?.meaning),
    holders,
  }
}
