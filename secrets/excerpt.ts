import { createHash } from 'node:crypto'
import { redact } from './redact.js'
import { type Redactor, SEARCHED_END } from './redactor.js'

/** Room for the mark of a cut. */
const MARK = 16
const HEREDOC_EXCERPT = 200
const MIN_LONG_PART = 400

const startOf = (text: string, length: number) => text.slice(0, Math.max(0, length)).replace(/[\uD800-\uDBFF]$/, '')
const endOf = (text: string, length: number) => text.slice(text.length - length).replace(/^[\uDC00-\uDFFF]/, '')

/** A cut can make harmless text look like a secret, and masking that can pass the limit again. */
function withinLimit(clean: string, limit: number, cut: (room: number) => string): string {
  let fitted = clean
  for (let room = limit - MARK; fitted.length > limit; room -= MARK) fitted = redact(cut(Math.max(0, room)))
  return fitted
}

/** Tells long texts apart. It covers no secret that was found, so none can be guessed from it. */
const fingerprint = (text: string, clean: string): string =>
  createHash('sha1')
    .update(clean)
    .update(text.length > 2 * SEARCHED_END ? text.slice(SEARCHED_END / 2, -SEARCHED_END / 2) : '')
    .digest('hex')
    .slice(0, 10)

/** The start of a text, without secrets. Equal texts give equal excerpts, and different ones different. */
export function excerpt(text: string, limit: number, redactor: Redactor): string {
  const clean = redactor.clean(text)
  return withinLimit(clean, limit, (room) => `${startOf(clean, room)}\n… #${fingerprint(text, clean)}`)
}

export const keepStart = (clean: string, limit: number): string =>
  withinLimit(clean, limit, (room) => `${startOf(clean, room)}\n…`)

export const keepEnds = (clean: string, limit: number): string =>
  withinLimit(clean, limit, (room) => `${startOf(clean, room / 2)}\n…\n${endOf(clean, room / 2)}`)

const HEREDOC = /(<<-? *\\?["']?([A-Za-z_]\w{0,40})["']?[^\n]{0,400}\n)([\s\S]*?)(\n\t*\2(?=\n|$)|$)/g
const QUOTED = /\\.|'[^']*'|"(?:\\[\s\S]|[^"\\])*"/g

/** The first lines only: half a line is more likely to leave a quote or a substitution open. */
function shortenHeredoc(whole: string, opening: string, _word: string, body: string, closing: string): string {
  if (body.length < MIN_LONG_PART) return whole
  return `${opening}${body.slice(0, body.lastIndexOf('\n', HEREDOC_EXCERPT) + 1)}…${closing}`
}

function shortenQuoted(word: string): string {
  if (word.length < MIN_LONG_PART || word.includes('<<')) return word
  return `${startOf(word, HEREDOC_EXCERPT).replace(/(\\*(\$[({]|`)[\s\S]*|\\+)$/, '')}…${word[0]}`
}

/** A command within a limit. Heredocs give way first and then long strings, so that the programs it runs are kept. */
export function commandExcerpt(command: string, limit: number, redactor: Redactor): string {
  const clean = redactor.clean(command)
  if (clean.length <= limit) return clean
  let short = clean.replace(HEREDOC, shortenHeredoc)
  if (short.length > limit - MARK) short = short.replace(QUOTED, shortenQuoted)
  const mark = `\n#${fingerprint(command, clean)}`
  return withinLimit(clean, limit, (room) => keepEnds(short, Math.max(room, MARK)) + mark)
}
