import { latestOfFold } from '../store/select.js'
import {
  MAX_OFFSET,
  MAX_RESULTS,
  type SearchRequest,
  type SearchResponse,
  type SearchResult,
} from '../toolcall/search.js'
import { candidatesFor } from './candidates.js'
import type { Indexer } from './indexer.js'
import type { Scope } from './look-up.js'
import { type Query, readQuery } from './query.js'
import { rank } from './rank.js'
import { scopeOf } from './scope.js'

/**
 * A deeper look-up ranks a little differently. So each round only adds to the results of the rounds before, and a call
 * is on one page whatever the page's size.
 */
const ROUNDS = [
  { results: 31, read: 50, depth: 60, holders: 8 },
  { results: 151, read: 250, depth: 300, holders: 300 },
  { results: MAX_OFFSET + MAX_RESULTS, read: 1300, depth: 1500, holders: 3000 },
]

function whyKeywordsOnly({ model, problems }: Indexer): string {
  if (model.state === 'off') return 'Embeddings are off, so this search used keywords only.'
  return problems.vectors ?? 'The model or its index is not ready yet, so this search used keywords only.'
}

/** Relevance never rises down the list, though a guess may have scored above a match. */
function descending(results: SearchResult[]): SearchResult[] {
  let ceiling = 1
  return results.map((result) => {
    ceiling = Math.min(ceiling, Number(result.relevance.toFixed(4)))
    return { ...result, relevance: ceiling }
  })
}

interface Wanted {
  results: number
  allMatches: boolean
}

interface Found {
  /** Matches come first. */
  results: SearchResult[]
  moreMatches: boolean
  mode: SearchResponse['mode']
}

/** Looks deeper until it has more results than `wanted`. Guesses are taken only once the matches have run out. */
async function lookFor(indexer: Indexer, query: Query, scope: Scope, wanted: Wanted, now: number): Promise<Found> {
  const found = new Map<number, SearchResult>()
  let moreMatches = true
  let mode: Found['mode'] = 'keywords'
  for (const round of ROUNDS) {
    const candidates = await candidatesFor(indexer, query, scope, round)
    mode = candidates.meaning ? 'hybrid' : 'keywords'
    const { results, mayMatchMore } = rank(query, candidates, { store: indexer.store, scope, now, count: round.read })
    for (const [fold, result] of results) {
      const match = result.match && moreMatches
      const isLastMatch = match && !mayMatchMore
      const hasRoom = found.size < round.results && (match || !moreMatches || !mayMatchMore)
      if (!found.has(fold) && (isLastMatch || hasRoom)) found.set(fold, { ...result, match })
    }
    moreMatches &&= mayMatchMore
    const hasMore = moreMatches || results.length > found.size || candidates.keywords.full || candidates.meaning?.full
    if (!hasMore || (found.size > wanted.results && !(moreMatches && wanted.allMatches))) break
  }
  return { results: [...found.values()], moreMatches, mode }
}

/** With no query, the filters' calls, latest first. Only those up to the page's end are read. */
function listed({ store }: Indexer, scope: Scope, rows: number[], count: number) {
  const { fold: folds, at } = store.catalog.columns
  const latest = [...new Set(rows.map((row) => folds[row] ?? 0))]
    .flatMap((fold) => latestOfFold(store.catalog, fold, scope.matches) ?? [])
    .sort((a, b) => (at[b.row] ?? 0) - (at[a.row] ?? 0))
  const results = latest.slice(0, count).flatMap(({ row, count }) => {
    const observation = store.observationAt(row)
    return observation ? { id: observation.id, relevance: 1, match: true, count, observation } : []
  })
  return { results, matches: latest.length }
}

/** Past calls by meaning, keywords, use and recency, with identical ones folded into one. */
export async function search(indexer: Indexer, request: SearchRequest, now: number): Promise<SearchResponse> {
  const { limit, offset, filters } = request
  const end = offset + limit
  const page = (all: SearchResult[], matches: number) => ({
    results: all.slice(offset, end),
    more: all.length > end && end <= MAX_OFFSET,
    matches,
    no_match: matches ? undefined : `No call matches.${all.length ? ' These are only the nearest guesses.' : ''}`,
  })
  const scope = await scopeOf(indexer, filters)
  if (!request.query) {
    const { results, matches } = listed(indexer, scope, scope.rows ?? [], end + 1)
    return { ...page(results, matches), more_matches: false, mode: 'keywords' }
  }

  const query = readQuery(request.query)
  const wanted = { results: end, allMatches: request.count_all }
  const { results, moreMatches, mode } = await lookFor(indexer, query, scope, wanted, now)
  const matches = results.filter(({ match }) => match)
  // Someone who types one flag or `$?` wants the calls that have it, not their neighbours.
  const isOneLiteral = [...query.flags, ...query.code].some(({ length }) => length === query.text.length)
  return {
    ...page(descending(matches.length && isOneLiteral ? matches : results), matches.length),
    more_matches: moreMatches,
    mode,
    notice: mode === 'hybrid' ? undefined : whyKeywordsOnly(indexer),
  }
}
