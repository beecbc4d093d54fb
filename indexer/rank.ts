import { latestOfFold, matcherOf } from '../store/select.js'
import type { Store } from '../store/store.js'
import type { Observation } from '../toolcall/observation.js'
import type { SearchFilters, SearchResult } from '../toolcall/search.js'
import type { Candidates, Ranking } from './candidates.js'
import { keywordsOf, searchableText } from './documents.js'
import { fitOf, type Query } from './query.js'
import { flagsOf, literalsOf } from './words.js'

const KEYWORD_WEIGHT = 0.42
/** A call that one ranking left out is taken to be somewhat below that ranking's last. */
const UNRANKED_SHARE = 0.8
/** How much of the way to 1 a call is raised for holding the query word for word. */
const EXACT_BONUS = 0.4
/** The same for each time that its count grows by the factor e: the usual way is the one that people look for. */
const USE_BONUS = 0.07
const MAX_USE_BONUS = 0.25
const RECENCY_WEIGHT = 0.1
const RECENCY_HALF_LIFE_MS = 30 * 86_400_000
/** Least share of the query's terms without the model, and least blend of that share and the cosine with it. */
const MATCH = { terms: 0.5, blend: 0.33, termsWeight: 0.3 }

function scoresOf({ hits, full }: Ranking): (fold: number) => number {
  const best = new Map<number, number>()
  for (const { fold, score } of hits) best.set(fold, Math.max(score, best.get(fold) ?? 0))
  const unranked = full ? Math.max(0, hits.at(-1)?.score ?? 0) * UNRANKED_SHARE : 0
  return (fold) => Math.min(1, best.get(fold) ?? unranked)
}

function holdsExactly(text: string, query: Query): boolean {
  const [literal] = literalsOf(query.text)
  // `server.js` is not in `server.json`.
  if (literal?.length === query.text.length) return literalsOf(text).includes(literal)
  return text.toLowerCase().includes(query.text.toLowerCase())
}

/** Whether a call is about the query, or merely the nearest that there is. */
function isAbout(call: Observation, { terms }: Query, cosine?: number): boolean {
  if (cosine !== undefined && cosine * (1 - MATCH.termsWeight) >= MATCH.blend) return true
  const held = new Set(keywordsOf(call))
  const share = terms.filter((term) => held.has(term)).length / terms.length
  if (cosine === undefined || share === 1) return share >= MATCH.terms
  return MATCH.termsWeight * share + (1 - MATCH.termsWeight) * cosine >= MATCH.blend
}

const raised = (score: number, share: number) => score + (1 - score) * share

export interface RankOptions {
  store: Store
  filters: SearchFilters
  now: number
  /** How many of the best candidates to read. */
  count: number
}

/** The best candidates, each as the latest of its identical calls. Matches come first. */
export function rank(query: Query, { keywords, meaning }: Candidates, options: RankOptions): SearchResult[] {
  const { store, filters, now } = options
  const matches = matcherOf(store.catalog, { type: 'observation', ...filters })
  const [byKeywords, byMeaning] = [scoresOf(keywords), scoresOf(meaning ?? keywords)]
  const folds = new Set([...keywords.hits, ...(meaning?.hits ?? [])].map(({ fold }) => fold))
  const scored = [...folds]
    .map((fold) => ({ fold, score: KEYWORD_WEIGHT * byKeywords(fold) + (1 - KEYWORD_WEIGHT) * byMeaning(fold) }))
    .sort((a, b) => b.score - a.score)

  const results: SearchResult[] = []
  // The failures that a question asks for may score below many calls that worked.
  const count = options.count * (query.wants === 'trouble' ? 3 : 1)
  for (const { fold, score } of scored) {
    if (results.length >= count) break
    const latest = latestOfFold(store.catalog, fold, matches)
    const observation = latest && store.observationAt(latest.row)
    if (!observation) continue
    const { call, result } = searchableText(observation)
    const text = `${call}\n${result}`
    const exact = holdsExactly(text, query)
    const hasFlags = query.flags.every((flag) => flagsOf(text).includes(flag))
    const match = hasFlags && (exact || isAbout(observation, query, meaning && byMeaning(fold)))
    const used = raised(Math.max(0, score), Math.min(MAX_USE_BONUS, USE_BONUS * Math.log(latest.count)))
    const freshness = 0.5 ** (Math.max(0, now - Date.parse(observation.timestamp)) / RECENCY_HALF_LIFE_MS)
    const weight = (filters.tool ? 1 : fitOf(query, observation)) * (1 - RECENCY_WEIGHT * (1 - freshness))
    const relevance = raised(used, exact ? EXACT_BONUS : 0) * weight
    results.push({ id: observation.id, relevance, match, count: latest.count, observation })
  }
  return results.sort((a, b) => Number(b.match) - Number(a.match) || b.relevance - a.relevance)
}
