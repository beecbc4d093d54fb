import { isSecretValue, looksMadeUp, type Span } from './values.js'

/** `auth=(`, `SetBasicAuth(`, `new NetworkCredential(`, `smtp.login(`, `DriverManager.getConnection(` */
const CALL =
  /(?:auth(?:entica\w{1,4})?(?:token|handler|_with)?|credentials?|log_?in(?:as)?|sign_?in\w{0,30}|connect(?:ion)?|simple_bind(?:_s)?)(?:\\*["'])? ?(?:[=:] ?[([]|\()/gi
const ARGUMENT =
  /\s{0,40}(?:[bu]?(?<quote>\\*["'])(?<text>[^\n]{0,256}?)\k<quote>|[\w$.]{1,64})\s{0,40}(?<next>[,)\]])/dy
const MAX_ARGUMENTS = 4

/** `me:…` on its way into a Basic header: `btoa("me:…")`, `auth: 'me:…'`, `echo -n me:… | base64`. */
const JOINED =
  /(?:(?:btoa|b64encode|base64_encode|Buffer\.from)\(|\b(?:auth|userpwd)(?:\\*["'])? ?[=:,] ?)b?\\*["'][\w.@-]{1,64}:(?<inCode>[^\s"'\\]{4,256})\\*["']|\b(?:echo(?: -n)?|printf) ["']?[\w.@-]{1,64}:(?<piped>[^\s"'|]{4,256})["']? ?\| ?base64/dgi

/** A password follows a user's name. In a call that connects, a host comes before both. */
function passwordIn(text: string, opening: string, position: number): Span | undefined {
  const first = /connect/i.test(opening) ? 2 : 1
  ARGUMENT.lastIndex = position
  for (let index = 0; index < MAX_ARGUMENTS; index++) {
    const argument = ARGUMENT.exec(text)
    const value = argument?.groups?.text ?? ''
    const [start, end] = argument?.indices?.groups?.text ?? [0, 0]
    const isLast = argument?.groups?.next !== ','
    // `auth: ["basic", "oauth"]` is a list of methods.
    const mayBeWord = isLast && index === first && opening.endsWith('(')
    const standsOut = looksMadeUp(value) && !/^[\w.+-]+@[\w-]+\.[a-z]|:\/\//.test(value)
    if (index >= first && isSecretValue(value, 'password') && (mayBeWord || standsOut)) return { start, end }
    if (isLast) return undefined
  }
  return undefined
}

/** Passwords that code gives by position, beside a user's name: `requests.get(url, auth=("ana", "…"))`. */
export function loginSecrets(text: string): Span[] {
  const found: Span[] = []
  for (const { 0: opening, index } of text.matchAll(CALL)) {
    const password = passwordIn(text, opening, index + opening.length)
    if (password) found.push(password)
  }
  for (const { indices } of /btoa|64|Buffer\.|auth|userpwd/i.test(text) ? text.matchAll(JOINED) : []) {
    const [start, end] = indices?.groups?.inCode ?? indices?.groups?.piped ?? [0, 0]
    if (isSecretValue(text.slice(start, end), 'password')) found.push({ start, end })
  }
  return found
}
