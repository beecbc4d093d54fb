import { expect, it } from 'vitest'
import { sandbox } from '../support/sandbox.js'
import { bash, runClaude } from './rig/claude.js'
import { installedFor, MISTAKE, REMEDY } from './rig/installed.js'

it('warns one session of Claude Code about a failure in the one before, and finds it by meaning', async () => {
  const box = await installedFor(['claude'], { embeddings: true })
  const first = await runClaude(box, [bash(MISTAKE), bash(REMEDY), bash('date'), bash('git status')])
  expect(first.calls[0]).toMatchObject({ isError: true, result: 'Exit code 1\nunknown flag: --stat' })
  expect(first.calls.map(({ seen }) => seen).join()).not.toContain('advisor:')

  const second = await runClaude(box, [bash(MISTAKE), bash(REMEDY)])
  expect(second.sessionId).not.toBe(first.sessionId)
  expect(second.calls[0].context).toMatch(/advisor: .*previous.*unknown flag: --stat/)
  expect(second.calls[0].context).toContain(`What worked: ${REMEDY}`)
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
  expect(calls[0].context).toMatch(/advisor: .*--nonsense/)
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
