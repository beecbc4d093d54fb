// The pipeline with the daemon's real backend, in this process, so that its work can be counted.
import { mkdirSync, rmSync, statSync } from 'node:fs'
import { parse } from 'unbash'
import { expect, onTestFinished, test, vi } from 'vitest'
import { readCall } from '../../commands/call.js'
import { record } from '../../daemon/data/record.js'
import { journaledRules, proposeRule } from '../../daemon/data/rules/journal.js'
import { HookBackend } from '../../daemon/hooks/backend.js'
import { followSpool } from '../../daemon/hooks/spool.js'
import { Daemon } from '../../daemon/state/daemon.js'
import { spool } from '../../hook/delivery.js'
import { readHook } from '../../hook/payload.js'
import { answerHook, commitAnswer } from '../../hook/pipeline.js'
import { surroundingsOf } from '../../hook/surroundings.js'
import { ruleFrom } from '../../rules/rule.js'
import { loadSettings } from '../../settings/load.js'
import { contextOf, decisionOf, failedBash, reasonOf } from '../support/calls.js'
import { sandbox } from '../support/sandbox.js'

vi.mock('unbash', { spy: true })
vi.mock('../../commands/call.js', { spy: true })
vi.mock('../../settings/load.js', { spy: true })

async function inProcess() {
  vi.stubEnv('ADVISOR_EMBEDDINGS', 'off')
  const box = sandbox()
  mkdirSync(box.paths.home, { recursive: true })
  const daemon = await Daemon.open(box.paths, { id: 'test', time: 0, version: '0' }, () => {})
  onTestFinished(() => daemon.close())
  const backend = new HookBackend(daemon)
  const env = { ...box.env, CLAUDE_PROJECT_DIR: box.project, CLAUDE_CODE_SESSION_ATTENDED: '1' }
  async function answer(fields, isDelivered = true) {
    const hook = await readHook(Buffer.from(JSON.stringify({ session_id: 's1', cwd: box.project, ...fields })), env)
    const surroundings = surroundingsOf(box.paths, box.project, env, 'daemon')
    const outcome = await answerHook(hook, surroundings, backend)
    if (isDelivered) await commitAnswer(hook, surroundings, backend, outcome)
    return outcome.stdout
  }
  return { box, daemon, backend, answer }
}

const before = (command) => ({
  hook_event_name: 'PreToolUse',
  tool_name: 'Bash',
  tool_use_id: 't1',
  tool_input: { command },
})

test('a call is parsed once and the settings are loaded once, by gates, advice and rules together', async () => {
  const { box, daemon, answer } = await inProcess()
  record(daemon, failedBash('make deploy', 'make: *** No rule to make target', { cwd: box.project }))
  daemon.saveSnapshots()
  vi.clearAllMocks()
  const command = 'cd web && npm run build && git status --short | head'
  await answer(before(command))
  expect(parse.mock.calls.map(([source]) => source)).toEqual([command])
  expect([readCall.mock.calls.length, loadSettings.mock.calls.length]).toEqual([1, 1])
  expect(daemon.store.decision('t1')).toMatchObject({ decision: 'allow' })

  // Recording its result, learning from it and the batch that repeats it use that reading too.
  const { hook_event_name, ...use } = before(command)
  await answer({ ...use, hook_event_name: 'PostToolUse', tool_response: { stdout: 'built' } })
  await answer({ hook_event_name: 'PostToolBatch', tool_calls: [{ ...use, tool_response: 'built' }] })
  daemon.saveSnapshots()
  expect(daemon.store.observation('t1')).toMatchObject({ outcome: 'SUCCESS' })
  expect(parse.mock.calls.map(([source]) => source)).toEqual([command])
})

test('a reply that is lost writes nothing, and is given again', async () => {
  const { box, daemon, answer } = await inProcess()
  proposeRule(daemon, ruleFrom({ text: 'Keep commits small' }, 'agent'))
  const size = statSync(box.paths.journal).size
  const start = (isDelivered) => answer({ hook_event_name: 'SessionStart', source: 'startup' }, isDelivered)

  const replies = [await start(false)]
  expect(statSync(box.paths.journal).size).toBe(size)
  replies.push(await start(true), await start(true))
  expect(replies.map((reply) => reply.includes('Keep commits small'))).toEqual([true, true, false])
  expect(journaledRules(daemon)).toMatchObject([{ proposal: 'announced' }])
})

test('a spooled call that the watch on the folder misses is taken at the next hook', async () => {
  const { box, daemon, backend } = await inProcess()
  // With a file in the folder's place, no watch begins.
  box.write(box.paths.spool, '')
  await followSpool(daemon, backend)()
  rmSync(box.paths.spool)
  const calls = [failedBash('make deploy', 'make: *** No rule to make target', { id: 'missed', cwd: box.project })]
  spool(box.paths, { agent: 'claude', hook: 'PostToolUseFailure', kind: 'after-call', calls })
  daemon.emit('hook', {}, {})
  await expect.poll(() => daemon.store.observation('missed')?.outcome).toBe('FAILURE')
})

test("a proposal's notice arrives also where the Node client has to run the session's init command", async () => {
  const box = sandbox({ config: { gates: { 'session-init': { mode: 'enforce', command: 'echo ready' } } } })
  await box.json(['rules', 'add', 'Keep commits small', '--propose'])
  const reply = await box.hook('SessionStart', { source: 'startup' })
  expect([reply.systemMessage, contextOf(reply)]).toEqual([
    expect.stringContaining('Keep commits small'),
    expect.stringContaining('ready'),
  ])
})

test("the question about `rules accept` shows the rule's text and its trial", async () => {
  const box = sandbox()
  await box.start()
  await box.observe({ parameters: { command: 'npm install zod' } })
  const { id } = await box.json(['rules', 'add', 'Add with pnpm', '--forbid-command', 'npm install *', '--propose'])
  const reply = await box.before(`advisor rules accept ${id}`)
  expect(decisionOf(reply)).toBe('ask')
  expect(reasonOf(reply)).toMatch(/Add with pnpm[\s\S]*npm install zod/)
})
