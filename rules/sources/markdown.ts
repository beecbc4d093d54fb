import { withoutMarkdown } from '../wording/clauses.js'

/** A heading or lead-in under which each item is a prohibition, such as "## Never" or "Do NOT:". */
const FORBIDS =
  /^(?:you (?:must|should) )?(?:never|do not|don'?t|don'?ts|must not|(?:things|what) (?:not to do|to avoid))(?: do(?: this)?)?:?$/i
const ITEM = /^\s*(?:[-*+]|\d+[.)])\s/
const NOT_PROSE = /^[ \t]*(```|~~~)[\s\S]*?(?:^[ \t]*\1|$(?![\s\S]))|<!--(?:(?!<!--)[\s\S])*?-->|^[ \t]*\|.*$/gm
const MAX_LENGTH = 400

/** The list items and paragraphs of a file such as CLAUDE.md, each as one line of plain text. */
export function statementsIn(markdown: string): string[] {
  const blocks = markdown
    .replace(/\r\n?/g, '\n')
    .replace(/\p{Zs}/gu, ' ')
    .replace(NOT_PROSE, '')
    .normalize()
    // A line that starts in lower case, or is indented and no item, goes on with the one before.
    .split(/\n(?![a-z]|[ \t]+(?![-*+]\s|\d+[.)]\s)\S)|\n(?<=[.!:]\n|^#.*\n)|\n\n/m)
  let isForbidden = false
  return blocks
    .flatMap((block) => {
      const text = withoutMarkdown(block).replace(/’/g, "'").replace(/\s+/g, ' ')
      if (!text) return []
      if (!ITEM.test(block)) isForbidden = FORBIDS.test(text)
      else if (isForbidden && !/^(never|do not|don't|no)\b/i.test(text))
        return `Never ${text.replace(/^[A-Z](?=[a-z])/, (letter) => letter.toLowerCase())}`
      return FORBIDS.test(text) ? [] : text.length > MAX_LENGTH ? text.split(/(?<=[.!]) (?=[A-Z])/) : text
    })
    .filter(({ length }) => length <= MAX_LENGTH)
}
