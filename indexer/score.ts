// How well a call answers a query. The weights were fitted to agents' descriptions of their own commands.
import type { FoundCall } from './found-call.js'
import type { Query } from './query.js'
import { formsOf, overallShare, shareIn, unsaid } from './usual-words.js'

const WEIGHTS = {
  /** BM25 and the cosine, each from 0 to 1. */
  keywords: 0.37,
  meaning: 0.63,
  /** For each time that the count grows by the factor e: the usual way is the one that people look for. */
  use: 0.1,
  /** The share of the query's terms that the call itself has, whole or inside a word. */
  whole: 0.4,
  inside: 0.3,
  /** For each time that the call's terms grow by the factor e. */
  length: -0.033,
  /** How much likelier the query is as a description of this call than of any, as a logarithm. */
  likelihood: 0.03,
  /** The same by the call's best-fitting command, for the words that the call lacks. */
  usualWords: 0.04,
  unsaid: -0.064,
}
/** How many of a call's own words a description repeats, and the chance of each word of its output. */
const REPEATED = { ofCall: 1.2, ofResult: 0.004 }

export interface Proposal {
  keywords: number
  meaning: number
  /** Identical calls. */
  count: number
}

const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0)

/** What can be told before the call is read. */
export const firstScore = ({ keywords, meaning, count }: Proposal): number =>
  WEIGHTS.keywords * keywords + WEIGHTS.meaning * meaning + WEIGHTS.use * Math.log(count)

/** About 1 for a good answer, and about 0 for none. */
export function scoreOf(proposal: Proposal, { observation, call, result }: FoundCall, { terms }: Query): number {
  // "Connection refused" describes an error, and says nothing of the command that met it.
  const isForError = observation.outcome !== 'SUCCESS' && !terms.some((term) => call.terms.has(term))
  const forms = isForError ? [] : formsOf(observation)
  const byTerm = terms.map((term) => {
    const overall = overallShare(term)
    const shares = forms.length ? forms.map((form) => shareIn(form, term)) : [overall]
    const isOwn = call.terms.has(term)
    const repeated = (isOwn ? REPEATED.ofCall / call.terms.size : 0) + (result.terms.has(term) ? REPEATED.ofResult : 0)
    const held = isOwn ? WEIGHTS.whole : term.length > 2 && call.lowered.includes(term) ? WEIGHTS.inside : 0
    return (
      held / terms.length +
      WEIGHTS.likelihood * Math.log((sum(shares) / shares.length + repeated) / overall) +
      (isOwn ? 0 : WEIGHTS.usualWords * Math.log(Math.max(overall, ...shares) / overall))
    )
  })
  return (
    firstScore(proposal) +
    sum(byTerm) +
    WEIGHTS.length * Math.log(call.terms.size || 1) +
    WEIGHTS.unsaid * unsaid(forms, terms)
  )
}
