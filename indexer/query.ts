import type { Observation } from '../toolcall/observation.js'
import { commandOf, fileOf } from '../toolcall/parameters.js'
import { flagsOf, queryTerms } from './words.js'

const MAX_TERMS = 64
/** "How do I", "what command did we use to": words of the question that no call holds. */
const QUESTION =
  /^(?:(?:how|what|which|why|where|when)\b(?:\s+(?:commands?|do|does|did|can|should|is|are|was|were|i|we|you|to|use|used)\b)*)\s+(?=\S)/i
const ASKS_FOR_A_WAY = /^(?:how|(?:what|which) command)\b/i
const ASKS_ABOUT_TROUBLE = /^why\b|\b(?:fail(?:s|ed|ing|ure)?|broken?|crash(?:es|ed)?|went wrong)\b/i

/** What is left of a score when the call is not of the kind that was asked for. */
const OTHER_KIND = 0.75

/** A search's text, understood. */
export interface Query {
  text: string
  /** The text without its question words. */
  subject: string
  terms: string[]
  /** Only a call that has these is a match. */
  flags: string[]
  wants?: 'a-way' | 'trouble'
}

export function readQuery(text: string): Query {
  const subject = text.replace(QUESTION, '').replace(/(?<=\w)\?$/, '')
  const isQuestion = QUESTION.test(text)
  const wants = ASKS_ABOUT_TROUBLE.test(text) ? 'trouble' : ASKS_FOR_A_WAY.test(text) ? 'a-way' : undefined
  const terms = queryTerms(subject).slice(0, MAX_TERMS)
  return { text, subject, terms, flags: flagsOf(text), wants: isQuestion ? wants : undefined }
}

/** From 0 to 1. "How do I run the tests" wants a command that worked, and "why did the push fail" one that did not. */
export function fitOf({ wants }: Query, call: Observation): number {
  const [worked, isCommand] = [call.outcome === 'SUCCESS', commandOf(call) !== undefined]
  const isWanted = wants === 'a-way' ? worked && isCommand : wants !== 'trouble' || !worked
  // A subagent's prompt or a todo talks about running the tests, and so outscores the call that runs them.
  const isProse = worked && !isCommand && fileOf(call) === undefined
  return (isWanted ? 1 : OTHER_KIND) * (isProse ? OTHER_KIND : 1)
}
