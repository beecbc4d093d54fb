import { expect, it } from 'vitest'
import { canRewrite, carriesContext, writeReply } from '../../../agents/index.js'
import { eventOf, payload } from '../payloads.js'

const read = (name, changes) => eventOf({ ...payload('gemini', name), ...changes })

it.each([
  ['shell-notfound.post', 'FAILURE', 'Exit code 127\n/usr/bin/bash: line 4: pnpmx: command not found'],
  ['shell-silent-exit1.post', 'FAILURE', 'Exit code 1'],
  ['shell-signal.post', 'FAILURE', 'Exit code 143\nSignal: 15'],
  ['shell-ok-prints-exit-code.post', 'SUCCESS', 'a\nExit Code: 3'],
  ['edit-fail.post', 'FAILURE', expect.stringMatching(/^Could not find an exact match/)],
  ['write-ok.post', 'SUCCESS', ''],
])('%s is %s', async (name, outcome, output) => {
  expect((await read(name)).calls).toMatchObject([{ outcome, output }])
})

it.each([
  ['Output: a\nExit Code: 3\nExit Code: 3\nProcess Group PGID: 1', 'a\nExit Code: 3', 'FAILURE'],
  ['Output: Exit Code: 3\nExit Code: 3\nProcess Group PGID: 1', 'Exit Code: 3', 'FAILURE'],
  [
    'Output: a\nExit Code: 3\nProcess Group PGID: 1',
    [[{ text: 'a' }], [{ text: 'Exit ' }, { text: 'Code: 3' }]],
    'SUCCESS',
  ],
  [
    'Command: ls\nOutput: a\nError: (none)\nExit Code: 0\nSignal: (none)\nBackground PIDs: (none)\nProcess Group PGID: 1',
    'a',
    'SUCCESS',
  ],
  ['Output: a\nExit Code: 2\nProcess Group PGID: 1\n\n<hook_context>advisor: careful</hook_context>', 'a', 'FAILURE'],
  ['Command moved to background (PID: 8). Output hidden.', '', 'UNKNOWN'],
  ['Command was cancelled by user before it could complete.', '', 'CANCELLED'],
  ['Command was automatically cancelled because it exceeded the timeout of 5.0 minutes', '', 'FAILURE'],
])('reads %j', async (llmContent, returnDisplay, outcome) => {
  const { calls } = await read('shell-ok.post', { tool_response: { llmContent, returnDisplay } })
  expect(calls[0].outcome).toBe(outcome)
  expect(calls[0].output).not.toMatch(/PGID|advisor/)
})

it.each([
  ['run_shell_command', { command: 'ls', dir_path: 'src' }, { tool: 'Bash', cwd: '/home/dev/shop/src' }],
  [
    'read_file',
    { file_path: '.env', start_line: 3, end_line: 4 },
    { tool: 'Read', parameters: { file_path: '/home/dev/shop/.env', offset: 3, limit: 2 } },
  ],
  [
    'grep_search',
    { pattern: 'a', dir_path: 'src' },
    { tool: 'Grep', parameters: { pattern: 'a', path: '/home/dev/shop/src', output_mode: 'content' } },
  ],
  [
    'web_fetch',
    { prompt: 'Read https://example.com/a now' },
    { tool: 'WebFetch', parameters: { url: 'https://example.com/a' } },
  ],
])('maps %s', async (tool_name, tool_input, call) => {
  expect((await read('shell-ok.pre', { tool_name, tool_input })).calls).toMatchObject([call])
})

it('names an MCP tool as Claude Code does', async () => {
  const mcp_context = { server_name: 'my_db', tool_name: 'query' }
  expect((await read('shell-ok.pre', { tool_name: 'mcp_my_db_query', mcp_context })).calls[0].tool).toBe(
    'mcp__my_db__query',
  )
})

it('counts repeats as separate calls when there is no transcript', async () => {
  expect((await read('shell-exit1.post')).calls[0].id).not.toBe((await read('shell-exit1.post')).calls[0].id)
})

it.each([
  ['shell-ok.pre', false],
  ['shell-exit1.post', true],
  ['edit-ok.post', true],
  ['edit-fail.post', false],
  ['before-agent', true],
])('context with %s reaches the model: %s', async (name, arrives) => {
  expect(carriesContext(await read(name))).toBe(arrives)
})

it('rewrites a read in its own terms, and declines a parameter that its tool lacks', () => {
  const event = read('shell-ok.pre', { tool_name: 'read_file', tool_input: { file_path: 'a.log', start_line: 21 } })
  const { tool_input } = JSON.parse(writeReply(event, { rewrite: { limit: 100 } })).hookSpecificOutput
  expect(tool_input).toEqual({ file_path: 'a.log', start_line: 21, end_line: 120 })
  expect(canRewrite(event, { pages: '1-5' })).toBe(false)
})

it("leaves hooks' context out of a prompt", () => {
  const prompt = '<hook_context>advisor: never use npm\nat all</hook_context>\n\nfix the cart'
  expect(read('before-agent', { prompt })).toMatchObject({ kind: 'prompt', text: 'fix the cart' })
})

it("puts the model's note into a denial", async () => {
  const reply = writeReply(await read('shell-ok.pre'), {
    stop: { action: 'deny', reason: 'why' },
    context: 'note',
  })
  expect(JSON.parse(reply)).toEqual({ decision: 'deny', reason: 'why\nnote' })
})
