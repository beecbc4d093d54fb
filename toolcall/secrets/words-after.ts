import { matchAt, type Value, valueAt } from './values.js'

const MAX_WORDS = 10
const GAP = /(?:[ \t]|\\\r?\n){1,80}/y
const COMMAND_END = /\d?[<>]|[#;&|)]/y
const WORD = /(?:"(?:\\.|[^"\\\n]){0,4096}"|'[^'\n]{0,4096}'|[^\s"'`;&|<>()]{1,4096}){1,16}/y

/** The next few words of a command. It may stand in any text, such as a log or a script, so no shell parser is used. */
export function wordsAfter(text: string, position: number): Value[] {
  const words: Value[] = []
  for (let end = position; words.length < MAX_WORDS; ) {
    const gap = matchAt(GAP, text, end)?.[0]
    const start = end + (gap?.length ?? 0)
    const written = gap && !matchAt(COMMAND_END, text, start) && matchAt(WORD, text, start)?.[0]
    if (!written) break
    end = start + written.length
    const inQuotes = /^\\*["']/.test(written) ? valueAt(text, start, true) : undefined
    words.push(inQuotes ?? { start, end, text: written, quoted: false })
  }
  return words
}
