// A message is read by lines. To a Markdown parser, "No type errors⏎all tests pass" is one sentence, a line after a
// quotation is quoted too, and an indented report is code.

/** A report puts its claims first or last. */
const MAX_END_LENGTH = 10_000
const MAX_SENTENCE_LENGTH = 600

/** Quoted lines and boxes that are not ticked, also in a list. */
const NOT_SAID = /^[ \t]*(?:(?:[-*+]|\d+[.)]) +)*(?:>|\[ \])/

/** Indented tildes underline a compiler's error, and "```a``` b" is inline code. */
const OPENS_FENCE = /^\s*(?:(?:[-*+]|\d+[.)]) +)*(`{3,})[^`]*$|^ {0,3}(~{3,})/

/** A line that goes on in lower case may only wrap. "lint: clean" is a line of a report. */
const MAY_GO_ON = /^ *[a-z](?!\S*(?: \S+)?:\s)/
const STARTS_WITH_VERB = /^ *(?:pass(?:e[sd])?|succeed(?:s|ed)?|are|is)\b/
/** The end of a full line, a word that ends no sentence, or a clause that has only begun. */
const UNFINISHED =
  /.{59}[\w,`*]$|\b(?:not|the|all|are|is|and)$|\b(?:that|whether|if|until|once|unless|sure)(?: \w+){0,2}$/

function withoutCode(lines: string[]): string[] {
  let fence = ''
  return lines.map((line) => {
    if (fence) {
      if (line.trim().startsWith(fence) && /^\s*[`~]+\s*$/.test(line)) fence = ''
      return ''
    }
    fence = OPENS_FENCE.exec(line)?.slice(1).join('') ?? ''
    return fence ? '' : line
  })
}

function wraps(line: string, next: string): boolean {
  if (!MAY_GO_ON.test(next) || /^\s*[>#]/.test(line)) return false
  const isUnderBox = NOT_SAID.test(line) && next.startsWith(' ')
  return isUnderBox || STARTS_WITH_VERB.test(next) || UNFINISHED.test(line.trimEnd().slice(-60))
}

const ownLines = (message: string): string[] =>
  withoutCode(message.split(/\r?\n/))
    .map((line, at, lines) => (wraps(lines[at - 1] ?? '', line) ? ` ${line.trim()}` : `\n${line.trimEnd()}`))
    .join('')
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
