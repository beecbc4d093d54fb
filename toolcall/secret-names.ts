import { cached } from './cache.js'

/**
 * What a name says of its value.
 * - `password`: a person may have chosen it, so even a plain word is secret.
 * - `token`: a machine issued it.
 * - `likely`: it often holds a secret, as `STRIPE_KEY` does, so a value that is no word is one.
 * - `maybe`: the name has harmless uses too, such as `key`, so only a random value is secret.
 */
export type Secrecy = 'password' | 'token' | 'likely' | 'maybe'

/** Every name that speaks of a secret holds one of these. */
export const NAME_HINT = /pass|pw|secret|token|key|cred|auth|cookie|bearer|sig|sess(?:ion)?id|jwt|_pat(?!h|t)|salt|dsn/i

const PASSWORD = /(passw(or)?ds?|passphrase|passcode)$|^(ssh|db|require|store|key)pass$|^(secrets?|masterauth)$/
const SHORT_PASSWORD = /^(pass|pwd|pw)$/
const TALLY = /^(summary|stats|results?|totals?|counts?)$/
const TOKEN = /(token|secret|(api|access|secret|private|auth)key)$|^(authorization|credentials?|creds|cookies?|bearer)$/
const MAYBE = /^(keys?|tokens|auth|sig|signature|j?sessionid|phpsessid|jwt|pat|salt|dsn)$/
const SECRET_KEY =
  /^(api|access|secret|private|priv|auth|signing|encryption|master|license|account|app|admin|service|client|subscription|deploy|role|ssh|session|shared|hmac|aes)$/
const HARMLESS_BEFORE =
  /^(no|skip|ask|with|show|use|has|is|max|min|num|total|page|next|public|pub|cache|primary|foreign|sort|idempotency|cancellation|first|second|unexpected)$/
const HARMLESS_AFTER =
  /^(files?|path|dir|url|uri|endpoint|names?|ids?|arn|ref|type|kind|count|len|length|limit|size|usage|budget|stdin|env|var|field|header|prefix|ttl|expiry|expires|policy|mode|method|address|fingerprint|error|test|version|algorithm|alg|provider|region|host|domain|user|username)$/
const QUALIFIER = /^(\d*|v\d|key|base|value|string|str|b64|base64|data|prod|production|staging|dev|live|old|new)$/

const wordsOf = (name: string): string[] =>
  name
    .replace(/([a-z])([A-Z\d])|([A-Z])(\d)/g, '$1$3 $2$4')
    .toLowerCase()
    .match(/[a-z\d]+/g) ?? []

function secrecyOfWord(word: string, before: string | undefined): Secrecy | undefined {
  if (before && HARMLESS_BEFORE.test(before)) return undefined
  if (PASSWORD.test(word)) return 'password'
  if (word === 'pass' && TALLY.test(before ?? '')) return undefined
  // `DB_PASS=abc` is a password. A bare `pass: 12` or `PWD=/app` needs a value that looks like a token.
  if (SHORT_PASSWORD.test(word)) return before ? 'password' : 'token'
  if (TOKEN.test(word) || (word === 'key' && SECRET_KEY.test(before ?? ''))) return 'token'
  return MAYBE.test(word) ? 'maybe' : undefined
}

/** The same few names come again and again. */
const knownName = cached(500, (name) => ({ secrecy: readName(name) }))

/** Reads a variable, key, header or flag from its last word: `DB_PASSWORD` holds a secret, `PASSWORD_FILE` none. */
export function secrecyOf(name: string): Secrecy | undefined {
  return NAME_HINT.test(name) ? knownName(name).secrecy : undefined
}

function readName(name: string): Secrecy | undefined {
  if (name === '_auth') return 'token'
  const words = wordsOf(name)
  let direct = true
  for (let word = words.pop(); word !== undefined; word = words.pop()) {
    const secrecy = secrecyOfWord(word, words.at(-1))
    if (secrecy && secrecy !== 'maybe' && direct) return secrecy
    if (secrecy) return name === 'auth' || name === name.toUpperCase() ? 'likely' : 'maybe'
    if (HARMLESS_AFTER.test(word)) return undefined
    direct &&= QUALIFIER.test(word)
  }
  return undefined
}

/** Whether a name alone shows that its value is secret, with no value to look at. */
export const namesSecret = (name: string): boolean => /^(password|token)$/.test(secrecyOf(name) ?? '') && name !== 'PWD'
