import { hash, randomBytes, timingSafeEqual } from 'node:crypto'
import { existsSync, readFileSync } from 'node:fs'
import type { HonoRequest, MiddlewareHandler } from 'hono'
import { replaceFile } from '../../settings/files.js'
import type { Paths } from '../../settings/paths.js'
import { Fault } from '../../toolcall/fault.js'
import type { AppEnv } from './routing.js'
import { passExpected } from './sign-in.js'

const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i

/** The token in the owner's file, which is made on first use. */
export function storedToken(paths: Paths): string {
  const stored = existsSync(paths.token) ? readFileSync(paths.token, 'utf8').trim() : ''
  if (stored) return stored
  const token = randomBytes(32).toString('base64url')
  replaceFile(paths.token, `${token}\n`)
  return token
}

/** All that the daemon keeps of a token, so that it can hand it to its successor through a file. */
export const digestOf = (token: string): string => hash('sha256', token)

const sameSecret = (a: string, b: string): boolean =>
  timingSafeEqual(hash('sha256', a, 'buffer'), hash('sha256', b, 'buffer'))

/** A page in the user's browser can reach the port too, by DNS rebinding or a cross-site request. */
export const loopbackOnly: MiddlewareHandler<AppEnv> = async (c, next) => {
  const host = c.req.header('host') ?? ''
  const origin = c.req.header('origin')
  const foreign = !LOOPBACK_HOST.test(host) || (origin !== undefined && origin !== `http://${host}`)
  if (!c.env.trusted && foreign)
    throw new Fault('forbidden', 'Only this machine may call, and no page of another origin.', 403)
  await next()
}

export const bearerOf = (request: HonoRequest): string =>
  /^Bearer +(.+)$/i.exec(request.header('authorization') ?? '')?.[1] ?? ''

/** Whether a request carries the token, or a dashboard's pass that is good for it. */
function isAdmitted(request: HonoRequest, digest: string): boolean {
  const given = bearerOf(request)
  const pass = passExpected(given, digest, `${request.method} ${request.path}`, Date.now())
  return sameSecret(digestOf(given), digest) || (pass !== undefined && sameSecret(given, pass))
}

/** `expected` gives nothing when the user has turned the token off. */
export const requireToken =
  (expected: () => string | undefined): MiddlewareHandler<AppEnv> =>
  async (c, next) => {
    const token = c.env.trusted ? undefined : expected()
    if (token !== undefined && !isAdmitted(c.req, token)) {
      c.header('WWW-Authenticate', 'Bearer')
      throw new Fault(
        'unauthorized',
        'Send `Authorization: Bearer <token>`, with the token in ADVISOR_HOME/token.',
        401,
      )
    }
    await next()
  }

/** Hooks and the daemon's own controls are for the owner's processes, with or without a token. */
export const socketOnly: MiddlewareHandler<AppEnv> = async (c, next) => {
  if (!c.env.trusted) throw new Fault('forbidden', 'This route is served on the private socket only.', 403)
  await next()
}
