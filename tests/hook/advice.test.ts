import { describe, expect, test } from 'vitest'
import { advise } from '../../hook/advice.js'
import { merge, mergeReply } from '../../hook/reply.js'
import { reduce } from '../../session/reduce.js'
import { NEW_SESSION } from '../../session/state.js'
import { settingsSchema } from '../../settings/schema.js'

const pattern = (id, severity) => ({ id, severity, description: `${id} failed`, stake: 'minutes', evidence: [] })
const situation = (asking, said, actions = {}) => ({
  settings: settingsSchema.parse({ advice: { actions } }).advice,
  asking,
  session: reduce(NEW_SESSION, { type: 'said', said }),
})

const NOTHING = {}
const NOTED = { told: ['a'] }
const ASKED = { told: ['a'], asked: ['a'] }
const PAUSED = { told: ['a'], pausedFor: ['a'] }
const ASKED_ELSEWHERE = { asked: ['a'] }

describe('the action for a level', () => {
  test.each([
    ['LOW', 'possible', NOTHING, {}, 'silent'],
    ['MEDIUM', 'possible', NOTHING, {}, 'note'],
    ['MEDIUM', 'possible', NOTED, {}, 'silent'],
    ['MEDIUM', 'possible', NOTHING, { MEDIUM: 'silent' }, 'silent'],
    ['MEDIUM', 'possible', NOTHING, { MEDIUM: 'ask' }, 'ask'],
    ['HIGH', 'possible', NOTHING, {}, 'ask'],
    ['HIGH', 'possible', NOTED, {}, 'ask'],
    ['HIGH', 'possible', ASKED, {}, 'silent'],
    ['HIGH', 'possible', ASKED_ELSEWHERE, {}, 'note'],
    ['HIGH', 'unwanted', NOTHING, {}, 'pause'],
    ['HIGH', 'unattended', NOTHING, {}, 'pause'],
    ['HIGH', 'impossible', NOTHING, {}, 'pause'],
    ['HIGH', 'unattended', PAUSED, {}, 'silent'],
    ['HIGH', 'possible', NOTHING, { HIGH: 'note' }, 'note'],
    ['HIGH', 'possible', ASKED, { HIGH: 'deny' }, 'deny'],
    ['CRITICAL', 'possible', NOTHING, {}, 'ask'],
    ['CRITICAL', 'possible', ASKED_ELSEWHERE, {}, 'ask'],
    ['CRITICAL', 'unwanted', ASKED, {}, 'deny'],
    ['CRITICAL', 'unattended', NOTHING, { CRITICAL: 'note' }, 'note'],
  ])('%s where asking is %s (%#)', (riskLevel, asking, said, actions, expected) => {
    const advice = advise({ riskLevel, patterns: [pattern('a', riskLevel)] }, situation(asking, said, actions))
    expect(advice.action).toBe(expected)
    expect(advice.text).toEqual(expected === 'silent' ? undefined : expect.stringContaining('a failed'))
  })

  test.each([
    ['MEDIUM', NOTHING, true, 'pause'],
    ['HIGH', NOTHING, true, 'pause'],
    ['MEDIUM', PAUSED, true, 'silent'],
    ['MEDIUM', NOTHING, false, 'note'],
    ['CRITICAL', NOTHING, true, 'ask'],
  ])(
    'a %s call that is sure to fail, and has no corrected call, is paused once (%#)',
    (riskLevel, said, pauses, expected) => {
      const usual = situation('possible', said)
      const assessment = { riskLevel, patterns: [pattern('a', riskLevel)], pause: true }
      expect(advise(assessment, { ...usual, settings: { ...usual.settings, pauses } }).action).toBe(expected)
    },
  )

  test.each([
    ['HIGH', true],
    ['CRITICAL', false],
  ])('the question about a %s call says how to mute it: %s', (riskLevel, says) => {
    const { notice } = advise({ riskLevel, patterns: [pattern('a', riskLevel)] }, situation('possible', NOTHING))
    expect(notice.includes('advisor mute')).toBe(says)
  })

  test('a new, milder lesson is noted, and does not ask again for the grave one', () => {
    const assessment = { riskLevel: 'HIGH', patterns: [pattern('a', 'HIGH'), pattern('mild', 'MEDIUM')] }
    expect(advise(assessment, situation('possible', ASKED))).toMatchObject({ action: 'note', lessons: ['mild'] })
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

  test('notices are joined, each once', () =>
    expect(merge([{ notice: 'a' }, { notice: 'b' }, { notice: 'b' }]).notice).toBe('a\nb'))
})
