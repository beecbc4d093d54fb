// A stored call, read against a query.
import type { Observation } from '../toolcall/observation.js'
import { searchableText } from './documents.js'
import type { Query } from './query.js'
import { literalsOf, searchTerms } from './words.js'

const SPACE = 32

/** The words and text of the call itself, or of its result. */
interface Part {
  text: string
  lowered: string
  terms: Set<string>
}

export interface FoundCall {
  observation: Observation
  call: Part
  result: Part
}

/** A stem may end in other letters than its word: "tri" for "try", "possibl" for "possibility". */
const rootOf = (term: string): string => term.replaceAll('^', '').replace(/(?<=.)l?[eil]$/, '')

/** The stretches between spaces that hold one of these roots. Output is long, and only they are split into terms. */
function stretchesWith(roots: string[], text: string, lowered: string): string {
  // Lower case lengthens a few letters, such as İ.
  if (lowered.length !== text.length) return text
  const stretches = new Set<string>()
  for (const root of roots) {
    for (let at = lowered.indexOf(root), end = 0; at >= 0; at = lowered.indexOf(root, end)) {
      for (end = at + 1; text.charCodeAt(end) > SPACE; ) end++
      while (text.charCodeAt(at - 1) > SPACE) at--
      stretches.add(text.slice(at, end))
    }
  }
  return [...stretches].join(' ')
}

function partOf(text: string, roots?: string[]): Part {
  const lowered = text.toLowerCase()
  return { text, lowered, terms: new Set(searchTerms(roots ? stretchesWith(roots, text, lowered) : text)) }
}

/** `call.terms` has all terms of the call, and `result.terms` at least those of the query. */
export function readCall(observation: Observation, { terms }: Query): FoundCall {
  const { call, result } = searchableText(observation)
  return { observation, call: partOf(call), result: partOf(result, terms.map(rootOf)) }
}

/** `|` is not in `||`, nor `>` in `>>`. But `total()` is in `print(total())`. */
function holdsCode({ lowered }: Part, code: string): boolean {
  const goesOn = (next = '', edge = '') => next === edge && !'()[]{}'.includes(edge)
  for (let at = lowered.indexOf(code); at >= 0; at = lowered.indexOf(code, at + 1))
    if (!goesOn(lowered[at - 1], code[0]) && !goesOn(lowered[at + code.length], code.at(-1))) return true
  return false
}

/** Whether a part has the query word for word. */
export function holdsExactly(part: Part, { text, code, terms }: Query): boolean {
  const [literal] = literalsOf(text)
  // `server.js` is not in `server.json`.
  if (literal?.length === text.length) return terms.every((term) => part.terms.has(term))
  return code.length ? holdsCode(part, text.toLowerCase()) : part.lowered.includes(text.toLowerCase())
}

export const holdsTerm = ({ call, result }: FoundCall, term: string): boolean =>
  call.terms.has(term) || result.terms.has(term)

/** Whether a call has every flag and piece of code of the query. */
export const holdsLiterals = (found: FoundCall, { flags, code }: Query): boolean =>
  searchTerms(flags.join(' ')).every((term) => holdsTerm(found, term)) &&
  code.every((piece) => holdsCode(found.call, piece) || holdsCode(found.result, piece))

export const holdsAll = (found: FoundCall, query: Query): boolean =>
  query.terms.every((term) => holdsTerm(found, term)) && holdsLiterals(found, query)

/** The same, for the many calls of a scan: most lack even the start of some word. */
export function callHoldsAll(observation: Observation, query: Query): boolean {
  const text = Object.values(searchableText(observation)).join('\n').toLowerCase()
  return query.terms.every((term) => text.includes(rootOf(term))) && holdsAll(readCall(observation, query), query)
}
