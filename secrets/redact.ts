import { assignedSecrets } from './assignments.js'
import { loginSecrets } from './logins.js'
import { longWords } from './long-words.js'
import { optionSecrets } from './options.js'
import { ANY_PLACE, KEY_PATTERNS, PLACE_PATTERNS, tokenPatternsFor } from './patterns.js'
import { MIN_NOISE, randomWords } from './random-words.js'
import { seenSecrets } from './seen.js'
import { tableSecrets } from './tables.js'
import { isStandIn, looksRandom, type Span } from './values.js'
import { verbSecrets } from './verbs.js'

/** One plain word to a shell, where square brackets would make a glob and angle brackets a redirect. */
export const REDACTED = '«REDACTED»'

export interface Secret extends Span {
  kind: string
  /** Known by its own form, and not a specimen from a manual. */
  certain: boolean
}

const SPECIMEN = /example|placeholder|your[_-]|x{8}/i
/** An AWS secret key has no prefix: only its length and its randomness give it away. */
const AWS_SECRET = /(?<![\w+/.-])[A-Za-z0-9+/]{40}(?![\w+/=-])/g
function holdsAwsSecret(word: string): boolean {
  const key = word.length >= 40 && /^(?:[\w.-]*=)?([A-Za-z0-9+/]{40})\.?$/.exec(word)?.[1]
  return !!key && /[g-z]/.test(key) && /[G-Z]/.test(key) && looksRandom(key)
}

/** In `ghp_…AKIA…`, the second token starts a word, and so is found, only once the first is removed. */
const MAX_PASSES = 8

export const byStart = (a: Span, b: Span): number => a.start - b.start

/** Every secret that its form, name or place marks as one, in order of position. Two may overlap. */
export function findSecrets(text: string): Secret[] {
  const found: Secret[] = []
  const words = longWords(text)
  const patterns = [
    tokenPatternsFor(words),
    text.includes('PRIVATE KEY') ? KEY_PATTERNS : [],
    ANY_PLACE.test(text) ? PLACE_PATTERNS : [],
  ]
  for (const group of patterns) {
    for (const { kind, certain, pattern } of group) {
      pattern.lastIndex = 0
      for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
        const [start, end] = match.indices?.groups?.secret ?? [match.index, pattern.lastIndex]
        const value = text.slice(start, end)
        if (certain || !isStandIn(value)) found.push({ kind, certain: certain && !SPECIMEN.test(value), start, end })
      }
    }
  }
  const add = (kind: string, { start, end }: Span) => found.push({ kind, certain: false, start, end })
  for (const { index, 0: key } of words.some(holdsAwsSecret) ? text.matchAll(AWS_SECRET) : []) {
    if (holdsAwsSecret(key)) add('aws-secret', { start: index, end: index + key.length })
  }
  for (const span of assignedSecrets(text)) add('named-value', span)
  for (const span of optionSecrets(text)) add('option-value', span)
  for (const span of verbSecrets(text)) add('marked-value', span)
  for (const span of loginSecrets(text)) add('login-password', span)
  for (const span of tableSecrets(text)) add('table-value', span)
  return found.sort(byStart)
}

/** A range of a text with its secrets replaced, those that reach across its ends included. */
export function mask(text: string, secrets: Span[], from = 0, to = text.length): string {
  let clean = ''
  let position = from
  let masked = false
  for (const { start, end } of secrets) {
    if (end <= position || start >= to) continue
    if (start > position || !masked) clean += text.slice(position, start) + REDACTED
    position = end
    masked = true
  }
  return clean + text.slice(position, to)
}

/** The text without its secrets, and without words that have `minNoise` random characters. Idempotent. */
export function redact(text: string, minNoise = MIN_NOISE): string {
  let clean = text
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const before = clean
    clean = mask(
      before,
      [...findSecrets(before), ...seenSecrets(before), ...randomWords(before, minNoise)].sort(byStart),
    )
    if (clean === before) break
  }
  return clean
}
