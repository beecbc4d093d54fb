import { NAME_HINT, type Secrecy, secrecyOf } from '../toolcall/secret-names.js'
import { matchAt } from '../toolcall/text.js'
import { isSecretValue, looksMadeUp, looksRandom, type Span, startsRedirect, type Value, valueAt } from './values.js'

const NAME_END = new RegExp(`(?:${NAME_HINT.source})[\\w-]{0,64}`, 'gi')
const NAME_START = /(?<=([\w-]{0,64}))/y
const LOOK_AROUND = 80

const MIN_TOKEN_IN_PROSE = 10

const SEPARATORS = [
  // `name: DB_PASSWORD` above `value: …`
  /(?<pair>\\*["']?,?\s{1,40}\\*["']?[Vv]alue\\*["']?(?:: *|=))/,
  /(?<block>: *[|>][+-]?\r?\n +)/,
  /(?<fallback>:-)/,
  /(?<tight>=(?![=>~\s])|%3D)/,
  /(?<loose>(?:\\*["']|&quot;|\*\*| provided)?\]?(?::? ?&?(?:string|str|String))?[ \t]{0,40}(?:=>|:=|=(?!=)|:(?!:)(?:\*\* )?)[ \t]{0,40}(?:\[(?=["']))?)/,
  /(?<element>>(?=[^<\n]{1,512}<\/))/,
  /(?<argument>(?:\\*["'], ?|\(| (?:===?|\|\||\?\?) )(?=\\*["']))/,
  /(?<space>(?: is| was| to|'s| \|(?= \S+ \|))?[ \t]{1,40}(?:\\\n *)?)/,
]
const SEPARATOR = new RegExp(
  `(?:${SEPARATORS.map(({ source }) => source).join('|')})(?<scheme>(?:\\\\*["'\`])?(?:Bearer|bearer|Basic|basic|[Tt]oken|Bot|ApiKey|Digest|Negotiate|OAuth|Key|SSWS|NTLM) +)?`,
  'y',
)
const COOKIES = /(?:\\*["'])?([\w.-]+=[^\s"'`\\;]*(?:; ?[\w.-]+(?:=[^\s"'`\\;]*)?){0,100})/y
const PASSPHRASE = /(?: [A-Za-z\d]+){1,12}(?=\r?\n|$)/y

const LINE_START = /(?:^|\n|\\n)(?:[\s\d→+-]|export )*(?:[\w-]+\.)*$/
const LINE_END = /^(?:\r?\n|\\n|$|\s+#|\\*["'])/
const EXPRESSION = /^[!&*]?[A-Za-z_$][\w$]*(?:(?:\??\.|::|->)[A-Za-z_$][A-Za-z_]*\d{0,2})*(?:!?[([<]|$)|^&?[[{(]/
const NAMED_AFTER_SECRET =
  /^(?:[a-z_]*_)?(?:token|password|key|secret)$|^[A-Za-z]*(?:Token|Password|Key|Secret|Str)$|^[A-Z_]+_[A-Z]+$/

type Syntax = Record<string, string | undefined>

/** `password = input.value`, `token: Token,`: the value is computed, and so is not in the text. */
function isCode({ text }: Value, after: string): boolean {
  if (!EXPRESSION.test(text) || looksRandom(text)) return false
  if (/[.:>]|^&?\[|^(?:[A-Z][a-z]+<|vec!)/.test(text) || /^[([<]/.test(after)) return true
  return !looksMadeUp(text) && (/[[{(<]/.test(text) || /^[,;)]| [|?}{]/.test(after) || NAMED_AFTER_SECRET.test(text))
}

function isSecret(name: string, secrecy: Secrecy, syntax: Syntax, value: Value, before: string, after: string) {
  if (!isSecretValue(value.text, secrecy)) return false
  if (name.startsWith('-') || syntax.element) return true
  if (syntax.space || syntax.argument) {
    // In `ssh -i keys/deploy-key me@10.0.0.1` the name is a file's.
    if (before.endsWith('/') || /^\w+@[\w-]+\.[\w.-]+$/.test(value.text)) return false
    if (/^[A-Z]+_[A-Z_]+$/.test(value.text) || (!value.quoted && isCode(value, after))) return false
    if (secrecy !== 'password' || /secrets?$/i.test(name)) {
      return looksRandom(value.text) || (value.text.length >= MIN_TOKEN_IN_PROSE && looksMadeUp(value.text))
    }
    return looksMadeUp(value.text) || (value.quoted && !syntax.argument?.includes(','))
  }
  if (value.quoted) return secrecy === 'password' || !value.text.includes(' ')
  if (syntax.tight && name === name.toUpperCase()) return true
  // In a connection string or a query, a semicolon is followed by the next name and ends no statement.
  if (isCode(value, syntax.tight && /^;\w/.test(after) ? '' : after)) return false
  if (syntax.tight || syntax.scheme || looksMadeUp(value.text) || looksRandom(value.text)) return true
  // A plain word: a value in YAML or a header, but more often the next word of a message.
  const named = secrecy === 'password' || /[_-]|.key$/i.test(name)
  return LINE_START.test(before) ? named || LINE_END.test(after) : named && LINE_END.test(after)
}

function secretAfter(text: string, hint: number, nameEnd: number): Span | undefined {
  const separator = matchAt(SEPARATOR, text, nameEnd)
  if (!separator?.groups) return undefined
  const word = matchAt(NAME_START, text, hint)?.[1] ?? ''
  const prefix = text[hint - word.length - 1] === '\\' ? word.replace(/^[nrt]/, '') : word
  const name = prefix + text.slice(hint, nameEnd)
  const spelledOut = /^key$/i.test(name) && /\b(api|access|secret) $/i.test(text.slice(Math.max(0, hint - 8), hint))
  const secrecy = spelledOut ? 'token' : secrecyOf(name)
  // `PASS: TestName` is a test's result.
  if (!secrecy || (name === 'PASS' && !separator.groups.tight)) return undefined

  const syntax = separator.groups
  const position = nameEnd + separator[0].length
  const cookies = /cookies?$/i.test(name) ? matchAt(COOKIES, text, position) : null
  if (cookies?.[1] && !/=\$/.test(cookies[1])) {
    const end = position + cookies[0].length
    return { start: end - cookies[1].length, end }
  }

  const before = text.slice(Math.max(0, hint - LOOK_AROUND), hint - prefix.length)
  const startsLine = LINE_START.test(before)
  // A line of an env file, or of YAML, may hold signs that would end a word in a command.
  const whole = valueAt(text, position, false)
  const fillsLine = startsLine && whole && /^\r?\n?$|^\r?\n/.test(text.slice(whole.end, whole.end + 2))
  const value = fillsLine || syntax.loose ? whole : valueAt(text, position, true)
  if (!value || (syntax.space && (value.text.startsWith('-') || startsRedirect(text, position)))) return undefined
  if (!isSecret(name, secrecy, syntax, value, before, text.slice(value.end, value.end + 3))) return undefined
  const takesWords = startsLine && syntax.loose && secrecy === 'password' && !value.quoted
  const words = takesWords ? (matchAt(PASSPHRASE, text, value.end)?.[0] ?? '') : ''
  return { start: value.start, end: value.end + words.length }
}

/** Values given to a name that speaks of a secret: in shell, flags, headers, queries, JSON, YAML, XML, code or prose. */
export function assignedSecrets(text: string): Span[] {
  const found: Span[] = []
  NAME_END.lastIndex = 0
  for (let hint = NAME_END.exec(text); hint; hint = NAME_END.exec(text)) {
    const secret = secretAfter(text, hint.index, NAME_END.lastIndex)
    if (!secret) continue
    found.push(secret)
    NAME_END.lastIndex = secret.end
  }
  return found
}
