import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { sandbox } from '../support/sandbox.js'
import { bash, runClaude, subagent } from './rig/claude.js'
import { installedFor, MISTAKE, REMEDY, runsOf } from './rig/installed.js'
import { stringsIn } from './rig/stand-in.js'

it('warns one session of Claude Code about a failure in the one before, and finds it by meaning', async () => {
  const box = await installedFor(['claude'], { embeddings: true })
  const first = await runClaude(box, [bash(MISTAKE), bash(REMEDY), bash('date'), bash('git status')])
  expect(first.calls[0]).toMatchObject({ isError: true, result: 'Exit code 1\nunknown flag: --stat' })
  expect(first.calls.map(({ seen }) => seen).join()).not.toContain('advisor:')

  const second = await runClaude(box, [bash(MISTAKE), bash(REMEDY)])
  expect(second.sessionId).not.toBe(first.sessionId)
  expect(second.calls[0].result).toMatch(/advisor: .*previous.*unknown flag: --stat/)
  expect(second.calls[0].result).toContain(REMEDY)
  expect(second.calls[1].seen).not.toContain('advisor:')

  // No word of this query is in the call or in its output.
  await box.indexed()
  const { results } = await box.client.post('/search', { query: 'unrecognised option', limit: 1 })
  expect(results[0].observation).toMatchObject({ parameters: { command: MISTAKE }, outcome: 'FAILURE' })
})

it('knows from the first session what happened before it was installed', async () => {
  const box = sandbox()
  await runClaude(box, [bash('git log --nonsense')])
  expect((await box.json(['init', '--yes', '--agent', 'claude'])).imported).toMatchObject({ added: 1, failures: 1 })
  const { calls } = await runClaude(box, [bash('git log --nonsense')])
  expect(calls[0].seen).toMatch(/advisor: .*--nonsense/)
})

it('never approves a call, and leaves no trace once uninstalled', async () => {
  const box = await installedFor(['claude'])
  await runClaude(box, [bash(MISTAKE)])
  const unapproved = await runClaude(box, [bash(MISTAKE)], { allow: '' })
  expect(unapproved.calls[0].result).toMatch(/approval/)

  await box.json(['uninstall'])
  expect((await runClaude(box, [bash(MISTAKE)])).calls[0].seen).not.toContain('advisor:')
  expect(await box.json(['status'])).toMatchObject({ running: false, observations: 2 })
})

it("a user's deny rule holds against a fix", async () => {
  const box = await installedFor(['claude'])
  await runClaude(box, [bash(MISTAKE), bash(REMEDY)])
  const { calls } = await runClaude(box, [bash(MISTAKE), bash(REMEDY)], {
    flags: ['--disallowedTools', `Bash(${REMEDY})`],
  })
  expect(calls[1].result).toMatch(/denied/)
  expect(runsOf(box)).toEqual(['--stat', '--name-only'])
})

it('a subagent is briefed as it starts', async () => {
  const box = await installedFor(['claude'])
  await box.json(['rules', 'add', 'Write prices in cents'])
  const { requests } = await runClaude(box, [subagent('Look around', [])])
  const own = requests.map(({ messages }) => stringsIn(messages)).filter((told) => !told.includes('Go.'))
  expect(own.find((told) => told.includes('Look around'))).toContain('Write prices in cents')
})

it('though the hook after a call is asynchronous, remedies and the results of checks come in time', async () => {
  const box = await installedFor(['claude'], {
    config: { gates: { verification: { mode: 'enforce' } }, advice: { pauses: false } },
  })
  const { hooks } = JSON.parse(readFileSync(join(box.userHome, '.claude/settings.json'), 'utf8'))
  expect(hooks.PostToolUse[0].hooks[0].async).toBe(true)
  box.write('package.json', { scripts: { test: 'echo "Tests: 3 failed, 1 passed"; exit 1' } })
  await box.start()
  // The lesson is taught while the call runs, so that only the hooks after it can give the remedy.
  const masked = `touch started; until [ -e go ]; do sleep 0.1; done; ${MISTAKE} 2>&1 | tail`
  const session = runClaude(box, [
    bash(masked),
    [bash('npm test 2>&1 | tail'), bash('git commit --allow-empty -m Done')],
  ])
  await expect.poll(() => existsSync(join(box.project, 'started'))).toBe(true)
  await box.observe({
    parameters: { command: MISTAKE },
    session_id: 'a',
    outcome: 'FAILURE',
    output: 'unknown flag: --stat',
  })
  await box.observe({ parameters: { command: REMEDY }, session_id: 'a' })
  box.write('go', '')
  const { calls } = await session
  expect(calls[0].seen).toContain(`What worked: ${REMEDY}`)
  expect(calls[2].result).toMatch(/advisor gate verification.*npm test/s)
})

it('the shell that Claude Code starts for a hook reads the launcher itself, so no second one is started', async () => {
  const box = await installedFor(['claude'])
  const log = join(box.root, 'shells')
  box.write(box.paths.launcher, `echo "$0" >>'${log}'\n${readFileSync(box.paths.launcher, 'utf8')}`)
  await runClaude(box, [bash('date')])
  expect(new Set(readFileSync(log, 'utf8').trim().split('\n'))).toEqual(new Set(['/bin/sh']))
})
