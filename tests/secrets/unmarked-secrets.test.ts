import { randomUUID } from 'node:crypto'
import { expect, test } from 'vitest'
import { sanitiseReport } from '../../secrets/sanitise.js'
import { noise } from './fake-secrets.js'

const hex = (length, seed) => noise(length, seed, '0123456789abcdef')
const stored = (fields) =>
  JSON.stringify(
    sanitiseReport({ tool: 'Bash', parameters: { command: 'node setup.js' }, outcome: 'SUCCESS', ...fields }),
  )

test.each([
  (seed) => `EAAA${noise(60, seed)}`,
  (seed) => `acme_${noise(32, seed)}`,
  (seed) => `zz-${hex(40, seed)}`,
  (seed) => noise(40, seed),
  (seed) => `${noise(22, seed)}.${noise(30, seed + 1000)}`,
])("a token of an unknown issuer's, printed bare, is removed at least 99 times in 100 (%#)", (make) => {
  const tokens = Array.from({ length: 300 }, (_, seed) => make(seed))
  const kept = tokens.filter((token) =>
    stored({ output: `Created. Copy it now:\n${token}` }).includes(token.slice(-16)),
  )
  expect(kept.length).toBeLessThanOrEqual(3)
})

test.each([
  hex(40),
  `sha256:${hex(64)}`,
  `sha512-${noise(86)}==`,
  randomUUID(),
  `/tmp/build/${noise(24)}/index.js`,
  'AbstractSingletonProxyFactoryBeanTest',
  'test_returns_404_when_the_order_is_missing',
  'web-7d9f8b6c5d-xk2lp',
])('a hash, an id, a path or a name stays (%#)', (word) => expect(stored({ output: `see ${word}` })).toContain(word))

test.each([
  (secret) => ({ output: `║ SESSION_SECRET │ ${secret} ║` }),
  (secret) => ({ output: ` id | api_key\n----+---------\n  1 | ${secret}` }),
  (secret) => ({ parameters: { command: `htpasswd -b .ht ana ${secret}` } }),
  (secret) => ({ tool: 'Edit', parameters: { new_string: `requests.get(url, auth=("ana", "${secret}"))` } }),
])('a secret that a heading, a program or a place marks is removed, however plain (%#)', (place) => {
  for (const secret of [noise(14), 'hunter2hunter']) expect(stored(place(secret))).not.toContain(secret)
})

test("a token in a tool's name is removed", () => {
  const token = `ghp_${noise(36)}`
  expect(stored({ tool: `mcp__${token}__get` })).not.toContain(token)
})
