import { stripVTControlCharacters } from 'node:util'
import { MIN_NOISE, randomWords } from './random-words.js'
import { byStart, findSecrets, mask, REDACTED, redact } from './redact.js'
import { seenSecrets } from './seen.js'
import { looksMadeUp, type Span } from './values.js'

/** Of a longer text only the ends can be kept, so only they are searched. */
export const SEARCHED_END = 16_384
/** The inner part of each end is searched but not kept. It is longer than any private key. */
const MARGIN = 8192
const MAX_KNOWN = 256
const MAX_PARTS = 16
/** `postgres` or `test` may be a password, but it is a word wherever else it stands. */
const COMMON_WORD = /^(?:.{0,5}|[a-z]{0,8})$/

/** Redacts the texts of one call. A secret that it has met in one is removed from the rest, even where it stands bare. */
export interface Redactor {
  known: Set<string>
  learn(secret: string): void
  /** In constant time: the middle of a very long text is left out. */
  clean(text: string): string
}

export function createRedactor(): Redactor {
  const known = new Set<string>()

  function learn(secret: string): void {
    if (known.size >= MAX_KNOWN || COMMON_WORD.test(secret) || secret.includes(REDACTED)) return
    known.add(secret)
    // A cookie or a login may come back in part.
    for (const part of secret.split(/[\s=;@]/, MAX_PARTS)) if (looksMadeUp(part)) known.add(part)
    known.add(secret.replace(/\\(.)/g, '$1'))
    known.add(secret.replace(/%([2-7][\dA-F])/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16))))
  }

  function cleanPart(coloured: string, skipStart: number, skipEnd: number): string {
    const text = coloured.includes('\x1b') ? stripVTControlCharacters(coloured) : coloured
    const secrets: Span[] = findSecrets(text)
    for (const { start, end } of secrets) learn(text.slice(start, end))
    secrets.push(...seenSecrets(text), ...randomWords(text, MIN_NOISE))
    for (const secret of known) {
      for (let start = text.indexOf(secret); start >= 0; start = text.indexOf(secret, start + secret.length)) {
        secrets.push({ start, end: start + secret.length })
      }
    }
    const end = Math.max(0, text.length - skipEnd)
    if (!secrets.length) return text.slice(skipStart, end)
    secrets.sort(byStart)
    return redact(mask(text, secrets, skipStart, end))
  }

  const clean = (text: string): string =>
    text.length <= 2 * SEARCHED_END
      ? cleanPart(text, 0, 0)
      : `${cleanPart(text.slice(0, SEARCHED_END), 0, MARGIN)}\n…\n${cleanPart(text.slice(-SEARCHED_END), MARGIN, 0)}`

  return { known, learn, clean }
}
