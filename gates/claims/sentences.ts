import { withoutCode } from '../../rules/index.js'

/** A report puts its claims first or last. */
const MAX_END_LENGTH = 10_000
const MAX_SENTENCE_LENGTH = 600

/** Quoted lines and boxes that are not ticked, also in a list. */
const NOT_SAID = /^[ \t]*(?:(?:[-*+]|\d+[.)]) +)*(?:>|\[ \])/

/** A line break before a lower-case word. "lint: clean" is a line of a report. */
const BREAK = / ?\n( *)(?=[a-z])(?!\S+(?: \S+)?:\s)/g
const UNFINISHED = /(?:[^\n]{59}[\w,`*]|\b(?:that|whether|if|not|the|all|are|is|and|until))$/
const OPEN_ITEM = /^ *(?:[-*+]|\d+[.)]) .*[\w,:`*]$/
const RUNS_TO_FULL_STOP = /^[^\n]*[.!?](?:\s|$)/

/**
 * Joins the lines of a wrapped sentence. Prose is not read as Markdown, to which "No type errors⏎all tests pass" is one
 * sentence, and a line after a quotation is quoted too.
 */
const unwrapped = (text: string): string =>
  text.replace(BREAK, (found, indent: string, at: number) => {
    const [before, after] = [text.slice(text.lastIndexOf('\n', at - 1) + 1, at), text.slice(at + found.length)]
    const goesOn = (indent && OPEN_ITEM.test(before)) || (/[\w,`*]$/.test(before) && RUNS_TO_FULL_STOP.test(after))
    return goesOn || UNFINISHED.test(before.slice(-60)) ? ' ' : found
  })

const ownLines = (message: string): string[] =>
  unwrapped(withoutCode(message))
    .split('\n')
    .filter((line) => !NOT_SAID.test(line))

/** The sentences that a message says in its own voice, without Markdown's emphasis or list marks. */
export function sentencesOf(message: string): string[] {
  const isLong = message.length > 2 * MAX_END_LENGTH
  const ends = isLong ? [message.slice(0, MAX_END_LENGTH), message.slice(-MAX_END_LENGTH)] : [message]
  return ends
    .flatMap(ownLines)
    .map((line) => line.replace(/\*+|__/g, '').replace(/^[\s#|•+-]*(?:\d+[.)] |\[x\] )?/i, ''))
    .flatMap((line) => line.replaceAll('’', "'").split(/(?<=[.!?]) +/))
    .map((sentence) => sentence.trim())
    .filter((sentence) => sentence && sentence.length <= MAX_SENTENCE_LENGTH)
}
