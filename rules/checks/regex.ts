import { RE2JS } from 're2js'
import { orElse } from '../../platform/or-else.js'
import { cached } from '../../toolcall/cache.js'

/** Time grows with the size of the compiled pattern, and `(a{30}){30}` has 900 steps. */
export const MAX_PROGRAM_SIZE = 1000
/** A long text is searched in pieces, with a look at the clock between them. */
const PIECE = 16_000
const OVERLAP = 1000

/** RE2 never backtracks, so `(a+)+$` takes linear time. Throws on a pattern that it cannot read. */
export const regexOf = cached(1000, (pattern) =>
  RE2JS.compile(RE2JS.translateRegExp(pattern), RE2JS.MULTILINE | RE2JS.LOOKBEHINDS),
)

export const isRegex = cached(1000, (pattern) => {
  return orElse(false, () => regexOf(pattern).programSize() <= MAX_PROGRAM_SIZE)
})

/** Whether a pattern occurs in a text. Throws once `deadline` has passed, and the gate then asks. */
export function occursIn(pattern: string, text: string, deadline: number): boolean {
  const regex = regexOf(pattern)
  for (let start = 0; ; ) {
    if (Date.now() > deadline) throw new Error('its text is too long to search in time')
    // Pieces start and end with a line where there is one, so that `^` and `$` keep their meaning.
    const lineEnd = start + text.slice(start, start + PIECE).lastIndexOf('\n')
    const isLast = start + PIECE >= text.length
    const end = isLast || lineEnd < start + PIECE / 2 ? start + PIECE : lineEnd
    if (regex.test(text.slice(start, end))) return true
    if (isLast) return false
    start = end - OVERLAP + text.slice(end - OVERLAP, end).indexOf('\n') + 1
  }
}
