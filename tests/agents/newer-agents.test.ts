import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { readTranscript } from '../../agents/transcript-file.js'
import { teachWrongFlag, WRONG_FLAG } from '../support/calls.js'
import { run, sandbox } from '../support/sandbox.js'
import { SH } from '../support/system.js'
import { captured, eventOf, payload } from './payloads.js'

const outcomesIn = async (...path) =>
  (await readTranscript(captured(...path))).calls.map(({ parameters, outcome }) => [parameters.command, outcome])

it("Copilot's failures, denials and background commands are not successes", async () => {
  expect(await outcomesIn('copilot', 'transcript.jsonl')).toEqual(
    expect.arrayContaining([
      ['echo DENYME', 'BLOCKED'],
      ['sleep 3', 'UNKNOWN'],
    ]),
  )
  expect(eventOf(payload('copilot', 'edit-failed.post')).calls).toMatchObject([{ tool: 'Edit', outcome: 'FAILURE' }])
})

it("a Copilot subagent's calls belong to the session, and its task is no prompt", async () => {
  const { calls, prompts } = await readTranscript(captured('copilot', 'transcript.jsonl'))
  const [{ id, agent_id, session_id }] = eventOf(payload('copilot', 'subagent-shell.post')).calls
  expect(calls.filter((call) => call.agent_id)).toMatchObject([{ id, agent_id, session_id }])
  expect(session_id).toBe(payload('copilot', 'prompt').sessionId)
  expect(prompts.map(({ text }) => text)).toEqual(['Go.'])
  expect(eventOf(payload('copilot', 'subagent-prompt')).kind).toBe('other')
})

it("a Copilot call is one call, also when forgotten, where its transcript's clock lags behind its hook's", async () => {
  const box = sandbox()
  await box.json(['init', '--yes', '--agent', 'copilot'])
  await box.start()
  const transcriptPath = captured('copilot', 'transcript.jsonl')
  const fire = (name, lag = 0) => {
    const given = payload('copilot', name)
    return box.rawHook(JSON.stringify({ ...given, timestamp: given.timestamp - lag, transcriptPath }))
  }
  const idsOf = async (wanted) =>
    (await box.exported()).filter(({ parameters }) => parameters.command === wanted).map(({ id }) => id)
  await fire('shell-ok.pre', 2)
  await fire('shell-ok.post')
  const ids = await idsOf('echo hello')
  expect(ids).toHaveLength(1)

  await fire('stop')
  await expect.poll(() => idsOf('echo DENYME')).toHaveLength(1)
  expect(await idsOf('echo hello')).toEqual(ids)
  await box.json(['import', transcriptPath])
  expect(await idsOf('echo hello')).toEqual(ids)

  await box.json(['forget', ids[0]])
  await box.json(['import', transcriptPath])
  expect(await idsOf('echo hello')).toEqual([])
})

it("OpenCode's timeouts are failures, and its user's rules are blocks", async () => {
  expect(await outcomesIn('opencode', 'opencode.db')).toEqual(
    expect.arrayContaining([
      ['sleep 3', 'FAILURE'],
      ['echo ruled', 'BLOCKED'],
    ]),
  )
})

it('a file that is no database is named, and the import goes on', async () => {
  const box = sandbox()
  const broken = box.write('opencode.db', 'not a database, though long enough to be taken for the start of one')
  const { code, stderr } = await box.cli(['import', broken, captured('copilot', 'transcript.jsonl')])
  expect([code, stderr]).toEqual([1, expect.stringContaining(`${broken} was not imported: file is not a database`)])
  expect((await box.exported()).length).toBeGreaterThan(5)
})

it.each([
  ['copilot', '.copilot/hooks/advisor.json'],
  ['opencode', '.config/opencode/plugins/advisor.js'],
  ['cursor', '.cursor/hooks.json'],
])('%s: doctor finds what init wrote, and uninstall leaves nothing', async (agent, path) => {
  const box = sandbox()
  await box.json(['init', '--yes', '--agent', agent])
  expect((await box.cli(['doctor'])).stdout).toContain(path)
  await box.json(['uninstall'])
  expect(existsSync(join(box.userHome, path.split('/')[0]))).toBe(false)
})

it("Cursor is answered once, though it also runs Claude Code's hooks, and never with nothing", async () => {
  const box = sandbox()
  for (const agent of ['cursor', 'claude']) await box.json(['init', '--yes', '--agent', agent])
  await box.start()
  await teachWrongFlag(box)
  const hooksIn = (file) => JSON.parse(readFileSync(join(box.userHome, file), 'utf8')).hooks
  const [own] = hooksIn('.cursor/hooks.json').preToolUse
  const [borrowed] = hooksIn('.claude/settings.json').PreToolUse[0].hooks
  async function fire({ command }, file, fields) {
    const input = JSON.stringify({ ...payload('cursor', file), cwd: box.project, ...fields })
    const { stdout } = await run(SH, ['-c', command], { input, env: { ...box.env, CURSOR_VERSION: '2.4.0' } })
    return JSON.parse(stdout)
  }
  const mistake = { tool_input: { command: WRONG_FLAG.command }, tool_use_id: 'use-9' }
  expect(await fire(borrowed, 'shell-ok.pre', mistake)).toEqual({})
  expect(await fire(own, 'shell-ok.pre', mistake)).toMatchObject({
    permission: 'deny',
    agent_message: expect.stringContaining(WRONG_FLAG.remedy),
  })
  for (const hook of [borrowed, own]) await fire(hook, 'denied.post', mistake)
  expect(await fire(own, 'shell-ok.pre')).toEqual({})
  expect((await box.exported()).filter(({ agent }) => agent)).toMatchObject([
    { outcome: 'BLOCKED', blocked_by: 'advice' },
  ])
})
