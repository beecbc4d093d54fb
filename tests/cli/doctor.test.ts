import { readFileSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { decisionOf } from '../support/calls.js'
import { installCopy } from '../support/processes.js'
import { sandbox } from '../support/sandbox.js'

const INIT = ['init', '--yes', '--agent', 'claude', '--no-import']

async function faults(box) {
  const { code, stdout } = await box.cli(['doctor', '--json'])
  const found = JSON.parse(stdout).checks.filter(({ status }) => status === 'fault')
  expect(code).toBe(found.length ? 1 : 0)
  return found
}

const fault = (check, message, remedy) => ({
  check,
  status: 'fault',
  message: expect.stringContaining(message),
  remedy: expect.stringContaining(remedy),
})

test('after `init`, every check passes', async () => {
  const box = sandbox({ embeddings: true })
  await box.json(INIT)
  const { ok, checks } = await box.json(['doctor'])
  expect(ok).toBe(true)
  expect([...new Set(checks.map(({ check }) => check))]).toEqual([
    'hooks',
    'daemon',
    'port',
    'model',
    'index',
    'disk',
    'settings',
  ])
  expect(checks.map(({ message }) => message).join()).toContain('warned of its repeat')
})

test('missing hooks and broken settings are faults, each with its remedy', async () => {
  const box = sandbox()
  box.write(box.paths.config, '{\n  "gates": {,\n}')
  expect(await faults(box)).toEqual([
    fault('hooks', 'No agent', 'advisor init'),
    fault('settings', box.paths.config, 'Correct'),
  ])
})

test('a moved package blocks no call, `doctor` names it, and `init` repairs it', async () => {
  const box = sandbox()
  const first = installCopy(box, 'first')
  await first.cli(INIT)
  renameSync(first.folder, join(box.root, 'moved'))
  expect(await box.rawHook('{"hook_event_name":"PreToolUse"}')).toEqual({ code: 0, stdout: '', stderr: '' })
  expect(await faults(box)).toEqual([fault('hooks', first.folder, 'advisor init')])
  await box.json(INIT)
  expect(await faults(box)).toEqual([])
})

test('with a moved Node the hook uses the one on the PATH, and `doctor` names it', async () => {
  const box = sandbox()
  await box.json(INIT)
  box.write(box.paths.launcher, readFileSync(box.paths.launcher, 'utf8').replace(/^node=.*/m, "node='/gone/node'"))
  expect(decisionOf(await box.before('git push --force origin main'))).toBe('ask')
  expect(await faults(box)).toEqual([fault('hooks', '/gone/node', 'advisor init')])
})

test("an install from npx's cache works, with a warning, and a deleted hook script is a fault", async () => {
  const box = sandbox()
  await installCopy(box, '_npx/1a2b/node_modules/advisor').cli(INIT)
  expect(await box.cli(['doctor'])).toMatchObject({ code: 0, stdout: expect.stringContaining("npx's cache") })
  rmSync(box.paths.launcher)
  expect(await faults(box)).toEqual([fault('hooks', 'is missing', 'advisor init')])
})
