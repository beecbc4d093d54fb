import { proseIn } from '../../rules/index.js'

/** A report puts its claims first or last. */
const MAX_END_LENGTH = 10_000
const MAX_SENTENCE_LENGTH = 600

/** A line that goes on in lower case only wraps. "lint: clean" and "Tests pass" are lines of a report. */
const WRAP = /(?<=[\w,`*]) *\n *(?=[a-z])(?!\S+(?: \S+)?:\s)/g
const UNTICKED = /^\[ \]/

/** The sentences that a message says in its own voice, without Markdown's emphasis or list marks. */
export function sentencesOf(message: string): string[] {
  const isLong = message.length > 2 * MAX_END_LENGTH
  const ends = isLong ? [message.slice(0, MAX_END_LENGTH), message.slice(-MAX_END_LENGTH)] : [message]
  return ends
    .flatMap(proseIn)
    .flatMap(({ source }) => (UNTICKED.test(source) ? [] : source.replace(WRAP, ' ').split('\n')))
    .map((line) => line.replace(/\*+|__/g, '').replace(/^[\s#|•+-]*(?:\d+[.)] |\[x\] )?/i, ''))
    .flatMap((line) => line.replaceAll('’', "'").split(/(?<=[.!?]) +/))
    .map((sentence) => sentence.trim())
    .filter((sentence) => sentence && sentence.length <= MAX_SENTENCE_LENGTH)
}
