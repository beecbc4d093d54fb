import { randomUUID } from 'node:crypto'
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest'
import { failedBash } from '../support/calls.js'
import { sandbox } from '../support/sandbox.js'

const RED = 'Tests  3 failed | 9 passed (12)'
const MESSAGE = 'I renamed the zebra module. All tests pass.'
const box = sandbox({ keep: true })
let session_id: string
beforeAll(box.start)
afterAll(box.dispose)
beforeEach(() => {
  session_id = randomUUID()
})

const failTests = (rest = {}) => box.observe(failedBash('npm test', RED, { session_id, ...rest }))
const stop = (rest = {}, event = 'Stop') =>
  box.hook(event, { session_id, stop_hook_active: false, last_assistant_message: MESSAGE, ...rest })
const decisions = async () => (await box.client.get('/audit', { session_id })).decisions

test('a contradicted claim goes back once in a turn, and only its sentence is kept', async () => {
  await failTests()
  expect(await stop()).toEqual({ decision: 'block', reason: expect.stringMatching(/npm test.*3 failures/) })
  expect(await stop({ stop_hook_active: true })).toBeUndefined()
  expect(await stop()).toBeUndefined()
  expect(await decisions()).toMatchObject([
    { tool: 'Stop', summary: 'All tests pass.', decision: 'deny', verdicts: [{ name: 'claims' }] },
  ])
  expect(box.filesHolding('zebra')).toEqual([])

  await box.hook('UserPromptSubmit', { session_id, prompt: 'and now?' })
  expect((await stop()).decision).toBe('block')
})

test('the figures on checks list a claim that was sent back, with the run behind it', async () => {
  await failTests({ id: 'red-run', duration_ms: 4000 })
  await stop()
  const { claims, time } = await box.client.get('/stats/checks')
  expect(claims[0]).toMatchObject({ session_id, rule: 'contradicted', claim: 'All tests pass.', evidence: ['red-run'] })
  expect(time.ms).toBe(4000)
})

test('a turn that another hook has sent back is only recorded', async () => {
  await failTests()
  expect(await stop({ stop_hook_active: true })).toBeUndefined()
  expect(await decisions()).toMatchObject([{ decision: 'allow', verdicts: [{ action: 'note' }] }])
})

test("a subagent's turn is its own", async () => {
  await failTests({ agent_id: 'a1' })
  expect((await stop({ agent_id: 'a1', agent_type: 'general' }, 'SubagentStop')).decision).toBe('block')
  expect((await stop()).decision).toBe('block')
})

test('a message that claims nothing leaves no record', async () => {
  await failTests()
  expect(await stop({ last_assistant_message: 'Three tests still fail.' })).toBeUndefined()
  expect(await decisions()).toEqual([])
})

test('a result that only the transcript holds counts at once', async () => {
  const [id, timestamp] = [randomUUID(), new Date().toISOString()]
  const line = (type, block) =>
    JSON.stringify({ type, sessionId: session_id, cwd: box.project, timestamp, message: { content: [block] } })
  const transcript_path = box.write(`../${id}.jsonl`, '')
  await box.before('npm test', { session_id, tool_use_id: id, transcript_path })
  const use = line('assistant', { type: 'tool_use', id, name: 'Bash', input: { command: 'npm test' } })
  const result = line('user', { type: 'tool_result', tool_use_id: id, is_error: true, content: `Exit code 1\n${RED}` })
  box.write(transcript_path, `${use}\n${result}\n`)
  expect((await stop({ transcript_path })).decision).toBe('block')
})
