import { NAME_HINT, secrecyOf } from '../toolcall/secret-names.js'
import { matchAt } from '../toolcall/text.js'
import { isSecretValue, looksMadeUp, looksRandom, type Span, type Value } from './values.js'
import { wordReader } from './words-after.js'

const VERBS = [
  /(?<store>(?:user-)?secrets?[ :](?:set|put|add)|kv (?:put|patch))/,
  /(?<settings>(?:config(?:ure)?|env|var(?:iable)?s?|settings?)[ :](?:set|add|put)|(?:config|remote) (?:update|modify)|(?:hex\.)?config|set-?env|setx|defaults write)/,
  /(?<set>set|put|write)/,
  /(?<login>log-?in|sign-?in|auth(?:enticate)?|(?:add-)?authtoken|set-?(?:token|api-?key))/,
  /(?<upload>push|publish|upload)/,
]
/** A whole word, with another after it. */
const VERB = new RegExp(`\\b(?<![^\\s"'(;&|])(?:${VERBS.map(({ source }) => source).join('|')})(?= {1,8}\\S)`, 'gi')

/** No verb marks a secret without one of these close behind its start: a name, a store, a registry or a long word. */
const CLUE = new RegExp(String.raw`${NAME_HINT.source}|kv p|http|\w\.[a-z]{2}|[\w+/=.~%-]{16}`, 'gi')
const MAX_CLUE_DISTANCE = 1000

/** Any other option may take the next word as its value. */
const SWITCH = /^(?:--|-[gxU]+|--(?:global|local|system|user|secret|path|plaintext|auth|json|force))$/
const KEY = /^[\w@/][\w@/.:-]{0,200}$/
/** Package managers name the kind of credential first and the registry after it: `pypi-token.pypi`. */
const REGISTRY_TOKEN = /^(?:\w+-(?:token|oauth)|bearer)\./
const REGISTRY_LOGIN = /^(?:http-basic|bitbucket-oauth)\./
const HOST = /^(?:https?:\/\/[^\s@]+|(?:[\w-]+\.)+(?:com|org|net|io|dev|co|internal|local)\/?)$/
const ENGLISH_KEY = /^(?:pass(?:word|phrase)?|token|secret|credential|cookie|authorization|bearer)s?:?$/i
const USER_BEFORE_PASSWORD = /^[\w.@+-]+:(?!\/\/|\d+$)/
const ASSIGNED_NAME = /^[\w.:-]+=["']?/
const PLAIN_WORD = /^[A-Z]?[a-z]+(?:[-/][a-z]+)*[.,:!?]*$|^[A-Z_]+[.,]?$/
const SHORT_WORD = /^[A-Za-z]{0,15}$/
const PLAIN_SETTING = /(?:^|[\W_])(?:port|host|region|timeout|ttl|size|limit|level|version|replicas|enabled)$/i
const ID_LABEL = /^(?:request|trace|span|correlation|tenant|job|commit|(?:\w+[_-])?id):?$/i
const HEX_ID = /^[\da-f-]+$/i
/** What follows is a message or a list of files. */
const TAKES_NO_SETTING =
  /\s(?:-[a-z]?m|--message|--title)[ =]["'][^"'`$]*$|(?:^|[\n;&|(]) *(?:mkdir|touch|ls|rm|cp|mv|git add) [^\n;&|(`]*$/
const LOOK_BACK = 200

const isOption = ({ text, quoted }: Value) => !quoted && text.startsWith('-')
const isLiteral = (word: Value | undefined): word is Value =>
  !!word && !isOption(word) && isSecretValue(word.text, 'password')

const operandsIn = (words: Value[]) =>
  words.filter((word, index) => {
    const before = words[index - 1]
    return !isOption(word) && !(before && isOption(before) && !SWITCH.test(before.text) && !before.text.includes('='))
  })

function after(lead: RegExp, word: Value): Value | undefined {
  const length = lead.exec(word.text)?.[0].length
  if (!length) return undefined
  const rest = word.text.slice(length)
  const text = /["']$/.test(word.text.slice(0, length)) ? rest.replace(/["']$/, '') : rest
  return { ...word, start: word.start + length, end: word.start + length + text.length, text }
}

/** `secrets set Name X` marks X under any name, except that of a plain setting: `secrets set port 8080`. */
function storedValues(words: Value[]): (Value | undefined)[] {
  const operands = operandsIn(words)
  const assigned = operands.flatMap((word) => after(ASSIGNED_NAME, word) ?? [])
  const [name, value, more] = operands
  const isPair = name && value && !more && !(PLAIN_WORD.test(value.text) && /^[a-z]+$/.test(name.text))
  if (isPair && PLAIN_SETTING.test(name.text) && /^[\w.-]+$/.test(value.text) && !looksRandom(value.text)) return []
  // A value may hold `=` too, as base64 and connection strings do. Assignments come first, or after a path.
  return isPair && !(assigned.length && /[=/]/.test(name.text)) ? [value] : assigned
}

function valueOfKey(key: string, [first, second]: Value[]): Value | undefined {
  if (!first || !KEY.test(key)) return undefined
  if (REGISTRY_LOGIN.test(key)) return second
  if (REGISTRY_TOKEN.test(key)) return second ?? first
  if (HOST.test(key)) return after(USER_BEFORE_PASSWORD, first) ?? (looksRandom(first.text) ? first : undefined)
  const secrecy = secrecyOf(key)
  return secrecy && isSecretValue(first.text, secrecy) ? first : undefined
}

/** The key comes first, or after what it is set on: `cf set-env shop DB_PASSWORD …`. */
function settingValues(words: Value[], verbIsCommon: boolean): (Value | undefined)[] {
  if (words.some(({ text }) => text === '--secret')) return storedValues(words)
  // In "set token set token …" nothing stands out.
  if (verbIsCommon && words.every(({ text }) => SHORT_WORD.test(text))) return []
  const operands = operandsIn(words)
  return operands.slice(0, 2).map(({ text: key }, index) => {
    const rest = operands.slice(index + 1)
    const value = valueOfKey(key, rest)
    if (!value) return undefined
    // "Set API_KEY first" and "the config token expired" are sentences.
    const mayBeProse = verbIsCommon || ENGLISH_KEY.test(key) || rest.length > 2
    if (!mayBeProse) return value
    const standsOut = looksMadeUp(value.text) || looksRandom(value.text)
    return standsOut && !/[=/:]\D|^\W/.test(value.text) ? value : undefined
  })
}

/** `vault login X` marks a random X. `login ana`, `login example.com` and a log's `login ok request 3f2a…` mark nothing. */
const loginTokens = (words: Value[]) =>
  words.filter(
    ({ text }, index) =>
      looksRandom(text) &&
      !/\.[a-z]+(?:\/|$)/.test(text) &&
      !(index > 1 && HEX_ID.test(text) && ID_LABEL.test(words[index - 1]?.text ?? '')) &&
      !/^--(?!.*(?:key|token))./.test(words[index - 1]?.text ?? ''),
  )

const uploadKeys = (words: Value[]) =>
  words.filter(({ text }, index) => words[index - 1]?.text === '-k' && looksRandom(text))

function markedBy(verb: Record<string, string | undefined>, words: Value[]): (Value | undefined)[] {
  if (verb.store) return storedValues(words)
  if (verb.login) return loginTokens(words.slice(0, 5))
  if (verb.upload) return uploadKeys(words)
  return settingValues(words, !verb.settings)
}

/** Secrets that a verb marks, whatever the program: `config set db.password X`, `secrets set Name X`, `login X`. */
export function verbSecrets(text: string): Span[] {
  const found: Span[] = []
  const wordsAfter = wordReader(text)
  let clue = -1
  VERB.lastIndex = 0
  for (let verb = VERB.exec(text); verb; verb = VERB.exec(text)) {
    const { 0: written, index, groups = {} } = verb
    if (clue < index) clue = matchAt(CLUE, text, index)?.index ?? Number.POSITIVE_INFINITY
    if (clue - index > MAX_CLUE_DISTANCE) continue
    const isOrdinary = (word: Value) =>
      PLAIN_WORD.test(word.text) &&
      /^config(ure)?$/i.test(written) &&
      TAKES_NO_SETTING.test(text.slice(Math.max(0, index - LOOK_BACK), index))
    const values = markedBy(groups, wordsAfter(VERB.lastIndex)).filter(isLiteral)
    found.push(...values.filter((value) => !isOrdinary(value)))
  }
  return found
}
