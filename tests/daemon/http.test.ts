import { once } from 'node:events'
import { readdirSync, readFileSync, statSync } from 'node:fs'
import { request } from 'node:http'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { MAX_BODY_BYTES } from '../../toolcall/limits.js'
import { bash, edit, failedBash } from '../support/calls.js'
import { sandbox } from '../support/sandbox.js'
import { onPosix } from '../support/system.js'

let box
let port

async function call(method, path, body = undefined, headers = {}) {
  const authorization = `Bearer ${readFileSync(box.paths.token, 'utf8').trim()}`
  const outgoing = request({
    host: '127.0.0.1',
    port,
    method,
    path,
    agent: false,
    headers: { authorization, ...headers },
  })
  const [response] = await once(
    outgoing.on('error', () => {}).end(typeof body === 'string' ? body : JSON.stringify(body)),
    'response',
  )
  return { status: response.statusCode, body: await json(response) }
}

const stored = async (id) => (await call('GET', `/observations/${id}`)).body
const count = async () => (await call('GET', '/status')).body.observations
const error = (status, code, part = '') => ({
  status,
  body: { error: { code, message: expect.stringContaining(part) } },
})

beforeAll(async () => {
  box = sandbox({ keep: true })
  port = (await box.start()).port
})
afterAll(() => box.dispose())

test('/health needs no token', async () => {
  expect(await call('GET', '/health', undefined, { authorization: '' })).toEqual({
    status: 200,
    body: { status: 'ok', pending: expect.any(Number) },
  })
})

test.each(['', 'Bearer wrong', 'Basic abc'])('the authorization "%s" gets 401', async (authorization) => {
  for (const path of ['/status', '/openapi.json', '/export']) {
    expect(await call('GET', path, undefined, { authorization })).toEqual(error(401, 'unauthorized'))
  }
})

test.each([
  { host: 'shop.example' },
  { host: 'localhost.shop.example' },
  { origin: 'https://shop.example' },
  { origin: 'null' },
  { origin: 'http://127.0.0.1:1' },
])('%j gets 403, token or not', async (headers) =>
  expect(await call('GET', '/health', undefined, headers)).toEqual(error(403, 'forbidden')),
)

test('a setting turns the token off, but not the check of the origin', async () => {
  box.configure({ http: { requireToken: false } })
  expect((await call('POST', '/search', { query: 'x' }, { authorization: '' })).status).toBe(200)
  expect((await call('POST', '/search', { query: 'x' }, { origin: 'https://shop.example' })).status).toBe(403)
  box.configure({})
})

test.each(['/hook', '/hook/deliver', '/listen', '/import/redacted'])('%s is not served on the port', async (path) => {
  expect(await call('POST', path, {})).toEqual(error(403, 'forbidden'))
})

test.each([
  ['/observations', '{"tool":', error(400, 'invalid_json')],
  ['/observations', '', error(400, 'invalid_request', 'tool')],
  ['/observations', [], error(400, 'invalid_request')],
  ['/observations', bash('ls', { outcome: 'MAYBE' }), error(400, 'invalid_request', 'outcome')],
  [
    '/observations',
    bash('ls', { outcome: 'SUCCESS', timestamp: 'yesterday' }),
    error(400, 'invalid_request', 'timestamp'),
  ],
  ['/assess', { tool: 'Bash' }, error(400, 'invalid_request', 'parameters')],
  ['/assess', `{"tool":"x","parameters":${'{"a":'.repeat(5000)}`, error(400, 'too_deep', '200 levels')],
  ['/search', { query: ' ' }, error(400, 'invalid_request', 'query')],
  ['/search', { query: 'x', limit: 0 }, error(400, 'invalid_request', 'limit')],
  ['/search', { query: 'x', filters: { colour: 'red' } }, error(400, 'invalid_request', 'colour')],
  ['/forget', {}, error(400, 'invalid_request', 'Name ids')],
  ['/nowhere', {}, error(404, 'not_found')],
])('a bad request to %s names its cause and stores nothing (%#)', async (path, body, expected) => {
  const before = await count()
  expect(await call('POST', path, body)).toEqual(expected)
  expect(await count()).toBe(before)
})

test('a body past the limit is refused before it is sent, and a 5 MB Write is ordinary', async () => {
  expect(await call('POST', '/observations', '', { 'content-length': MAX_BODY_BYTES + 1 })).toEqual(
    error(413, 'too_large', '32 MB'),
  )
  const write = {
    id: 'large',
    tool: 'Write',
    parameters: { file_path: 'data.csv', content: 'a,b\n'.repeat(1_250_000) },
    outcome: 'SUCCESS',
  }
  expect((await call('POST', '/observations', write)).status).toBe(200)
  expect(JSON.stringify(await stored('large')).length).toBeLessThan(4000)
})

test('a body is JSON whatever type it states, and may start with a BOM', async () => {
  const headers = { 'content-type': 'application/x-www-form-urlencoded' }
  expect((await call('POST', '/assess', `\uFEFF${JSON.stringify(bash('ls'))}`, headers)).body.riskLevel).toBe('LOW')
})

test('an observation keeps what the caller said', async () => {
  const stated = {
    ...edit('/srv/shop/app.ts', {
      id: 'full',
      outcome: 'FAILURE',
      timestamp: '2026-03-02T10:30:00Z',
      session_id: 's1',
      agent_id: 'a1',
    }),
    ...{ project: 'shop', cwd: '/srv/shop', branch: 'main', duration_ms: 310, lessons_learned: 'Mind the lock.' },
    ...{
      governance_decision: 'allow',
      services_invoked: ['destructive'],
      context: { pressure_level: 'ELEVATED', instructions_active: 4 },
    },
  }
  expect(await call('POST', '/observations', { ...stated, error: 'EBUSY' })).toEqual({
    status: 200,
    body: { id: 'full' },
  })
  expect(await stored('full')).toMatchObject({
    ...stated,
    output: 'EBUSY',
    context: { ...stated.context, file_path: '/srv/shop/app.ts', file_type: 'ts' },
  })
})

test('the same id and outcome changes nothing, and another outcome amends it', async () => {
  const before = await count()
  await call(
    'POST',
    '/observations',
    bash('make', { id: 'twice', outcome: 'SUCCESS', output: 'first', project: 'shop' }),
  )
  await call('POST', '/observations', bash('make', { id: 'twice', outcome: 'SUCCESS', output: 'second' }))
  expect(await stored('twice')).toMatchObject({ outcome: 'SUCCESS', output: 'first' })
  await call('POST', '/observations', failedBash('make', 'no rule', { id: 'twice' }))
  expect(await stored('twice')).toMatchObject({ outcome: 'FAILURE', output: 'Exit code 1\nno rule', project: 'shop' })
  expect(await count()).toBe(before + 1)
})

test('calls without an id are each stored, and /assess stores nothing', async () => {
  const before = await count()
  for (const path of ['/observations', '/observations', '/assess'])
    await call('POST', path, bash('ls', { outcome: 'SUCCESS' }))
  expect(await count()).toBe(before + 2)
})

test('/openapi.json describes the public routes', async () => {
  const { openapi, paths } = (await call('GET', '/openapi.json')).body
  expect(openapi).toBe('3.1.0')
  expect(Object.keys(paths)).toEqual(
    expect.arrayContaining(['/health', '/observations', '/assess', '/search', '/briefing', '/forget']),
  )
  expect(paths['/observations'].post.requestBody.content['application/json'].schema.required).toEqual([
    'tool',
    'parameters',
    'outcome',
  ])
})

onPosix("every file is its owner's alone", async () => {
  await box.indexed()
  await box.before('ls')
  const { home } = box.paths
  const open = ['', ...readdirSync(home, { recursive: true })].filter(
    (name) => name !== 'config.json' && statSync(join(home, name)).mode & 0o077,
  )
  expect(open).toEqual([])
})

test('a null field counts as absent, except among the parameters', async () => {
  const parameters = { command: 'make nulls', timeout: null }
  const absent = { error: null, session_id: null, context: { pressure_level: null } }
  await call('POST', '/observations', { id: 'nulls', tool: 'Bash', parameters, outcome: 'SUCCESS', ...absent })
  expect(await stored('nulls')).toMatchObject({ parameters, outcome: 'SUCCESS' })
  const { body } = await call('POST', '/search', { query: 'nulls', limit: null, filters: { tool: null } })
  expect(body.results).toMatchObject([{ id: 'nulls' }])
})

test('a time without a zone is refused with an example', async () => {
  const answer = await call('POST', '/assess', bash('ls', { timestamp: '2026-03-02T10:30:00' }))
  expect(answer).toEqual(error(400, 'invalid_request', 'timestamp: must be a time with its zone'))
})
