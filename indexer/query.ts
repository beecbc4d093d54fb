import { purposesOf } from '../commands/purposes.js'
import type { Observation } from '../toolcall/observation.js'
import { commandOf, fileOf } from '../toolcall/parameters.js'
import { flagsOf, longTerms, queryTerms, searchTerms, symbolTerms } from './words.js'

const MAX_TERMS = 64
/** "How do I", "what command did we use to": words of the question that no call holds. */
const QUESTION =
  /^(?:(?:how|what|which|why|where|when)\b(?:\s+(?:commands?|do|does|did|can|should|is|are|was|were|i|we|you|to|use|used)\b)*)\s+(?=\S)/i
const ASKS_FOR_A_WAY = /^(?:how|(?:what|which) command)\b/i
const ASKS_ABOUT_TROUBLE = /^why\b|\b(?:fail(?:s|ed|ing|ure)?|broken?|crash(?:es|ed)?|went wrong)\b/i
/** `$?`, `2>&1` and `a=b` mean their punctuation. "(again)", "#12" and "and/or" are prose. */
const CODE = /[$|<>*=\\^~{}[\]]|&&|\(\)/
/** So is any punctuation that stands alone, such as `./...`, but for a dash, "&" or "+" between words. */
const BARE = /^[^\p{L}\p{N}]+$/u
const JOINS_WORDS = /^[-&+/:]$|[^!-~]/

/** What is left of a score when the call is not of the kind that was asked for. */
const OTHER_KIND = 0.7
/** The same for a command that is known to be for something else, as `git show` is for "how do I commit". */
const OTHER_PURPOSE = 0.85

/** A search's text, understood. */
export interface Query {
  text: string
  /** The text without its question words. */
  subject: string
  terms: string[]
  /** Such as `--force`. A match must have them all. */
  flags: string[]
  /** Such as `2>&1`, in lower case. A match must have them all. */
  code: string[]
  /** The terms to look up in the `detail` column, to find calls with every word and piece of code. */
  needed: string[]
  wants?: 'a-way' | 'trouble'
}

export function readQuery(text: string): Query {
  const isQuestion = QUESTION.test(text)
  const subject = text.replace(QUESTION, '').replace(/(?<=\w)\?$/, '')
  const wants = ASKS_ABOUT_TROUBLE.test(text) ? 'trouble' : ASKS_FOR_A_WAY.test(text) ? 'a-way' : undefined
  const terms = queryTerms(subject).slice(0, MAX_TERMS)
  const long = longTerms(subject)
  // A hash that is searched for by itself is meant letter for letter.
  const isOneLong = long.length > 0 && !/\s/.test(subject)
  const code = subject
    .toLowerCase()
    .split(/\s+/, MAX_TERMS)
    .filter(
      (piece) => isOneLong || CODE.test(piece) || (BARE.test(piece) && !(terms.length && JOINS_WORDS.test(piece))),
    )
  const needed = [...terms, ...long, ...symbolTerms(code.join(' '))]
  return { text, subject, terms, flags: flagsOf(text), code, needed, wants: isQuestion ? wants : undefined }
}

/** Whether the purposes of a command are known, and none is what a question asks about. */
function servesElse(call: Observation, terms: string[], wants: Query['wants']): boolean {
  const purposes = purposesOf(call).map(searchTerms)
  const asked = (purpose: string[]) => purpose.filter((term) => terms.includes(term)).length
  // "Show commit" shares its noun with "how do I commit", and "commit changes" its verb.
  const fits = (purpose: string[]) => terms.includes(purpose[0] ?? '') || asked(purpose) > (wants === 'a-way' ? 1 : 0)
  return purposes.length > 0 && !purposes.some(fits)
}

/** From 0 to 1. "How do I run the tests" wants a command that worked, and "why did the push fail" one that did not. */
export function fitOf({ wants, terms }: Query, call: Observation): number {
  const command = commandOf(call)
  const [worked, isCommand] = [call.outcome === 'SUCCESS', command !== undefined]
  const isWanted = wants === 'a-way' ? worked && isCommand : wants !== 'trouble' || !worked
  // A subagent's prompt or a todo talks about running the tests, and so outscores the call that runs them.
  const isProse = worked && !isCommand && fileOf(call) === undefined
  const isForElse = wants && servesElse(call, terms, wants)
  return (isWanted ? 1 : OTHER_KIND) * (isProse ? OTHER_KIND : 1) * (isForElse ? OTHER_PURPOSE : 1)
}
