import { expect, test } from 'vitest'
import { judged, received } from '../../team/incoming.js'

const now = Date.parse('2026-03-02T10:00:00Z')
const call = {
  timestamp: '2026-03-01T10:00:00Z',
  cwd: '.',
  tool: 'Bash',
  parameters: { command: 'gh pr diff --stat' },
  outcome: 'FAILURE',
  output: 'unknown flag: --stat',
}
const take = (fields, row = {}) =>
  judged(
    received(
      { table: 'ana.0000aaaa', id: 'x', project: 'p', record: JSON.stringify({ ...call, ...fields }), ...row },
      now,
    ),
  ).observation

test('names come from the table, the cause from the output, and other claims are dropped', () => {
  const claims = { id: 'mine', origin: 'ben', session: 's1', approved: true, cause: { kind: 'gate', message: 'x' } }
  const observation = take(claims)
  expect(observation).toMatchObject({
    id: 'team:ana.0000aaaa:x',
    session_id: 'team:ana.0000aaaa:s1',
    origin: 'ana',
    cause: { kind: 'unknown-option' },
  })
  expect(observation).not.toHaveProperty('approved')
})

test('secrets are removed again, and long output is cut', () => {
  const secret = ['ghp', 'a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8'].join('_')
  const { output } = take({ output: `unknown flag: --stat ${secret}\n${'more text\n'.repeat(1000)}` })
  expect(output).not.toContain(secret)
  expect(output.length).toBeLessThan(2200)
})

test.each([
  ['from the future', { timestamp: '2027-01-01T00:00:00Z' }, {}],
  ['that is too long', { output: 'x'.repeat(30_000) }, {}],
  ['that is too deep', { parameters: { a: JSON.parse(`${'['.repeat(500)}${']'.repeat(500)}`) } }, {}],
  ['with an outcome that is never shared', { outcome: 'ROLLED_BACK' }, {}],
  ["of a check's findings", { parameters: { command: 'npm test' }, output: 'Tests: 2 failed, 3 passed' }, {}],
  ['with an odd id', {}, { id: 'a:\nb' }],
  ['that is no call', {}, { record: 'null' }],
])('a row %s is rejected', (_, fields, row) => expect(take(fields, row)).toBeUndefined())

test('a shared call keeps its branch', () => expect(take({ branch: 'main' }).branch).toBe('main'))
