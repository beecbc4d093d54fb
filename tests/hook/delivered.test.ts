import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest'
import { contextOf, decisionOf, teachWrongFlag, WRONG_FLAG } from '../support/calls.js'
import { PACKAGE, run, sandbox } from '../support/sandbox.js'
import { describePosix } from '../support/system.js'

const REFUSAL = "The user doesn't want to proceed with this tool use. The tool use was rejected."
const box = sandbox({ keep: true })
let pid: number
let session_id: string
beforeAll(async () => {
  pid = (await box.start()).pid
})
beforeEach(() => {
  session_id = randomUUID()
})
afterAll(box.dispose)

const use = (command, tool_use_id = randomUUID()) => ({
  session_id,
  tool_name: 'Bash',
  tool_input: { command },
  tool_use_id,
})
const decisions = async () => (await box.client.get('/audit', { session_id })).decisions

/** Proposes a call, which the person then refuses. Gives what advisor had decided. */
async function refuse(command, words = '') {
  const call = use(command)
  const reply = await box.hook('PreToolUse', call)
  const tool_response = words ? `${REFUSAL} To tell you how to proceed, the user said:\n${words}` : REFUSAL
  await box.hook('PostToolBatch', { session_id, tool_calls: [{ ...call, tool_response }] })
  return decisionOf(reply)
}

describe('a call that the person forbade', () => {
  test.each([
    ['make reseed', ''],
    ['./scripts/reset.sh --all', 'no, do not run that'],
  ])('is asked about until they let it through: %s', async (command, again) => {
    expect(await refuse(command, 'no, that wipes my data')).toBeUndefined()
    expect(await refuse(command, again)).toBe('ask')
    // No hook tells of a prompt that was dismissed.
    expect(decisionOf(await box.hook('PreToolUse', use(command)))).toBe('ask')
    const allowed = use(command)
    expect(decisionOf(await box.hook('PreToolUse', allowed))).toBe('ask')
    await box.hook('PostToolUseFailure', { ...allowed, error: 'Exit code 1\nconnection refused' })
    expect(decisionOf(await box.hook('PreToolUse', use(command)))).toBeUndefined()
  })
})

describePosix.each([
  ['the installed hook', (input, env) => box.rawHook(input, { env })],
  [
    'the Node client',
    (input, env) => run('node', [join(PACKAGE, 'dist/hook.cjs')], { input, env: { ...box.env, ...env } }),
  ],
])('with the daemon stalled, %s', (name, send) => {
  async function stalled(command) {
    const call = use(command)
    // A start that has just failed keeps the hook from replacing the daemon.
    box.write(box.paths.startAttempt, 'The daemon cannot start.')
    process.kill(pid, 'SIGSTOP')
    const input = JSON.stringify({ ...call, cwd: box.project, hook_event_name: 'PreToolUse' })
    const { stdout } = await send(input, { ADVISOR_HOOK_WAIT: '0.2' }).finally(() => process.kill(pid, 'SIGCONT'))
    await box.client.get('/status')
    return JSON.parse(stdout || '{}')
  }

  test('stops a forbidden call, and the next', async () => {
    const command = `make wipe-${name.length}`
    await refuse(command, 'no, never do that')
    expect(decisionOf(await stalled(command))).toBe('ask')
    expect(decisionOf(await box.hook('PreToolUse', use(command)))).toBe('ask')
    expect((await decisions()).map(({ decision }) => decision)).toEqual(['ask', 'ask', 'allow'])
  })

  test('leaves no record of advice that nobody saw, and gives it with the next call', async () => {
    await teachWrongFlag(box)
    expect((await stalled(WRONG_FLAG.command)).hookSpecificOutput).toBeUndefined()
    const [only, ...more] = await decisions()
    expect([only.decision, only.advice, more]).toEqual(['allow', undefined, []])
    expect(JSON.stringify(await box.hook('PreToolUse', use(WRONG_FLAG.command)))).toContain(WRONG_FLAG.remedy)
  })
})

test("another hook's rewrite is learned under the call that the agent made", async () => {
  for (const number of [1, 2]) {
    const call = use(`gh issue view ${number} --brief`)
    await box.hook('PreToolUse', call)
    const tool_input = { command: `rtk ${call.tool_input.command}` }
    await box.hook('PostToolUseFailure', { ...call, tool_input, error: 'Exit code 1\nunknown flag: --brief' })
    expect((await box.client.get(`/observations/${call.tool_use_id}`)).parameters).toEqual(call.tool_input)
  }
  expect(contextOf(await box.before('gh issue view 3 --brief'))).toContain('unknown flag: --brief')
})

test('the briefing is a setting', async () => {
  await box.observe({ parameters: { command: 'SHOP_MODE=local pytest' }, output: '3 passed in 0.1s' })
  expect(contextOf(await box.hook('SessionStart', { session_id }))).toContain('SHOP_MODE=local pytest')
  box.configure({ advice: { briefing: false } })
  expect(await box.hook('SessionStart', { session_id: 'unbriefed' })).toBeUndefined()
  box.configure({})
})

test.each([
  ['assess', { calls: [{ tool: 'Bash' }] }, 'parameters'],
  ['history', { input: 7, env: {} }, 'input'],
  ['history', { input: '{}', env: {} }, 'input'],
  ['commit', { agent: 'claude', hook: 'PreToolUse', kind: 'decided', decided: [{ decision: {} }] }, 'decided'],
])('/hook/%s refuses %j', (route, body, field) =>
  expect(box.client.post(`/hook/${route}`, body)).rejects.toMatchObject({
    status: 400,
    message: expect.stringContaining(field),
  }),
)
