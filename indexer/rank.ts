import { latestOfFold } from '../store/select.js'
import type { Store } from '../store/store.js'
import type { SearchResult } from '../toolcall/search.js'
import { DAY_MS } from '../toolcall/time.js'
import type { Candidates, Ranking } from './candidates.js'
import { purposeTermsOf } from './documents.js'
import { type FoundCall, holdsAll, holdsExactly, holdsLiterals, holdsTerm, readCall } from './found-call.js'
import type { Scope } from './look-up.js'
import { fitOf, type Query } from './query.js'
import { firstScore, scoreOf } from './score.js'

/** A call that one ranking left out is taken to be somewhat below that ranking's last. */
const UNRANKED_SHARE = 0.8
/** For holding the query word for word. */
const EXACT_BONUS = { call: 0.6, result: 0.4 }
const RECENCY_WEIGHT = 0.1
const RECENCY_HALF_LIFE_MS = 30 * DAY_MS
/** Least share of the query's terms without the model, and least blend of that share and the cosine with it. */
const MATCH = { terms: 0.5, blend: 0.33, termsWeight: 0.3 }
/** A match among this last share of the calls that were read suggests more among the unread. */
const TAIL = 0.2

function scoresOf({ hits, full }: Ranking): (fold: number) => number {
  const best = new Map<number, number>()
  for (const { fold, score } of hits) best.set(fold, Math.max(score, best.get(fold) ?? 0))
  const unranked = full ? Math.max(0, hits.at(-1)?.score ?? 0) * UNRANKED_SHARE : 0
  return (fold) => Math.min(1, best.get(fold) ?? unranked)
}

/** Whether a call is about the query, or merely the nearest that there is. */
function isAbout(found: FoundCall, { terms, code }: Query, cosine?: number): boolean {
  if (!terms.length && !code.length) return false
  const isEnough = (held: (term: string) => boolean) => {
    const share = terms.length ? terms.filter(held).length / terms.length : 1
    if (cosine === undefined || share === 1) return share >= MATCH.terms
    return MATCH.termsWeight * share + (1 - MATCH.termsWeight) * cosine >= MATCH.blend
  }
  if (isEnough((term) => holdsTerm(found, term))) return true
  const purposes = purposeTermsOf(found.observation)
  return isEnough((term) => holdsTerm(found, term) || purposes.includes(term))
}

/** From any score to 0 to 1, in the same order. */
const squashed = (score: number): number => 1 / (1 + Math.exp(2 - 3 * score))

export interface RankOptions {
  store: Store
  scope: Scope
  now: number
  /** How many of the best candidates to read. Those that hold every word are read besides. */
  count: number
}

export interface Ranked {
  /** By fold. Matches come first. */
  results: [number, SearchResult][]
  /** Some candidate that was not read may match. */
  mayMatchMore: boolean
}

/** The best candidates, each as the latest of its identical calls that holds the query. */
export function rank(query: Query, { keywords, meaning, holders }: Candidates, options: RankOptions): Ranked {
  const { store, scope, now } = options
  const [byKeywords, byMeaning] = [scoresOf(keywords), scoresOf(meaning ?? keywords)]
  const holderOf = new Map(
    holders.rows.toSorted((a, b) => a - b).map((row) => [store.catalog.columns.fold[row] ?? 0, row]),
  )
  const folds = new Set([...[...keywords.hits, ...(meaning?.hits ?? [])].map(({ fold }) => fold), ...holderOf.keys()])
  const proposals = [...folds]
    .flatMap((fold) => {
      const latest = latestOfFold(store.catalog, fold, scope.matches)
      return latest ? { ...latest, fold, keywords: byKeywords(fold), meaning: byMeaning(fold) } : []
    })
    .sort((a, b) => firstScore(b) - firstScore(a))

  function read(...rows: (number | undefined)[]): FoundCall | undefined {
    const [latest, holder] = [...new Set(rows)].flatMap((row) => store.observationAt(row ?? -1) ?? [])
    const found = latest && readCall(latest, query)
    return found && holder && !holdsAll(found, query) ? readCall(holder, query) : found
  }

  // The failures that a question asks for may score below many calls that worked.
  const count = options.count * (query.wants === 'trouble' ? 3 : 1)
  const results: Ranked['results'] = []
  let tailMatches = false
  for (const [index, proposal] of proposals.entries()) {
    const { fold, row } = proposal
    const found = index < count || holderOf.has(fold) ? read(row, holderOf.get(fold)) : undefined
    if (!found) continue
    const { observation } = found
    const exact = (['call', 'result'] as const).find((part) => holdsExactly(found[part], query))
    const match = holdsLiterals(found, query) && (Boolean(exact) || isAbout(found, query, meaning && proposal.meaning))
    const score = scoreOf(proposal, found, query) + (exact ? EXACT_BONUS[exact] : 0)
    const freshness = 0.5 ** (Math.max(0, now - Date.parse(observation.timestamp)) / RECENCY_HALF_LIFE_MS)
    const weight = (scope.table.tool ? 1 : fitOf(query, observation)) * (1 - RECENCY_WEIGHT * (1 - freshness))
    const relevance = squashed(Math.min(score, score * weight))
    results.push([fold, { id: observation.id, relevance, match, count: proposal.count, observation }])
    tailMatches ||= match && index < count && index >= Math.min(count, proposals.length) * (1 - TAIL)
  }
  const isCut = proposals.length > count || keywords.full || Boolean(meaning?.full)
  return {
    results: results.sort(([, a], [, b]) => Number(b.match) - Number(a.match) || b.relevance - a.relevance),
    mayMatchMore: holders.full || (isCut && tailMatches),
  }
}
