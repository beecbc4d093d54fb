import { escapeRegExp } from '../toolcall/text.js'

const BEFORE = 60
const LENGTH = 240
/** So that "failing" finds "failed", as the search does. */
const ENDING = /(?<=\p{L}{4})(?:ing|ed|es|s)$/u

/** Text in pieces, of which every second one is what was searched for. */
export type Excerpt = string[]

/** The line of a text that holds most of a query. Nothing if it holds no more than `shown`, which is in sight. */
export function excerptOf(text: string, query: string, shown: string): Excerpt | undefined {
  const phrase = query.trim().toLowerCase()
  const words = phrase.split(/\s+/).filter((word) => word.length > 2 || /\W/.test(word))
  const pieces = [...new Set([phrase, ...words.map((word) => word.replace(ENDING, ''))])].filter(Boolean)
  const scoreOf = (part: string) =>
    pieces.reduce((score, piece) => score + (part.toLowerCase().includes(piece) ? piece.length : 0), 0)

  let best = { line: '', score: 0 }
  for (const line of text.split('\n')) {
    const score = scoreOf(line)
    if (score > best.score) best = { line: line.trim(), score }
  }
  if (scoreOf(`${shown}\n${best.line}`) <= scoreOf(shown)) return undefined

  const wanted = new RegExp(`(${pieces.map(escapeRegExp).join('|')})`, 'i')
  const whole = best.line.toLowerCase().indexOf(phrase)
  const start = Math.max(0, (whole < 0 ? best.line.search(wanted) : whole) - BEFORE)
  const end = start + LENGTH
  return `${start ? '…' : ''}${best.line.slice(start, end)}${end < best.line.length ? '…' : ''}`.split(wanted)
}
