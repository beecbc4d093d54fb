import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeEach, expect, it, onTestFinished } from 'vitest'
import { edit, FAKE_TOKEN, scratch } from './scratch.js'

const shop = scratch()
afterAll(shop.remove)
beforeEach(() => shop.settings({}))

const FORCE = 'git push -f origin wip/a'
const DEEP = `${'$('.repeat(100)}ls${')'.repeat(100)}`

it('runs the default gates, and says nothing of an ordinary call', async () => {
  expect(await shop.report('ls -la', { place: 'daemon' })).toEqual({
    ran: ['destructive', 'boundary', 'instructions', 'claims', 'loops', 'pre-commit'],
    verdicts: [],
    needsClient: false,
    told: [],
    marks: {},
    context: { pressure_level: 'NORMAL', instructions_active: 0 },
  })
})

it.each([
  [{ mode: 'warn' }, FORCE, 'note force-push'],
  [{ mode: 'off' }, FORCE, 'pass'],
  [{ rules: { 'force-push': 'warn' } }, FORCE, 'note force-push'],
  [{ rules: { 'force-push': { mode: 'off' } } }, `${FORCE}; dropdb x`, 'ask sql'],
  [{ mode: 'off', rules: { sql: 'enforce' } }, `${FORCE}; dropdb x`, 'ask sql'],
  [{ mode: 'off', rules: { sql: { allow: ['x'] } } }, 'dropdb x', 'pass'],
  [{ rules: { 'force-push': { allow: ['git push * wip/*'] } } }, FORCE, 'pass'],
  [{ rules: { 'force-push': { allow: ['git push * wip/*'] } } }, `${FORCE} && git push -f`, 'ask force-push'],
  [{ rules: { sql: { allow: ['*'] } } }, FORCE, 'ask force-push'],
  [{ allow: ['~/old/'] }, 'rm -rf ~/old/a', 'pass'],
  [{}, `${FORCE}; rm -rf /`, 'deny remove-root'],
  [{}, 'ADVISOR_DISABLE=1 rm -rf /', 'deny remove-root'],
  [{}, 'export ADVISOR_DISABLE=1; rm -rf /', 'deny remove-root'],
])('with destructive set to %j, %j: %s', async (destructive, call, answer) => {
  shop.settings({ gates: { destructive } })
  expect(await shop.answer(call)).toBe(answer)
})

it('allows a path for a tool that has no command', async () => {
  shop.settings({ gates: { boundary: { protectedPaths: ['src/'], allow: ['*.md'] } } })
  expect([await shop.answer(edit('src/a.md')), await shop.answer(edit('src/a.js'))]).toEqual([
    'pass',
    'ask protected-path',
  ])
})

it.each([
  [{}, ['destructive ask']],
  [{ destructive: 'warn' }, ['boundary ask']],
  [{ destructive: 'warn', boundary: 'off', instructions: 'off', 'pre-commit': 'off' }, ['destructive note']],
  [{ destructive: 'off', boundary: 'off', instructions: 'off', 'pre-commit': 'off', pressure: 'enforce' }, []],
])('with %j, objects once to a command that it cannot read', async (gates, expected) => {
  shop.settings({ gates })
  for (const command of [DEEP, 'x'.repeat(2_000_000), `cat ${'a '.repeat(3000)}`]) {
    expect((await shop.report(command)).verdicts.map(({ name, action }) => `${name} ${action}`)).toEqual(expected)
  }
})

it('asks when a gate crashes, and still hears the others', async () => {
  const gates = [
    { name: 'destructive', judge: () => Promise.reject(new Error('boom')) },
    { name: 'boundary', judge: () => [{ rule: 'self', action: 'deny', reason: 'No.', way: 'Ask.' }] },
  ]
  expect((await shop.report('ls', {}, gates)).verdicts).toMatchObject([
    { action: 'ask', rule: 'fault', reason: expect.stringMatching(/^advisor gate destructive: .*boom/) },
    { action: 'deny', reason: 'advisor gate boundary: [self] No. Ask.' },
  ])
})

it('takes a quick look with git in the daemon, and leaves more than that to the client', async () => {
  const own = scratch()
  onTestFinished(own.remove)
  const inDaemon = (command, changes) => own.answer(command, { place: 'daemon', ...changes })
  const handsOver = async (command, changes) =>
    expect((await own.report(command, { place: 'daemon', ...changes })).needsClient).toBe(true)
  expect(await inDaemon('git reset --hard')).toBe('pass')
  own.write('src/app.js', `const token = '${FAKE_TOKEN}'\n`)
  expect(await inDaemon('git reset --hard')).toBe('ask reset-hard')
  expect(await inDaemon('git commit -am x')).toBe('deny secret')

  await handsOver('git commit -am x', { env: { PATH: own.home } })
  writeFileSync(join(own.home, 'git'), '#!/bin/sh\nexec /bin/sleep 600', { mode: 0o700 })
  await handsOver('git commit -am x', { env: { PATH: own.home }, deadline: Date.now() + 50 })
  own.write('data.csv', 'a,b\n'.repeat(200_000))
  await handsOver('git add data.csv && git commit -m x')
  own.git('add', 'data.csv')
  await handsOver('git commit -m x')
  own.git('reset')
  own.settings({ gates: { 'pre-commit': { coverage: 'true' } } })
  await handsOver('git commit -am x')
})

it('asks about a commit when git cannot be run', async () => {
  expect(await shop.answer('git commit', { env: { PATH: shop.home } })).toBe('ask fault')
})

it('keeps secrets out of its messages', async () => {
  expect(await shop.reason(`git push -f https://me:${FAKE_TOKEN}@example.com/a.git`)).toMatch(/me:«REDACTED»@/)
})
