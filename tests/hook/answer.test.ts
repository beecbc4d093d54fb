import { existsSync } from 'node:fs'
import { afterAll, beforeEach, describe, expect, test } from 'vitest'
import { DISK } from '../../settings/disk.js'
import { markTold } from '../../settings/told.js'
import { scratch } from '../gates/scratch.js'
import { contextOf, decisionOf } from '../support/calls.js'
import { answersIn, delivered } from './in-process.js'

const PATTERN = { id: 'a', severity: 'MEDIUM', description: 'it failed before', evidence: [] }
const MEDIUM = { riskLevel: 'MEDIUM', confidence: 0.9, patterns: [PATTERN] }
const BEFORE = { hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command: 'ls' }, tool_use_id: 't1' }
const FORCE = { ...BEFORE, tool_input: { command: 'git push --force origin main' } }
const START = { hook_event_name: 'SessionStart', source: 'startup' }

const shop = scratch()
const answer = answersIn(shop)
afterAll(shop.remove)
beforeEach(() => shop.settings({}))

test('a decision knows the disk and git only by the views among its facts', async () => {
  shop.write('notes.md', 'mine\n'.repeat(100))
  const removal = { ...BEFORE, tool_input: { command: 'rm notes.md' } }
  const seeing = async (views) => decisionOf((await answer(removal, { views })).reply)
  expect(await seeing({})).toBe('ask')
  expect(await seeing({ disk: { ...DISK, stats: () => undefined } })).toBeUndefined()
  expect(await seeing({ git: () => () => '' })).toBeUndefined()
})

test('so it does for the file that a new rule is said to come from', async () => {
  const add = { ...BEFORE, tool_input: { command: "advisor rules add 'Keep commits small' --from RULES.md:1" } }
  const seeing = async (views) => decisionOf((await answer(add, { views })).reply)
  expect(await seeing({})).toBe('deny')
  expect(await seeing({ disk: { ...DISK, read: () => ({ text: 'Keep commits small' }) } })).toBe('ask')
})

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
    const session = delivered(before)
    const after = await answer({ ...gemini, hook_event_name: 'AfterTool' }, { session })
    expect(contextOf(after.reply)).toContain('it failed before')
    const later = { session: delivered(after, session) }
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

test('an agent that shows no notices is asked to pass a problem on', async () => {
  const start = { conversation_id: 'c1', hook_event_name: 'sessionStart' }
  const { reply } = await answer(start, { problems: ['The model is missing.'] })
  expect(reply.additional_context).toContain('Tell the user: advisor: The model is missing.')
})

test('after compaction, a note is given again', async () => {
  const told = delivered(await answer(BEFORE, { assessment: MEDIUM }))
  expect((await answer(BEFORE, { assessment: MEDIUM, session: told })).reply).toBeUndefined()
  const session = delivered(await answer({ ...START, source: 'compact' }, { session: told }), told)
  expect(contextOf((await answer(BEFORE, { assessment: MEDIUM, session })).reply)).toContain('it failed before')
})

test('a payload that names no folder is judged all the same', async () => {
  const { reply } = await answer({ ...BEFORE, cwd: undefined, tool_input: { command: 'rm -rf ~' } })
  expect(decisionOf(reply)).toBe('deny')
})
