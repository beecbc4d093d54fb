import { stemmer } from 'stemmer'

export const MAX_TERM_LENGTH = 40
const WORD = /[\p{L}\p{N}]+/gu
/** Flags and file names, whose punctuation is their meaning: `--no-verify` is not "no" and "verify". */
const LITERAL = /(?<![\w-])(?:--?[a-z][\w-]*|-\d+\b)|(?<![\w.-])[\w.-]*\.[a-z]\w*/gi
/** ASCII punctuation, arrows, and marks such as ✓ and ❌. */
const SYMBOLS = /[!-/:-@[-^`{-~\u2190-\u21ff\u25a0-\u27bf]+/g

const MAX_STEMS = 20_000
const stems = new Map<string, string>()

function stemOf(word: string): string {
  let stem = stems.get(word)
  if (stem) return stem
  if (stems.size === MAX_STEMS) stems.clear()
  stem = stemmer(word)
  stems.set(word, stem)
  return stem
}

export const wordsOf = (text: string): string[] =>
  text
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .match(WORD) ?? []

/** Only a short flag keeps its case: `git branch -D` is not `git branch -d`. */
export const literalsOf = (text: string): string[] =>
  (text.match(LITERAL) ?? []).map((literal) => (/^-\w/.test(literal) ? literal : literal.toLowerCase()))

export const flagsOf = (text: string): string[] => literalsOf(text).filter((literal) => literal.startsWith('-'))

/** The keyword table ignores case, so `-D` is stored as `-^d`. */
const markCapitals = (literal: string): string => literal.replace(/[A-Z]/g, (letter) => `^${letter.toLowerCase()}`)

/** What keyword search matches on, in texts and in queries alike. */
export const searchTerms = (text: string): string[] =>
  [...wordsOf(text).map(stemOf), ...literalsOf(text).map(markCapitals)].filter((term) => term.length < MAX_TERM_LENGTH)

/** Each punctuation mark, and each pair of neighbours: `$?` is found in `"$?"` by `$`, `?` and `$?`. */
export function symbolTerms(text: string): string[] {
  const terms = new Set<string>()
  for (const run of new Set(text.match(SYMBOLS)))
    for (let at = 0; at < run.length; at++) terms.add(run.charAt(at)).add(run.slice(at, at + 2))
  return [...terms]
}

/** The table drops a word of 40 bytes, such as a commit's hash or a Chinese sentence. Its start stands for it. */
export const longTerms = (text: string): string[] =>
  wordsOf(text)
    .filter((word) => word.length * 3 >= MAX_TERM_LENGTH && Buffer.byteLength(word) >= MAX_TERM_LENGTH)
    .map((word) => `${[...word.slice(0, 18)].slice(0, 9).join('')}…`)

const FILLERS = new Set(
  searchTerms('i we my our a an the of for to in on at by as and with from is are if all that this it'),
)

/** A query's terms, without the words that only hold a sentence together. */
export function queryTerms(query: string): string[] {
  const terms = [...new Set(searchTerms(query))]
  const telling = terms.filter((term) => !FILLERS.has(term))
  return telling.length ? telling : terms
}
