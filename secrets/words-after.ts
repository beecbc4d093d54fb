import { matchAt } from '../toolcall/text.js'
import { type Value, valueAt } from './values.js'

const MAX_WORDS = 10
const GAP = /(?:[ \t]|\\\r?\n){1,80}/y
const COMMAND_END = /\d?[<>]|[#;&|)]/y
const WORD = /(?:"(?:\\.|[^"\\\n]){0,4096}"|'[^'\n]{0,4096}'|[^\s"'`;&|<>()]{1,4096}){1,16}/y

/** The word that follows a position, and where it ends as written. */
function nextWord(text: string, position: number): { word: Value; end: number } | undefined {
  const gap = matchAt(GAP, text, position)?.[0]
  const start = position + (gap?.length ?? 0)
  const written = gap && !matchAt(COMMAND_END, text, start) && matchAt(WORD, text, start)?.[0]
  if (!written) return undefined
  const end = start + written.length
  const inQuotes = /^\\*["']/.test(written) ? valueAt(text, start, true) : undefined
  return { word: inQuotes ?? { start, end, text: written, quoted: false }, end }
}

/**
 * Reads the next few words of a command. It may stand in any text, such as a log or a script, so no shell parser is
 * used. Asked about rising positions, it reads each word once.
 */
export function wordReader(text: string): (position: number) => Value[] {
  let words: Value[] = []
  let ends: number[] = []
  return (position) => {
    const passed = ends.indexOf(position) + 1 || ends.length
    words = words.slice(passed)
    ends = ends.slice(passed)
    while (words.length < MAX_WORDS) {
      const next = nextWord(text, ends.at(-1) ?? position)
      if (!next) break
      words.push(next.word)
      ends.push(next.end)
    }
    return words
  }
}
