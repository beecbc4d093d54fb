import { expect, test } from 'vitest'
import { newPass, passExpected } from '../../daemon/routes/sign-in.js'
import { sandbox } from '../support/sandbox.js'

const DAY_MS = 86_400_000

test('a pass lasts a week, and only under the token that signed it', () => {
  const pass = newPass('token', 0)
  expect(passExpected(pass, 'token', 'GET /stats', 6 * DAY_MS)).toBe(pass)
  expect(passExpected(pass, 'token', 'GET /stats', 8 * DAY_MS)).toBeUndefined()
  expect(passExpected(pass, 'other', 'GET /stats', 0)).not.toBe(pass)
})

test("a link signs in once, and its pass opens the page's routes and no others", async () => {
  const box = sandbox({ env: { ADVISOR_TOKEN: 'long-lived' } })
  const { url } = await box.json(['dashboard'])
  const code = new URLSearchParams(new URL(url).hash.slice(1)).get('code')
  const send = (method, path, bearer, headers = {}) =>
    fetch(new URL(path, url), { method, headers: { authorization: `Bearer ${bearer}`, ...headers } })
  const status = async (...request) => (await send(...request)).status

  expect(url).not.toContain('long-lived')
  expect(await status('GET', '/stats', code)).toBe(401)
  expect(await status('POST', '/dashboard/sign-in', 'guess')).toBe(401)
  expect(await status('POST', '/dashboard/code', '')).toBe(403)
  const { pass } = await (await send('POST', '/dashboard/sign-in', code)).json()
  expect(await status('POST', '/dashboard/sign-in', code)).toBe(401)

  expect(await status('GET', '/stats', pass)).toBe(200)
  expect(await status('GET', '/stats', `9${pass}`)).toBe(401)
  expect(await status('GET', '/stats', pass, { origin: 'http://127.0.0.1:1' })).toBe(403)
  expect(await status('GET', '/stats?since=lately', pass)).toBe(400)
  expect(await status('GET', '/export', pass)).toBe(401)
  expect(await status('POST', '/observations', pass)).toBe(401)
})

test('the page allows nothing inline and nothing remote', async () => {
  const { url } = await sandbox().json(['dashboard'])
  const policy = (await fetch(url)).headers.get('content-security-policy')
  const sources = policy.split('; ').flatMap((directive) => directive.split(' ').slice(1))
  expect(policy).toContain("default-src 'none'")
  expect(new Set(sources)).toEqual(new Set(["'none'", "'self'", "'script'"]))
})
