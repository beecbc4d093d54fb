import { existsSync } from 'node:fs'
import { afterAll, beforeEach, describe, expect, test } from 'vitest'
import { decide } from '../../hook/answer.js'
import { deliveryOf } from '../../hook/delivery.js'
import { readHook } from '../../hook/payload.js'
import { surroundingsOf } from '../../hook/surroundings.js'
import { reduce } from '../../session/reduce.js'
import { NEW_SESSION } from '../../session/state.js'
import { markTold } from '../../settings/told.js'
import { scratch } from '../gates/scratch.js'
import { contextOf, decisionOf } from '../support/calls.js'

const PATTERN = { id: 'a', severity: 'MEDIUM', description: 'it failed before', evidence: [] }
const MEDIUM = { riskLevel: 'MEDIUM', confidence: 0.9, patterns: [PATTERN] }
const BEFORE = { hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command: 'ls' }, tool_use_id: 't1' }
const FORCE = { ...BEFORE, tool_input: { command: 'git push --force origin main' } }
const START = { hook_event_name: 'SessionStart', source: 'startup' }

const shop = scratch()
afterAll(shop.remove)
beforeEach(() => shop.settings({}))

/** Decides a payload in this process, given a history. */
async function answer(fields, { place = 'client', ...history } = {}) {
  const hook = await readHook(Buffer.from(JSON.stringify({ session_id: 's1', cwd: shop.root, ...fields })), shop.env)
  const surroundings = surroundingsOf(shop.paths, shop.root, shop.env, place)
  const outcome = await decide(hook, surroundings, { session: NEW_SESSION, remarks: [], problems: [], ...history })
  const delivery = deliveryOf(hook.event, surroundings.loaded.settings)
  return outcome === 'needs-client'
    ? outcome
    : { ...outcome, delivery, reply: outcome.stdout ? JSON.parse(outcome.stdout) : undefined }
}

describe('before a call', () => {
  test('the decision has its gates, verdicts and assessment, but not the text of the advice', async () => {
    shop.settings({ delegates: [{ command: 'true' }, { matcher: 'Edit', command: 'exit 2' }] })
    const { reply, commit } = await answer(FORCE, { assessment: MEDIUM })
    expect([decisionOf(reply), contextOf(reply)]).toEqual(['ask', expect.stringContaining('it failed before')])
    const { decision } = commit.decided[0]
    expect(decision).toMatchObject({
      id: 't1',
      decision: 'ask',
      ran: expect.arrayContaining(['destructive', 'true']),
      verdicts: [{ name: 'destructive' }],
    })
    expect(decision.advice).toEqual({ level: 'MEDIUM', confidence: 0.9, lessons: ['a'], action: 'note' })
  })

  test('deciding leaves no trace, so a reply that is never delivered is given again', async () => {
    shop.settings({ gates: { 'task-id': 'enforce' } })
    const named = { ...BEFORE, tool_input: { command: 'ls', description: 'A.1.1: List' } }
    const history = { assessment: MEDIUM, problems: ['It is broken.'] }
    const [first, second] = [await answer(named, history), await answer(named, history)]
    expect(second.stdout).toBe(first.stdout)
    expect(first.commit.said).toEqual({ told: ['a'], marks: { task: 'named' } })
    expect([shop.paths.told, `${shop.paths.home}/gates`].filter(existsSync)).toEqual([])
  })

  test('the daemon hands a call with delegates over', async () => {
    shop.settings({ delegates: [{ command: 'true' }] })
    expect(await answer(BEFORE, { place: 'daemon', assessment: MEDIUM })).toBe('needs-client')
  })

  test('with recording off, nothing is delivered but the ids of what was said', async () => {
    shop.settings({ record: false })
    for (const hook_event_name of ['PreToolUse', 'PostToolUse'])
      expect(await answer({ ...BEFORE, hook_event_name })).toMatchObject({
        stdout: '',
        commit: undefined,
        delivery: undefined,
      })
    const { commit } = await answer(BEFORE, { assessment: MEDIUM })
    expect(commit).toMatchObject({ decided: [], cwd: undefined, said: { told: ['a'] } })
  })

  test('a note that the agent cannot carry yet is held, and given once', async () => {
    const gemini = { timestamp: '2026-03-02T10:30:00Z', tool_name: 'run_shell_command', tool_input: { command: 'ls' } }
    const before = await answer({ ...gemini, hook_event_name: 'BeforeTool' }, { assessment: MEDIUM })
    const session = reduce(NEW_SESSION, { type: 'said', said: before.commit.said })
    const after = await answer({ ...gemini, hook_event_name: 'AfterTool' }, { session })
    expect(contextOf(after.reply)).toContain('it failed before')
    const later = { session: reduce(session, { type: 'said', said: after.commit.said }) }
    expect((await answer({ ...gemini, hook_event_name: 'AfterTool' }, later)).stdout).toBe('')
  })
})

test.each([{ ...BEFORE, hook_event_name: 'PostToolUseFailure', error: 'Exit code 1' }, START])(
  'at $hook_event_name, what the daemon has to say goes to the model',
  async (fields) =>
    expect(contextOf((await answer(fields, { remarks: [{ context: 'REMARK' }] })).reply)).toBe('REMARK'),
)

test('a problem is told once, and not behind an open prompt', async () => {
  async function notice(fields) {
    const { reply, problems } = await answer(fields, { problems: ['The disk is full.', 'advisor: named'] })
    markTold(shop.paths, problems)
    return reply?.systemMessage
  }
  expect(await notice(FORCE)).toBeUndefined()
  expect(await notice(BEFORE)).toBe('advisor: The disk is full.\nadvisor: named')
  expect(await notice(START)).toBeUndefined()
})

test('a payload past a limit is asked about, denied where nobody can be asked, and ignored after the call', async () => {
  const tool_input = JSON.parse(`${'['.repeat(300)}${']'.repeat(300)}`)
  expect(decisionOf((await answer({ ...BEFORE, tool_input })).reply)).toBe('ask')
  expect(decisionOf((await answer({ ...BEFORE, turn_id: 'codex', model: 'gpt', tool_input })).reply)).toBe('deny')
  expect((await answer({ ...BEFORE, hook_event_name: 'PostToolUse', tool_input })).reply).toBeUndefined()
})
