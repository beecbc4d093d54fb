import { describe, expect, test } from 'vitest'
import { chooseAction } from '../../hook/advice.js'
import { mergeReply, withNotices } from '../../hook/reply.js'

const DEFAULTS = { MEDIUM: 'note', HIGH: 'ask', CRITICAL: 'ask' }
const NOTHING = { noted: () => false, stopped: () => false }
const NOTED = { noted: () => true, stopped: () => false }
const STOPPED = { noted: () => true, stopped: () => true }
const STOPPED_ELSEWHERE = { noted: () => false, stopped: () => true }

describe('the action for a level', () => {
  test.each([
    ['LOW', 'possible', NOTHING, {}, 'silent'],
    ['MEDIUM', 'possible', NOTHING, {}, 'note'],
    ['MEDIUM', 'possible', NOTED, {}, 'silent'],
    ['MEDIUM', 'possible', NOTHING, { MEDIUM: 'silent' }, 'silent'],
    ['MEDIUM', 'possible', NOTHING, { MEDIUM: 'ask' }, 'ask'],
    ['HIGH', 'possible', NOTHING, {}, 'ask'],
    ['HIGH', 'possible', NOTED, {}, 'ask'],
    ['HIGH', 'possible', STOPPED, {}, 'silent'],
    ['HIGH', 'possible', STOPPED_ELSEWHERE, {}, 'note'],
    ['HIGH', 'unwanted', NOTHING, {}, 'pause'],
    ['HIGH', 'unattended', NOTHING, {}, 'pause'],
    ['HIGH', 'impossible', NOTHING, {}, 'pause'],
    ['HIGH', 'unattended', STOPPED, {}, 'silent'],
    ['HIGH', 'possible', NOTHING, { HIGH: 'note' }, 'note'],
    ['HIGH', 'possible', STOPPED, { HIGH: 'deny' }, 'deny'],
    ['CRITICAL', 'possible', NOTHING, {}, 'ask'],
    ['CRITICAL', 'unwanted', STOPPED, {}, 'deny'],
    ['CRITICAL', 'unattended', NOTHING, { CRITICAL: 'note' }, 'note'],
  ])('%s where asking is %s (%#)', (level, asking, heard, actions, expected) => {
    const chosen = chooseAction(level, [{ id: 'a', severity: level }], {
      actions: { ...DEFAULTS, ...actions },
      asking,
      heard,
    })
    expect(chosen.action).toBe(expected)
    expect(chosen.patterns).toHaveLength(expected === 'silent' ? 0 : 1)
  })

  test('a new, milder lesson is noted, and does not ask again for the grave one', () => {
    const patterns = [
      { id: 'grave', severity: 'HIGH' },
      { id: 'mild', severity: 'MEDIUM' },
    ]
    const heard = { noted: (id) => id === 'grave', stopped: (id) => id === 'grave' }
    expect(chooseAction('HIGH', patterns, { actions: DEFAULTS, asking: 'possible', heard })).toEqual({
      action: 'note',
      patterns: [patterns[1]],
    })
  })
})

describe('one reply from advice and verdicts', () => {
  const advice = (action) => action && { action, text: action === 'silent' ? undefined : 'ADVICE' }
  const verdicts = (actions) => actions.map((action) => ({ action, reason: action.toUpperCase() }))

  test.each([
    [undefined, [], 'possible', {}],
    ['silent', [], 'possible', {}],
    ['note', ['note'], 'possible', { context: 'ADVICE\n\nNOTE' }],
    ['ask', [], 'possible', { stop: { action: 'ask', reason: 'ADVICE' }, context: 'ADVICE' }],
    ['ask', ['ask'], 'possible', { stop: { action: 'ask', reason: 'ASK\n\nADVICE' }, context: 'ADVICE' }],
    ['ask', ['ask', 'deny'], 'possible', { stop: { action: 'deny', reason: 'DENY\n\nASK' }, context: 'ADVICE' }],
    ['note', ['deny'], 'possible', { stop: { action: 'deny', reason: 'DENY' }, context: 'ADVICE' }],
    ['deny', [], 'possible', { stop: { action: 'deny', reason: 'ADVICE' } }],
    ['pause', [], 'unattended', { stop: { action: 'deny', reason: expect.stringMatching(/^ADVICE\n\n.*repeat it/) } }],
    ['pause', ['ask'], 'unwanted', { stop: { action: 'deny', reason: 'ASK\n\nADVICE' } }],
    [undefined, ['ask'], 'unattended', { stop: { action: 'ask', reason: 'ASK' } }],
    [undefined, ['ask'], 'impossible', { stop: { action: 'deny', reason: 'ASK' } }],
    [undefined, ['note'], 'impossible', { context: 'NOTE' }],
  ])('advice %s with verdicts %j where asking is %s', (action, actions, asking, expected) => {
    expect(mergeReply(advice(action), verdicts(actions), asking)).toEqual(expected)
  })

  test('notices are joined, each once', () => expect(withNotices({ notice: 'a' }, ['b', 'b']).notice).toBe('a\nb'))
})
