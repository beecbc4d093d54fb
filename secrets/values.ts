import type { Secrecy } from '../toolcall/secret-names.js'
import { matchAt } from '../toolcall/text.js'

export interface Span {
  start: number
  end: number
}

export interface Value extends Span {
  text: string
  quoted: boolean
}

const OPENING_QUOTE = /[$bru]?('''|"""|&quot;|\\*["'`])(?![\s]|[),;|+][\s"']|[),;]$)/.source
/** A backslash escapes, or failing that is plain. One pattern for both would try every mix of the two. */
const QUOTED = new RegExp(String.raw`${OPENING_QUOTE}((?:\\.|[^\n\\]){0,4096}?)\1`, 'y')
const QUOTED_RAW = new RegExp(String.raw`${OPENING_QUOTE}([^\n]{0,4096}?)\1`, 'y')
const UNCLOSED = /(\\*["'])(?![),;|&>])([^\s"'`\\]+)(?=\s|$)/y
const BARE = /(?:[^\s"'`\\]|\\[^\snrt"'\\]){1,4096}/y
const SHELL_OPERATOR = /(?<!\\)[;&|<>()]/
const FOLLOWING_SYNTAX = /&&|\|\||<\/|%26|[&;,][\w.-]{1,40}[=:]|(?<![,;:.)\]}>|&])[,;:.)\]}>|&]+$/

/** The literal that starts at a position, without its quotes. In a shell word, an operator ends it. */
export function valueAt(text: string, position: number, shellWord: boolean): Value | undefined {
  const inQuotes =
    matchAt(QUOTED, text, position) ?? matchAt(QUOTED_RAW, text, position) ?? matchAt(UNCLOSED, text, position)
  if (inQuotes) {
    const [whole, quote = '', inner = ''] = inQuotes
    const start = position + whole.indexOf(quote) + quote.length
    // Backticks around words hold a command.
    return quote === '`' && inner.includes(' ')
      ? undefined
      : { start, end: start + inner.length, text: inner, quoted: true }
  }
  const word = matchAt(BARE, text, position)?.[0] ?? ''
  const ends = [word.search(FOLLOWING_SYNTAX), shellWord ? word.search(SHELL_OPERATOR) : -1, word.length]
  const length = Math.min(...ends.filter((index) => index >= 0))
  return length ? { start: position, end: position + length, text: word.slice(0, length), quoted: false } : undefined
}

/** In `login 2>&1` no value was given. */
export const startsRedirect = (text: string, position: number): boolean => !!matchAt(/\d>/y, text, position)

const REFERENCE =
  /^(\\?\$([A-Z_\d]+|[a-z_]+\d?|[A-Za-z_]+|env:\w+)?([/:].*)?|%\w+%|%[sdvqw]|<[^<>]*>?|\{[\w.]*\}?|\[[A-Za-z_ ]*\]?)$|\$[({]|[#{]\{|^(process\.env|os\.environ|import\.meta|env\.|secrets\.|op:\/\/)/
const PLACEHOLDER = /^\W*$|^x[x-]*$|^\d{4}-\d\d-\d\dT|^\W?redacted\W?$|^your[_ -]/i
const KEYWORD =
  /^(true|false|null|nil|none|undefined|yes|no|on|off|string|str|text|number|int|bool|boolean|bytes|any|unknown|void|object|required|optional|include|omit|same-origin|inherit|read|write|await|new|function|async|missing|invalid|expired|present|empty|set|unset|not|is|are|was|and|or|to|for|in|the|a|an|if|flag|option|argument|requires|value|bearer|basic)$/i
const PATH =
  /^(~|\.{1,2})\/|^\/([a-z_.][\w.-]*\/|(Users|Volumes)\/|[a-z]+$)|^[A-Z]:[\\/]|^[\w/.-]+\.(json|ya?ml|txt|pem|key|[jt]sx?|py|go|rs|md|sh)(:\d+)*$/

/** A variable, a template, a mask or an empty value: it stands for a secret without being one. */
export const isStandIn = (value: string): boolean => PLACEHOLDER.test(value) || REFERENCE.test(value)

/** Letters mixed with digits or signs, as no word is. */
export const looksMadeUp = (value: string): boolean =>
  value.length >= 6 && /[A-Za-z]/.test(value) && /\d|\w[!@#$%^*]/.test(value) && !/\s/.test(value)

/** Long, and switching between digits, capitals and small letters more often than a name does. */
export function looksRandom(value: string): boolean {
  if (value.length < 16 || /[^\w+/=.~%-]|=\w/.test(value)) return false
  const runs = value.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? []
  return runs.join('').length < runs.length * (/^[\da-f]+$/i.test(value) ? 4 : 3)
}

/** `TOKEN=https://example.com/oauth/token` says where to get one. An address with a random step is one itself. */
const isPlainAddress = (value: string): boolean => /^https?:\/\//.test(value) && !value.split(/[/@]/).some(looksRandom)

/** Whether a literal that is given to a name is a secret. */
export function isSecretValue(value: string, secrecy: Secrecy): boolean {
  if (isStandIn(value) || KEYWORD.test(value) || PATH.test(value)) return false
  if (secrecy === 'maybe') return looksRandom(value)
  if (secrecy === 'likely') return value.length >= 8 && looksMadeUp(value) && !value.includes('://')
  return secrecy === 'password' || (value.length >= 4 && !/^\d{1,5}$/.test(value) && !isPlainAddress(value))
}
