import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { readTranscript } from '../../../agents/transcript-file.js'
import { contextUse, recentCalls } from '../../../agents/transcripts.js'
import { summaryOf } from '../../../toolcall/parameters.js'
import { captured, payload } from '../payloads.js'
import { jsonLines, save, scratch } from '../scratch.js'

const fixture = (name) => captured('claude-code', `transcript.${name}.jsonl`)
const saved = (lines) => save(join(scratch(), 's.jsonl'), jsonLines(lines))
const line = (type, content, more) => ({ type, sessionId: 's', message: { role: type, content }, ...more })
const use = (id) => line('assistant', [{ type: 'tool_use', id, name: 'Bash', input: { command: 'make' } }])
const result = (id, more) => line('user', [{ type: 'tool_result', tool_use_id: id, content: 'ok' }], more)
const outcomesIn = async (file) =>
  (await readTranscript(file)).calls.map((call) => `${summaryOf(call)}: ${call.outcome}`)

it('tells failures from blocks, and a missing person from a refusal', async () => {
  expect(await outcomesIn(fixture('headless'))).toEqual([
    'echo hello: SUCCESS',
    'ls dist: FAILURE',
    'Read /home/dev/shop/src/cart.js: SUCCESS',
    'Edit /home/dev/shop/src/cart.js: FAILURE',
    'Edit /home/dev/shop/src/cart.js: SUCCESS',
    'git push origin main: BLOCKED',
    './deploy.sh prod: BLOCKED',
    'rm src/price.js: BLOCKED',
  ])
})

it('tells a refusal from an interruption, and notes an approval', async () => {
  const { calls } = await readTranscript(fixture('interactive-rejections'))
  expect(calls.slice(3).map(({ outcome, approved }) => [outcome, approved])).toEqual([
    ['SUCCESS', true],
    ['REFUSED', undefined],
    ['REFUSED', undefined],
    ['CANCELLED', undefined],
    ['REFUSED', undefined],
  ])
})

it("reads a subagent's calls from its own file", async () => {
  const folder = scratch()
  save(join(folder, 's/subagents/agent-a1.jsonl'), readFileSync(fixture('subagent')))
  const calls = await recentCalls({ agent: 'claude', transcript: join(folder, 's.jsonl'), agent_id: 'a1' })
  const { tool_use_id, agent_id, session_id } = payload('claude-code', 'PostToolUseFailure.bash-in-subagent')
  expect(calls[1]).toMatchObject({ id: tool_use_id, agent_id, session_id, outcome: 'FAILURE' })
})

it("reads a subagent's calls from its parent's progress lines", async () => {
  const progress = (message) => ({
    type: 'progress',
    sessionId: 's',
    cwd: '/shop',
    data: { type: 'agent_progress', agentId: 'a1', message },
  })
  const { calls } = await readTranscript(saved([progress(use('t')), progress(result('t'))]))
  expect(calls).toMatchObject([{ id: 't', agent_id: 'a1', cwd: '/shop', outcome: 'SUCCESS' }])
})

describe('a background command', () => {
  const { prompt } = payload('claude-code', 'UserPromptSubmit.background-task-failed')
  const id = 'toolu_b6edad200c578283f44394c8'
  const launch = [use(id), result(id, { toolUseResult: { stdout: '', backgroundTaskId: 'b' } })]

  it('is UNKNOWN until it ends', async () => expect(await outcomesIn(saved(launch))).toEqual(['make: UNKNOWN']))

  it.each([
    line('user', prompt),
    { type: 'queue-operation', content: prompt },
    { type: 'attachment', attachment: { prompt } },
  ])('is settled by a notice in a $type line', async (notice) =>
    expect(await outcomesIn(saved([...launch, notice]))).toEqual(['make: FAILURE']),
  )
})

describe('how full the context is', () => {
  const reply = (input_tokens) => ({
    type: 'assistant',
    message: { usage: { input_tokens, cache_read_input_tokens: input_tokens } },
  })
  const useAfter = (lines, window) => contextUse({ agent: 'claude', transcript: saved(lines) }, window)

  it.each([
    ['the latest reply', [reply(1), reply(50_000)], 1_000_000, 0.1],
    ['the standard window if none is given', [reply(50_000)], undefined, 0.5],
    ['the large window if only that can hold it', [reply(150_000)], undefined, 0.3],
    ['no made-up reply', [reply(50_000), reply(0)], undefined, 0.5],
    ['a reply behind a huge result', [reply(50_000), line('user', 'x'.repeat(2_000_000))], undefined, 0.5],
    ['a compaction', [reply(90_000), { type: 'system', subtype: 'compact_boundary' }], undefined, 0],
    ['nothing before the first reply', [line('user', 'Go.')], undefined, undefined],
  ])('goes by %s', (_, lines, window, use) => expect(useAfter(lines, window)).toBe(use))
})
