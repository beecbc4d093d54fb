import {
  MAX_OFFSET,
  MAX_RESULTS,
  type SearchRequest,
  type SearchResponse,
  type SearchResult,
} from '../toolcall/search.js'
import { candidatesFor } from './candidates.js'
import type { Indexer } from './indexer.js'
import { readQuery } from './query.js'
import { rank } from './rank.js'

/**
 * A deeper look-up ranks a little differently. So each round only adds to the results of the rounds before, and a call
 * is on one page whatever the page's size.
 */
const ROUNDS = [
  { results: 31, read: 50, depth: 60 },
  { results: 151, read: 250, depth: 300 },
  { results: MAX_OFFSET + MAX_RESULTS, read: 1300, depth: 1500 },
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

/** Past calls by meaning, keywords, use and recency, with identical ones folded into their latest. */
export async function search(indexer: Indexer, request: SearchRequest, now: number): Promise<SearchResponse> {
  const { limit, offset, filters } = request
  const query = readQuery(request.query)
  const found = new Map<string, SearchResult>()
  let hybrid = false
  for (const round of ROUNDS) {
    const candidates = await candidatesFor(indexer, query, filters, round.depth)
    hybrid = candidates.meaning !== undefined
    for (const result of rank(query, candidates, { store: indexer.store, filters, now, count: round.read })) {
      if (found.size < round.results && !found.has(result.id)) found.set(result.id, result)
    }
    const mayBeMore = found.size === round.results || candidates.keywords.full || candidates.meaning?.full
    if (found.size > offset + limit || !mayBeMore) break
  }

  const matched = [...found.values()].some(({ match }) => match)
  // Someone who types one flag wants the calls that have it, not their neighbours.
  const onlyMatches = matched && query.flags[0]?.length === query.text.length
  const all = descending([...found.values()].filter(({ match }) => match || !onlyMatches))
  return {
    results: all.slice(offset, offset + limit),
    more: all.length > offset + limit && offset + limit <= MAX_OFFSET,
    no_match: matched ? undefined : `No call matches.${all.length ? ' These are only the nearest guesses.' : ''}`,
    ...(hybrid ? { mode: 'hybrid' } : { mode: 'keywords', notice: whyKeywordsOnly(indexer) }),
  }
}
