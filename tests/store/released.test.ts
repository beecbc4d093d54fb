import { cpSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { bash, decisionOf } from '../support/calls.js'
import { sandbox } from '../support/sandbox.js'

const STORES = join(import.meta.dirname, '../fixtures/stores')

test.each(readdirSync(STORES))('a store written by %s opens whole', async (release) => {
  const box = sandbox({ embeddings: true })
  cpSync(join(STORES, release), box.paths.home, { recursive: true })
  const journal = readFileSync(box.paths.journal, 'utf8')
  await box.start()

  const outcomes = Object.fromEntries((await box.exported()).map(({ id, outcome }) => [id, outcome]))
  expect(outcomes).toEqual({
    'wrong-flag': 'FAILURE',
    remedy: 'SUCCESS',
    muted: 'FAILURE',
    flagged: 'SUCCESS',
    refused: 'REFUSED',
    amended: 'FAILURE',
    edit: 'FAILURE',
    red: 'FAILURE',
    spooled: 'SUCCESS',
  })

  const then = { cwd: '/home/dev/shop', timestamp: '2026-03-03T10:00:00Z' }
  const assess = (command) => box.client.post('/assess', bash(command, then))
  expect((await assess('gh pr diff 9 --stat')).patterns[0].remedy).toBe('gh pr diff 71 --name-only')
  expect((await assess('yarn deploy --dry')).riskLevel).toBe('LOW')
  expect((await assess('make reset-db')).riskLevel).toBe('CRITICAL')
  expect((await assess('psql -h prod-db -c "DELETE FROM orders"')).riskLevel).toBe('HIGH')

  const stops = async (...args) => (await box.json(['check', ...args])).gates.verdicts.map(({ name }) => name)
  expect(await stops('npm install')).toEqual(['instructions'])
  if (release !== 'f3f5c4d') {
    expect([await stops('npx prisma migrate dev'), await stops('terraform plan')]).toEqual([['instructions'], []])
    expect((await box.client.get('/rules')).suggestions[0]).toMatchObject({ text: 'Never run terraform' })
  }
  expect(decisionOf(await box.before('pip install ruff', { cwd: then.cwd }))).toBe('deny')
  expect(await stops('pip install ruff')).toEqual([])
  expect(await stops('touch vendor/a.js')).toEqual(['boundary'])
  expect((await box.json(['audit'])).decisions.at(-1)).toMatchObject({ id: 'denied', decision: 'deny' })
  // The first release kept no results of checks for this.
  const claim = { session_id: 's2', cwd: then.cwd, last_assistant_message: 'All tests pass.' }
  if (release !== 'f3f5c4d') expect(await box.hook('Stop', claim)).toMatchObject({ decision: 'block' })

  await box.observe(bash('echo private', { id: 'forgotten' }))
  expect(box.filesHolding('echo private')).toEqual([])

  await box.indexed()
  const { mode, results } = await box.client.post('/search', { query: 'editing the backend configuration' })
  expect([mode, results[0].id]).toEqual(['hybrid', 'edit'])
  expect(readFileSync(box.paths.journal, 'utf8').startsWith(journal)).toBe(true)
})
