import { join } from 'node:path'
import { afterAll, beforeAll, expect, it } from 'vitest'
import { MAX_BODY_BYTES } from '../../toolcall/limits.js'
import { sandbox } from '../support/sandbox.js'
import { eventOf, payload } from './payloads.js'

let box
beforeAll(async () => {
  box = sandbox({ keep: true })
  await box.start()
  await box.json(['rules', 'add', 'Leave the snapshots', '--forbid-path', 'db/snapshots/'])
})
afterAll(() => box.dispose())

const CALL_FIELDS = {
  copilot: (toolName, toolArgs) => ({ toolName, toolArgs }),
  opencode: (tool, args) => ({ tool, args }),
  cursor: (tool_name, tool_input) => ({ tool_name, tool_input }),
}

async function replyTo(agent, tool, input) {
  const sent = { ...payload(agent, 'shell-ok.pre'), cwd: box.project, ...CALL_FIELDS[agent](tool, input) }
  return (await box.rawHook(JSON.stringify(sent))).stdout
}

it.each([
  ['copilot', 'bash', 'command'],
  ['copilot', 'apply_patch', 'input'],
  ['opencode', 'apply_patch', 'patchText'],
  ['cursor', 'Shell', 'command'],
])('%s: a call of %s that is too large to check is stopped', async (agent, tool, field) => {
  expect(await replyTo(agent, tool, { [field]: 'x'.repeat(MAX_BODY_BYTES) })).toContain('too large to check')
})
