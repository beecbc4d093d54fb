import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { PACKAGE } from '../support/sandbox.js'
import { bash, runClaude } from './rig/claude.js'
import { installedFor, MISTAKE, withClaude } from './rig/installed.js'

const INIT = ['init', '--yes', '--agent', 'claude', '--no-import']
const DENY_TOUCH = { permissions: { deny: ['Bash(touch:*)'] } }
const OLD = { version: '2.1.100', mode: 'default' }

/** Whether the user's own deny rule stops a command in Claude Code 2.1.100. */
async function ruleHolds(box) {
  const marker = `ran-${Date.now()}`
  await runClaude(box, [bash(`touch ${marker}`)], OLD)
  return !existsSync(join(box.project, marker))
}

it.each([
  ['the old client on the PATH', 'user', 'claude-2.1.100'],
  ['no client on the PATH', 'user', undefined],
  ["a colleague's current client", 'project', 'claude'],
])('after init with %s, 2.1.100 keeps the deny rules and runs the hooks', async (_, scope, client) => {
  const box = await installedFor([])
  box.write(join(scope === 'user' ? box.userHome : box.project, '.claude/settings.json'), DENY_TOUCH)
  expect((await box.json([...INIT, '--scope', scope], client && withClaude(box, client))).problems).toEqual([])
  const { calls } = await runClaude(box, [bash('touch ran'), bash('git push --force origin main')], OLD)
  expect(existsSync(join(box.project, 'ran'))).toBe(false)
  expect(calls[1].seen).toContain('advisor')
})

it('doctor finds an install that voids the settings, and init repairs it', async () => {
  const box = await installedFor([])
  const file = box.write(join(box.userHome, '.claude/settings.json'), DENY_TOUCH)
  await box.json(INIT, withClaude(box))
  expect(Object.keys(JSON.parse(readFileSync(file, 'utf8')).hooks)).toContain('Interrupt')
  expect(await ruleHolds(box)).toBe(false)

  const old = withClaude(box, 'claude-2.1.100')
  const { code, stderr } = await box.cli(['doctor'], old)
  expect([code, stderr]).toEqual([1, expect.stringMatching(/2\.1\.100 ignores all of .*PostToolBatch, Interrupt/)])
  await box.json(INIT, old)
  expect(await ruleHolds(box)).toBe(true)
  expect((await box.json(['doctor'], old)).ok).toBe(true)
})

it.each([OLD, { version: '2.1.240' }])('the plugin records and stops calls in $version', async (client) => {
  const box = await installedFor([])
  const options = { ...client, flags: ['--plugin-dir', join(PACKAGE, 'plugin')] }
  const { calls } = await runClaude(box, [bash(MISTAKE), bash('git push --force origin main')], options)
  expect(calls[1].seen).toContain('advisor')
  expect((await box.exported())[0]).toMatchObject({ parameters: { command: MISTAKE }, outcome: 'FAILURE' })
})
