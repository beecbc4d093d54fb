// A person types a password as people talk, with no `=` to know it by: "no, log in as ana with Tr0ub4dor".
import { looksGenerated } from './random-words.js'
import { findSecrets, REDACTED } from './redact.js'
import { noteSecrets } from './seen.js'
import { isSecretValue, looksMadeUp, type Span } from './values.js'

const PASSWORD = String.raw`(?:\b(?:pass(?:words?|wd|phrase|code|wort)|pwd?|pin|kennwort|mot de passe|contraseña|senha|wachtwoord|hasło|lösenord)(?![\p{L}\d_])|пароль|密码|密碼|パスワード|비밀번호)`
const CREDENTIAL = String.raw`(?:${PASSWORD}|\b(?:secret|token|key|pass|cred(?:ential)?s?|log ?in|sign ?in|authenticate)\b)`
const NAMES_PASSWORD = new RegExp(PASSWORD, 'iu')
const NAMES_CREDENTIAL = new RegExp(CREDENTIAL, 'iu')

const IS =
  "(?:['’]s| (?:is|was|should be|must be|has to be|(?:has )?changed to|to|ist|lautet|est|es|é|это))(?: (?:now|actually|just|still))?"
const VALUE = String.raw`(?:["'“‘\x60](?<quoted>[^"'”’\x60\n]{3,80})["'”’\x60]|(?<bare>[^\s"'\x60]{3,80}))`
const AT_END = String.raw`(?=[.,;!]?\s*$|[.,;]\s|(?<=[.,;])\s| (?:instead|for|and|not|now|on|to)\b)`
/** Where even a plain word is the password. */
const PLACES = [
  // "the password for staging is swordfish"
  String.raw`${PASSWORD}(?: (?:for|of|on|to)(?: \S{1,40}){1,3}?)?(?:${IS}:? |\s?[:=：是は는]\s?)${VALUE}`,
  // "use password swordfish"
  String.raw`\b(?:use|using|with|try|and|enter|type)(?: the)?(?: \w{1,20})? ${PASSWORD} ${VALUE}${AT_END}`,
  // "use swordfish as the password", "swordfish is the password"
  String.raw`(?<!\S)${VALUE} (?:as|is) (?:the |my |our )?(?:\w{1,20} )?${PASSWORD}`,
  // "wrong password, it's swordfish"
  String.raw`${PASSWORD}[^\n]{0,40}?(?:\bit${IS}|\b(?:right|correct|real|new) one${IS}|[,.;-] (?:use|try)) ${VALUE}${AT_END}`,
].map((source) => new RegExp(source, 'dgiu'))

/** What is said about a password, and is none: "the password is wrong", "… is stored in the vault". */
const ORDINARY =
  /^(?:(?:wrong|incorrect|correct|right|bad|old|new|fine|okay|different|secret|private|sensitive|public|weak|blank|visible|unknown|already|also|never|only|too|here|there|now|that|this|what|which|mine|yours?|its?|one|same|again|anything|something|nothing|from|inside|under|with|without|going|being|auth|authentication|login|field|file|form|prompt|page|manager|reset|hash|flow|policy|vault|keychain|env|ssh|sso|oauth|instead|for|but|you|them|anyone|logs?|git|stdout|disk|kept|given|written|hidden|shown|read|gone)|[a-z]{2,}(?:ed|ly))$/i
const WORD = /[^\s"'`“”‘’(),;]+/g
/** An option, a path, an address, a version, a commit, `python3` or `utf-8`. */
const NO_PASSWORD =
  /^[-~./$#]|:\/\/|\/.*\/|\.[a-z]{1,5}(?::\d+)?$|^v?\d+\.\d|^[\da-f]{7,12}$|^(?:[a-z]+[-_/])+\d+$|^[A-Z][A-Z\d]*[_-][A-Z\d_]+$|^(?:python|sqlite|oauth|base|sha|utf|ed|argon|pbkdf|auth|http|ipv)\d+$|^1password$/i

function trimmed(text: string, start: number, end: number): Span & { word: string } {
  const word = text.slice(start, end).replace(/[.,;:?)]+$/, '')
  return { start, end: start + word.length, word }
}

/** The secrets in what a person typed. A word that is `stated` in the call itself is taken to be about the call. */
export function spokenSecrets(text: string, stated = ''): Span[] {
  const found: Span[] = []
  for (const place of NAMES_PASSWORD.test(text) ? PLACES : []) {
    for (const { indices } of text.matchAll(place)) {
      const [start, end] = indices?.groups?.quoted ?? indices?.groups?.bare ?? [0, 0]
      const value = trimmed(text, start, end)
      const isName = /^[A-Z]+_[A-Z_]+$|^\.\w/.test(value.word) || ORDINARY.test(value.word.replace(/!+$/, ''))
      if (!isName && isSecretValue(value.word, 'password')) found.push(value)
    }
  }
  const cued = NAMES_CREDENTIAL.test(text)
  for (const { 0: written, index } of text.matchAll(WORD)) {
    // In `admin:hunter22` and `admin/hunter22` the first part is the user.
    const user = /^[a-z][\w.@-]{0,40}[:/=](?!\/)/i.exec(written)?.[0].length ?? 0
    const value = trimmed(text, index + user, index + written.length)
    const { word } = value
    if (word.length > 128 || word.includes(REDACTED) || stated.includes(word)) continue
    // `Summer2024!` needs no cue.
    const isChosen = /^(?=.*[A-Z])(?=.*[a-z])(?=.*\d)(?=.*[!@#$%^&*]).{8,}$/.test(word)
    const standsOut = isChosen || (cued && looksMadeUp(word))
    if (looksGenerated(word) || (standsOut && !NO_PASSWORD.test(word))) found.push(value)
  }
  return found.sort((a, b) => a.start - b.start)
}

const MAX_PROMPT = 8000

/** A prompt is not stored, but the agent may put a password from it into its next command. */
export function noteSpokenSecrets(prompt: string): void {
  const text = prompt.slice(0, MAX_PROMPT)
  const sentences = text.split(/\n|(?<=[.?]) /).filter((sentence) => NAMES_PASSWORD.test(sentence))
  const spoken = sentences.flatMap((sentence) =>
    spokenSecrets(sentence).map(({ start, end }) => sentence.slice(start, end)),
  )
  noteSecrets([...findSecrets(text).map(({ start, end }) => text.slice(start, end)), ...spoken].filter(looksMadeUp))
}

/** For words that leave the machine: whatever follows the mention of a password may be one. */
export function upToPassword(text: string): string {
  const mention = NAMES_PASSWORD.exec(text)
  const end = mention ? mention.index + mention[0].length : text.length
  return /[\p{L}\d]/u.test(text.slice(end)) ? `${text.slice(0, end)} …` : text
}
