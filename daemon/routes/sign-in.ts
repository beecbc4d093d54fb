import { createHmac, randomBytes } from 'node:crypto'
import { LRUCache } from 'lru-cache'
import { DAY_MS } from '../../toolcall/time.js'

export const CODE_MINUTES = 5
const PASS_MS = 7 * DAY_MS

/** What the page asks for. A pass lies in the browser's storage, so it opens nothing else. */
const PAGE_REQUESTS = [
  /^GET \/(stats(\/(lessons|prevented|stops|calls|checks|revision))?|projects|sessions|timeline|show|observations\/[^/]+)$/,
  /^GET \/(recipes|briefing|rules(\/[^/]+\/trial)?|instructions)$/,
  /^POST \/(search|feedback|forget(\/plan)?|rules\/[^/]+\/(accept|decline)|instructions(\/[^/]+\/(edit|retire|restore))?)$/,
]

/** Codes that sign one browser in, once. They may stand in an address, which the token may not. */
export class SignInCodes {
  readonly #unused = new LRUCache<string, true>({ max: 100, ttl: CODE_MINUTES * 60_000 })

  issue(): string {
    const code = randomBytes(24).toString('base64url')
    this.#unused.set(code, true)
    return code
  }

  redeem(code: string): boolean {
    return this.#unused.has(code) && this.#unused.delete(code)
  }
}

const passUntil = (token: string, expiry: number): string =>
  `${expiry}.${createHmac('sha256', token).update(`dashboard ${expiry}`).digest('base64url')}`

/** Signed with the token, so that it outlives a restart of the daemon and ends with a change of the token. */
export const newPass = (token: string, now: number): string => passUntil(token, now + PASS_MS)

/** The pass that `given` has to be for this request. Nothing if it has expired, or no pass would do. */
export function passExpected(given: string, token: string, request: string, now: number): string | undefined {
  const expiry = Number.parseInt(given, 10)
  return expiry > now && PAGE_REQUESTS.some((route) => route.test(request)) ? passUntil(token, expiry) : undefined
}
