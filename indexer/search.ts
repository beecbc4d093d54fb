import { latestOfFold, matcherOf } from '../store/select.js'
import type { Observation } from '../toolcall/observation.js'
import type { SearchRequest, SearchResponse } from '../toolcall/search.js'
import { candidatesFor, type Ranking } from './candidates.js'
import { searchableText } from './documents.js'
import type { Indexer } from './indexer.js'
import { literalsOf } from './words.js'

const KEYWORD_WEIGHT = 0.42
/** A call that one ranking left out is taken to be somewhat below that ranking's last. */
const UNRANKED_SHARE = 0.8
/** How much of the way to 1 a call is raised for holding the query word for word. */
const EXACT_BONUS = 0.4
const RECENCY_WEIGHT = 0.1
const RECENCY_HALF_LIFE_MS = 30 * 86_400_000

function scoresOf({ hits, full }: Ranking): (fold: number) => number {
  const best = new Map<number, number>()
  for (const { fold, score } of hits) best.set(fold, Math.max(score, best.get(fold) ?? 0))
  const unranked = full ? Math.max(0, hits.at(-1)?.score ?? 0) * UNRANKED_SHARE : 0
  return (fold) => Math.min(1, best.get(fold) ?? unranked)
}

function holdsExactly(observation: Observation, query: string): boolean {
  const { call, result } = searchableText(observation)
  const text = `${call}\n${result}`
  const wanted = query.toLowerCase()
  return literalsOf(query).includes(wanted) ? literalsOf(text).includes(wanted) : text.toLowerCase().includes(wanted)
}

function whyKeywordsOnly({ model, problems }: Indexer): string {
  if (model.state === 'off') return 'Embeddings are off, so this search used keywords only.'
  return problems.vectors ?? 'The model or its index is not ready yet, so this search used keywords only.'
}

/** Past calls by meaning, keywords and recency, with identical ones folded into their latest. */
export async function search(indexer: Indexer, request: SearchRequest, now: number): Promise<SearchResponse> {
  const { query, limit, filters } = request
  const { keywords, meaning } = await candidatesFor(indexer, request)
  const { store } = indexer
  const matches = matcherOf(store.catalog, { type: 'observation', ...filters })
  const [byKeywords, byMeaning] = [scoresOf(keywords), scoresOf(meaning ?? keywords)]
  const folds = new Set([...keywords.hits, ...(meaning?.hits ?? [])].map(({ fold }) => fold))
  const ranked = [...folds]
    .map((fold) => ({ fold, score: KEYWORD_WEIGHT * byKeywords(fold) + (1 - KEYWORD_WEIGHT) * byMeaning(fold) }))
    .sort((a, b) => b.score - a.score)

  const found: (SearchResponse['results'][number] & { exact: boolean })[] = []
  for (const { fold, score } of ranked) {
    // Recency and exactness reorder only near neighbours, so the rest need not be read.
    if (found.length >= limit * 3) break
    const latest = latestOfFold(store.catalog, fold, matches)
    const observation = latest && store.observationAt(latest.row)
    if (!observation) continue
    const exact = holdsExactly(observation, query)
    const freshness = 0.5 ** (Math.max(0, now - Date.parse(observation.timestamp)) / RECENCY_HALF_LIFE_MS)
    const relevance = (exact ? score + (1 - score) * EXACT_BONUS : score) * (1 - RECENCY_WEIGHT * (1 - freshness))
    found.push({ id: observation.id, relevance, count: latest.count, observation, exact })
  }

  // Someone who types one flag wants the calls that have it, not their neighbours.
  const onlyExact = /^--?[\w-]+$/.test(query) && found.some(({ exact }) => exact)
  const results = found
    .filter(({ exact }) => exact || !onlyExact)
    .sort((a, b) => b.relevance - a.relevance)
    .slice(0, limit)
    .map(({ exact, relevance, ...result }) => ({ ...result, relevance: Number(relevance.toFixed(4)) }))
  return meaning ? { results, mode: 'hybrid' } : { results, mode: 'keywords', notice: whyKeywordsOnly(indexer) }
}
