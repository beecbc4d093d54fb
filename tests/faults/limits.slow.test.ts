import { describe, expect, test } from 'vitest'
import { MAX_BODY_BYTES } from '../../toolcall/limits.js'
import { decisionOf, reasonOf } from '../support/calls.js'
import { sandbox } from '../support/sandbox.js'

/** A process that outgrows this heap aborts. */
const env = { NODE_OPTIONS: '--max-old-space-size=128' }

const shell = (command) => JSON.stringify({ command })
const [PAYLOAD, COMMAND] = ['too large to check', 'too large or too deeply nested to be checked']
const PAST_A_LIMIT = [
  ['bytes in the payload', PAYLOAD, () => shell('x'.repeat(4 * MAX_BODY_BYTES))],
  ['levels of JSON', PAYLOAD, () => `{"command":"ls","extra":${'['.repeat(5e6)}${']'.repeat(5e6)}}`],
  ['values in JSON', PAYLOAD, () => `{"command":"ls","extra":[${'{},'.repeat(5e6)}{}]}`],
  ['characters in a command', COMMAND, () => shell('ls;'.repeat(3e6))],
  ['levels of substitution', COMMAND, () => shell(`${'echo $('.repeat(1e5)}ls${')'.repeat(1e5)}`)],
]

async function expectAsked(box, input, reason) {
  const head = JSON.stringify({ hook_event_name: 'PreToolUse', session_id: 's1', cwd: box.project, tool_name: 'Bash' })
  const payload = `${head.slice(0, -1)},"tool_input":${input}}`
  const { stdout, stderr } = await box.rawHook(payload, { env: { CLAUDE_CODE_SESSION_ATTENDED: '1' } })
  expect(stderr).toBe('')
  const reply = JSON.parse(stdout)
  expect([decisionOf(reply), reasonOf(reply)]).toEqual(['ask', expect.stringContaining(reason)])
}

describe.each(PAST_A_LIMIT)('under a memory cap, a call with too many %s', (_, reason, input) => {
  test('is asked about by the Node client', () => expectAsked(sandbox({ env }), input(), reason))

  test('is asked about while a daemon runs, which survives it', async () => {
    const box = sandbox({ env })
    // Only a daemon in the foreground inherits the cap.
    const serving = box.cli(['serve'])
    await expect.poll(async () => (await box.json(['status'])).port).toBeGreaterThan(0)
    await expectAsked(box, input(), reason)
    await box.cli(['stop'])
    expect(await serving).toMatchObject({ code: 0, stderr: '' })
  })
})
