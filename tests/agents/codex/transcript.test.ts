import { join } from 'node:path'
import { expect, it } from 'vitest'
import { readTranscript } from '../../../agents/transcript-file.js'
import { contextUse } from '../../../agents/transcripts.js'
import { summaryOf } from '../../../toolcall/parameters.js'
import { captured } from '../payloads.js'
import { jsonLines, save, scratch } from '../scratch.js'

const git = { branch: 'main', repository_url: 'git@github.com:Acme/shop.git' }
const header = { type: 'session_meta', payload: { id: 's', cwd: '/gone/shop', git } }
const event = (payload) => ({ type: 'event_msg', payload })
const exchange = (call_id, name, input, output) => [
  {
    type: 'response_item',
    payload: { call_id, name, ...(typeof input === 'string' ? { input } : { arguments: JSON.stringify(input) }) },
  },
  { type: 'response_item', payload: { call_id, output } },
]
const saved = (lines) => save(join(scratch(), 'rollout.jsonl'), jsonLines([header, ...lines]))
const callsIn = async (...lines) => (await readTranscript(saved(lines.flat()))).calls
const brief = (call) => `${summaryOf(call)}: ${call.outcome}`

it('reads a session of direct calls', async () => {
  const { calls } = await readTranscript(captured('codex', 'transcript-direct-tools.jsonl'))
  expect(calls.map(brief)).toEqual([
    'echo hello: SUCCESS',
    'echo boom >&2; exit 1: FAILURE',
    'pnpmx test: FAILURE',
    'false: FAILURE',
    'Edit /home/dev/shop/src/cart.ts: SUCCESS',
    'Edit /home/dev/shop/src/cart.ts: FAILURE',
    'pwd: SUCCESS',
    'echo start; sleep 2; echo late; exit 3: FAILURE',
    'Write /home/dev/shop/src/cart.ts/x.ts: FAILURE',
  ])
  expect(calls[6].cwd).toBe('/home/dev/shop/src')
})

it('finds a patch that did not fit in the script that tried it', async () => {
  const { calls } = await readTranscript(captured('codex', 'transcript.jsonl'))
  expect(calls.at(-1)).toMatchObject({
    tool: 'Edit',
    outcome: 'FAILURE',
    output: expect.stringMatching(/^apply_patch verif/),
  })
})

it('guesses nothing about a script of several calls', async () => {
  const script = 'await tools.exec_command({cmd:"a"}); await tools.exec_command({cmd:"b"})'
  const output = [{ text: 'Script error:\nCommand blocked by PreToolUse hook: no' }]
  expect(await callsIn(exchange('c', 'exec', script, output))).toEqual([])
})

it('follows a command that is polled to its end', async () => {
  const running = exchange('a', 'exec_command', { cmd: 'make' }, 'Process running with session ID 7\nOutput:\nstart\n')
  const poll = exchange('b', 'write_stdin', { session_id: 7 }, 'Process exited with code 2\nOutput:\nlate\n')
  expect(await callsIn(running)).toMatchObject([{ id: 's:a', outcome: 'UNKNOWN' }])
  expect(await callsIn(running, poll)).toMatchObject([
    { id: 's:a', outcome: 'FAILURE', output: 'Exit code 2\nstart\nlate' },
  ])
})

it('reads the forms of older versions', async () => {
  const calls = await callsIn(
    exchange('a', 'shell', { command: ['bash', '-lc', 'ls x'] }, '{"output":"no x","metadata":{"exit_code":2}}'),
    exchange('b', 'shell', { command: ['git', 'commit', '-m', "it's"] }, 'exec command rejected by user'),
    exchange('c', 'shell_command', { command: 'pwd' }, 'Exit code: 0\nWall time: 0 seconds\nOutput:\n/'),
    exchange('d', 'exec_command', { cmd: 'sleep 9' }, 'aborted by user after 2.0s'),
    event({
      type: 'mcp_tool_call_end',
      call_id: 'e',
      invocation: { server: 'db', tool: 'q' },
      result: { Err: 'down' },
    }),
  )
  expect(calls.map(brief)).toEqual([
    'ls x: FAILURE',
    "git commit -m 'it'\\''s': REFUSED",
    'pwd: SUCCESS',
    'sleep 9: CANCELLED',
    'mcp__db__q {}: FAILURE',
  ])
})

it('places the calls of a deleted worktree by its remote', async () => {
  const calls = await callsIn(exchange('a', 'exec_command', { cmd: 'ls', workdir: 'src' }, ''))
  expect(calls).toMatchObject([{ project: 'github.com/acme/shop', branch: 'main', cwd: '/gone/shop/src' }])
})

it('tells how full the context is', () => {
  const info = { last_token_usage: { total_tokens: 50 }, model_context_window: 200 }
  const transcript = saved([event({ type: 'token_count', info }), event({ type: 'token_count', info: null })])
  expect(contextUse({ agent: 'codex', transcript })).toBe(0.25)
})
