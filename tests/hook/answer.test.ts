import { describe, expect, test } from 'vitest'
import { NeedsClient } from '../../gates/run.js'
import { answerHook } from '../../hook/answer.js'
import { readHook } from '../../hook/payload.js'
import { surroundingsOf } from '../../hook/surroundings.js'
import { contextOf, decisionOf } from '../support/calls.js'
import { sandbox } from '../support/sandbox.js'

const ADVICE = { level: 'MEDIUM', confidence: 0.9, lessons: ['a'], action: 'note', text: 'advisor: it failed before' }
const BEFORE = { hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command: 'ls' }, tool_use_id: 't1' }
const START = { hook_event_name: 'SessionStart', source: 'startup' }

/** Answers a payload in this process, against a backend that notes what it is asked. */
async function answer(box, fields, { place = 'client', advice = undefined, problems = [] } = {}) {
  const seen = { delivered: [], held: [], advised: 0 }
  const backend = {
    adviceSource: () => ({
      assess: async () => advice && { riskLevel: advice.level, patterns: [] },
      advise: async () => ++seen.advised && advice,
    }),
    brief: async () => 'BRIEFING',
    deliver: async (delivery) => seen.delivered.push(delivery) && 'REMEDY',
    hold: async (_, context) => void seen.held.push(context),
    problems: () => problems,
  }
  const env = { ...box.env, CLAUDE_CODE_SESSION_ATTENDED: '1' }
  const hook = await readHook(Buffer.from(JSON.stringify({ session_id: 's1', cwd: box.project, ...fields })), env)
  const stdout = await answerHook(hook, surroundingsOf(box.paths, box.project, env, place), backend).catch((error) => {
    throw Object.assign(error, { seen })
  })
  return { reply: stdout ? JSON.parse(stdout) : undefined, ...seen }
}

describe('before a call', () => {
  test('the decision is delivered with its gates, verdicts and assessment, but not the text of the advice', async () => {
    const box = sandbox({ config: { delegates: [{ command: 'true' }, { matcher: 'Edit', command: 'exit 2' }] } })
    const { reply, delivered } = await answer(
      box,
      { ...BEFORE, tool_input: { command: 'git push --force origin main' } },
      { advice: ADVICE },
    )
    expect([decisionOf(reply), contextOf(reply)]).toEqual(['ask', ADVICE.text])
    const { decision } = delivered[0].decided[0]
    expect(decision).toMatchObject({
      id: 't1',
      decision: 'ask',
      ran: expect.arrayContaining(['destructive', 'true']),
      verdicts: [{ name: 'destructive' }],
    })
    expect(decision.advice).toEqual({ ...ADVICE, text: undefined })
  })

  test('the daemon hands a call with delegates over before any advice counts as given', async () => {
    const error = await answer(sandbox({ config: { delegates: [{ command: 'true' }] } }), BEFORE, {
      place: 'daemon',
      advice: ADVICE,
    }).catch((thrown) => thrown)
    expect(error).toBeInstanceOf(NeedsClient)
    expect(error.seen).toEqual({ delivered: [], held: [], advised: 0 })
  })

  test('with recording off, nothing is delivered', async () => {
    const box = sandbox({ config: { record: false } })
    for (const hook_event_name of ['PreToolUse', 'PostToolUse']) {
      expect(await answer(box, { ...BEFORE, hook_event_name })).toMatchObject({ reply: undefined, delivered: [] })
    }
  })

  test('a note that the agent cannot carry yet is held', async () => {
    const gemini = {
      hook_event_name: 'BeforeTool',
      timestamp: '2026-03-02T10:30:00Z',
      tool_name: 'run_shell_command',
      tool_input: { command: 'ls' },
    }
    expect((await answer(sandbox(), gemini, { advice: ADVICE })).held).toEqual([ADVICE.text])
  })
})

test('after a call, what the daemon has to say goes to the model', async () => {
  const { reply } = await answer(sandbox(), { ...BEFORE, hook_event_name: 'PostToolUseFailure', error: 'Exit code 1' })
  expect(contextOf(reply)).toBe('REMEDY')
})

test('a session starts with the briefing, unless that is turned off', async () => {
  expect(contextOf((await answer(sandbox(), START)).reply)).toBe('BRIEFING')
  expect((await answer(sandbox({ config: { advice: { briefing: false } } }), START)).reply).toBeUndefined()
})

test('a problem is told once, and not behind an open prompt', async () => {
  const box = sandbox()
  const notice = async (fields) =>
    (await answer(box, fields, { problems: ['The disk is full.', 'advisor: named'] })).reply?.systemMessage
  expect(await notice({ ...BEFORE, tool_input: { command: 'git push --force origin main' } })).toBeUndefined()
  expect(await notice(BEFORE)).toBe('advisor: The disk is full.\nadvisor: named')
  expect(await notice(START)).toBeUndefined()
})

test('a payload past a limit is asked about, denied where nobody can be asked, and ignored after the call', async () => {
  const tool_input = JSON.parse(`${'['.repeat(300)}${']'.repeat(300)}`)
  const box = sandbox()
  expect(decisionOf((await answer(box, { ...BEFORE, tool_input })).reply)).toBe('ask')
  expect(decisionOf((await answer(box, { ...BEFORE, turn_id: 'codex', model: 'gpt', tool_input })).reply)).toBe('deny')
  expect((await answer(box, { ...BEFORE, hook_event_name: 'PostToolUse', tool_input })).reply).toBeUndefined()
})
