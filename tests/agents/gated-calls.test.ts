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

const SNAPSHOT = 'db/snapshots/a'

it.each([
  ['copilot', 'create', { path: '~/.copilot/hooks/advisor.json', file_text: 'x' }, '[self]'],
  ['opencode', 'write', { filePath: '~/.config/opencode/plugins/advisor.js', content: 'x' }, '[self]'],
  ['cursor', 'Write', { path: '~/.cursor/hooks.json', contents: 'x' }, '[self]'],
  ['copilot', 'grep', { pattern: 'KEY', paths: ['src', '.env'], output_mode: 'content' }, '[credentials]'],
  ['cursor', 'Grep', { pattern: 'KEY', path: '.env' }, '[credentials]'],
  ['copilot', 'str_replace_editor', { command: 'create', path: SNAPSHOT, file_text: 'x' }, 'Leave the snapshots'],
  ['copilot', 'str_replace_editor', { command: 'insert', path: SNAPSHOT, new_str: 'x' }, 'Leave the snapshots'],
  ['opencode', 'multiedit', { filePath: SNAPSHOT, edits: [{ oldString: 'a', newString: 'b' }] }, 'Leave the snapshots'],
  ['opencode', 'patch', { patchText: `*** Add File: ${SNAPSHOT}\n+x` }, 'Leave the snapshots'],
  ['cursor', 'EditNotebook', { target_notebook: SNAPSHOT, new_string: 'x' }, 'Leave the snapshots'],
])('%s: the gates see the file in %s %j', async (agent, tool, input, reason) => {
  box.write('.env', 'KEY=1')
  expect(await replyTo(agent, tool, input)).toContain(reason)
})

it.each([
  ['copilot', { toolName: 'str_replace_editor', toolArgs: { command: 'view', path: 'a.ts' } }],
  ['cursor', { tool_name: 'SemanticSearch', tool_input: { query: 'where is the cart' } }],
])('%s: what %j shows of a file is not kept', (agent, call) => {
  expect(eventOf({ ...payload(agent, 'shell-ok.post'), ...call }).calls).toMatchObject([{ output: '' }])
})

it.each(['home/.copilot/config.json', 'home/.copilot/settings.json', 'shop/.github/copilot/settings.local.json'])(
  "switching Copilot's hooks off in %s is asked about, and another setting is not",
  async (file) => {
    const create = (settings) =>
      replyTo('copilot', 'create', { path: join(box.root, file), file_text: JSON.stringify(settings) })
    expect(await create({ disableAllHooks: true })).toContain('[self]')
    expect(await create({ theme: 'dark' })).not.toContain('[self]')
  },
)
