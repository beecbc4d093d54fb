/** A report puts its claims first or last. */
const MAX_END_LENGTH = 10_000
const MAX_SENTENCE_LENGTH = 600

/** Code blocks, quoted lines and boxes that are not ticked. */
const NOT_SAID = /^[ \t]*(?:>|[-*] \[ \])/

/**
 * A line break inside a sentence: after a full line, or after a word that ends none. A message is read by lines and not as
 * Markdown, to which "No type errors⏎all tests pass" is one sentence, and a line after a quotation is quoted too.
 */
const WRAP =
  /(?<=[^\n]{59}[\w,]|\b(?:that|whether|if|not|the|all|are|is|and|until)) ?\r?\n *(?=[a-z])(?!\S+(?: \S+)?:\s)/g

function ownLines(message: string): string[] {
  let inCode = false
  return message
    .replace(WRAP, ' ')
    .split(/\r?\n/)
    .filter((line) => {
      const isFence = /^\s*(?:```|~~~)/.test(line)
      if (isFence) inCode = !inCode
      return !isFence && !inCode && !NOT_SAID.test(line)
    })
}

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
