import { afterAll, beforeEach, expect, test } from 'vitest'
import { scratch } from '../gates/scratch.js'
import { contextOf, decisionOf } from '../support/calls.js'
import { answersIn, delivered } from './in-process.js'

const shop = scratch()
const answer = answersIn(shop)
afterAll(shop.remove)
beforeEach(() => shop.settings({}))

const PATTERN = { id: 'a', severity: 'MEDIUM', description: 'python is not installed', evidence: [] }
const FIXED = { command: 'python3 a.py' }
const before = (tool_input, rest = {}) => ({
  hook_event_name: 'PreToolUse',
  tool_name: 'Bash',
  tool_input,
  tool_use_id: 't1',
  ...rest,
})
const CALL = before({ command: 'python a.py' })
const offering = (action, parameters = FIXED, pattern = {}) => ({
  assessment: {
    riskLevel: pattern.severity ?? 'MEDIUM',
    confidence: 0.9,
    patterns: [{ ...PATTERN, ...pattern }],
    fix: { action, parameters },
  },
})
const inputOf = ({ reply }) => reply.hookSpecificOutput.updatedInput
const adviceOf = ({ commit }) => commit.decided[0].decision.advice

test('a rewrite runs in place of the call, and the model, the person and the journal are told', async () => {
  shop.settings({ delegates: [{ command: `echo '{"additionalContext": "SEEN"}'` }] })
  const outcome = await answer(CALL, offering('rewrite'))
  expect([inputOf(outcome), decisionOf(outcome.reply)]).toEqual([FIXED, undefined])
  expect(contextOf(outcome.reply)).toContain('What runs instead: python3 a.py')
  expect(contextOf(outcome.reply).match(/SEEN/g)).toHaveLength(1)
  expect(outcome.reply.systemMessage).toContain('rewrote the call to `python3 a.py`')
  expect(outcome.commit.decided[0].rewritten).toEqual(FIXED)
})

test.each([
  ['rewrite', { rewrites: false }, 'note'],
  ['pause', { pauses: false }, 'note'],
  ['pause', {}, 'pause'],
  ['rewrite', { actions: { MEDIUM: 'silent' } }, 'silent'],
  ['rewrite', { actions: { MEDIUM: 'ask' } }, 'ask'],
])('a %s under the settings %j becomes a %s', async (action, advice, expected) => {
  shop.settings({ advice })
  const outcome = await answer(CALL, offering(action))
  expect(adviceOf(outcome).action).toBe(expected)
  expect(outcome.stdout).not.toContain('updatedInput')
})

test('with notices off, only the model hears of a rewrite', async () => {
  shop.settings({ advice: { notices: false } })
  const outcome = await answer(CALL, offering('rewrite'))
  expect([inputOf(outcome), outcome.reply.systemMessage]).toEqual([FIXED, undefined])
})

test('a fix does not settle what the person refused', async () => {
  const refused = offering('rewrite', FIXED, { severity: 'HIGH', stake: 'refused' })
  const outcome = await answer(CALL, refused)
  expect([decisionOf(outcome.reply), inputOf(outcome)]).toEqual(['ask', undefined])
  shop.settings({ advice: { pauses: false } })
  expect(adviceOf(await answer({ ...CALL, permission_mode: 'bypassPermissions' }, refused)).action).toBe('pause')
})

test('a pause is answered by the fix or by a repeat, and neither is stopped', async () => {
  const paused = await answer(CALL, offering('pause'))
  expect(decisionOf(paused.reply)).toBe('deny')
  const session = delivered(paused)
  const repeat = await answer({ ...CALL, tool_use_id: 't2' }, { ...offering('pause'), session })
  const fix = await answer(before(FIXED, { tool_use_id: 't2' }), { session })
  expect([repeat, fix].map(({ commit }) => commit.decided[0].decision)).toMatchObject([
    { decision: 'allow', after: { id: 't1', as: 'repeat' } },
    { decision: 'allow', after: { id: 't1', as: 'fix' } },
  ])
})

test('a fix that a gate would stop is never shown', async () => {
  const outcome = await answer(CALL, offering('rewrite', { command: 'git push --force origin main' }))
  expect(contextOf(outcome.reply)).toContain('python is not installed')
  expect(outcome.stdout).not.toContain('--force')
})

test('a fix is no way around a gate that stops the call', async () => {
  const outcome = await answer(before({ command: 'git push --force origin main' }), offering('rewrite'))
  expect(decisionOf(outcome.reply)).toBe('ask')
  expect(outcome.stdout).not.toContain('python3')
})

test('the daemon hands over a fix that is too long to judge there', async () => {
  const history = offering('rewrite', { command: 'ls;'.repeat(501) })
  expect(await answer(CALL, { ...history, place: 'daemon' })).toBe('needs-client')
})

test("a fix that cannot be put in the agent's own words is offered only where no delegate has to see it", async () => {
  const read = {
    hook_event_name: 'BeforeTool',
    timestamp: '2026-03-02T10:30:00Z',
    tool_name: 'read_file',
    tool_input: { file_path: 'big.log' },
  }
  const history = offering('pause', { file_path: `${shop.root}/big.log`, pages: '1-5' })
  expect(adviceOf(await answer(read, history)).action).toBe('pause')
  shop.settings({ delegates: [{ command: 'true' }] })
  expect(adviceOf(await answer(read, history)).action).toBe('note')
})
