import { expect, test } from 'vitest'
import { lessonsIn } from '../../advisor/index.js'
import { judgeStops, listStops, preventedBy } from '../../stats/prevented.js'
import { stopQuerySchema } from '../../stats/schema.js'
import { statsOf } from '../../stats/stats.js'
import { dataOf, decided, mistake, observed, onDay } from './records.js'

const session = { session_id: 's1', timestamp: onDay(5) }
const later = { session_id: 's1', timestamp: onDay(6) }
const slip = (fields) => mistake({ parameters: { command: 'make --stat' }, ...fields })
const EARLIER = [1000, 4000, 600_000].map((duration_ms) => slip({ duration_ms }))

const advised = (action, decision, more = {}) =>
  decided({ id: 'a', ...session, decision, advice: { level: 'HIGH', confidence: 1, lessons: ['?'], action, ...more } })
const rewrite = () => advised('rewrite', 'allow', { fix: { summary: 'make all' } })
const pause = () => advised('pause', 'deny', { fix: { summary: 'make all' } })
const next = (as, summary = 'make all') => decided({ id: 'b', ...later, summary, after: as && { id: 'a', as } })
const gate = (name, action, fields = {}, verdict = {}) =>
  decided({
    id: 'a',
    ...session,
    decision: action === 'note' ? 'allow' : action,
    verdicts: [{ source: 'gate', name, action, reason: '', ...verdict }],
    ...fields,
  })
const reminder = () => gate('instructions', 'deny', {}, { reason: 'Repeat the call: it is stopped only once.' })
const refused = { outcome: 'REFUSED' }
const ended = (id, fields) => observed({ id, ...later, ...fields })
const redTest = { outcome: 'FAILURE', cause: { kind: 'finding', message: '1 failed' } }
const failed = { outcome: 'FAILURE', cause: { kind: 'other', message: 'no' } }

/** These records after three timed failures, with all advice coming from their lesson. */
async function history(records) {
  const [{ lesson }] = lessonsIn((await dataOf(EARLIER)).learned)
  const { id } = lesson
  for (const { data } of records) if (data.advice) data.advice.lessons = [id]
  return dataOf([...EARLIER, ...records])
}

test.each([
  ['a rewrite that worked', 'fixed', [rewrite(), ended('a')]],
  ['a rewrite whose tests are red', 'fixed', [rewrite(), ended('a', redTest)]],
  ['a rewrite that failed', 'failedFix', [rewrite(), ended('a', failed)]],
  ['a rewrite that has not ended', undefined, [rewrite()]],
  ['a rewrite that the person refused', undefined, [rewrite(), ended('a', { outcome: 'REFUSED' })]],
  ['a pause whose fix worked', 'followed', [pause(), next('fix'), ended('b')]],
  ['a pause whose fix failed', 'failedFix', [pause(), next('fix'), ended('b', failed)]],
  ['a pause, and then another way', 'followed', [pause(), next()]],
  ['a pause, and then the mistake in other words', undefined, [pause(), next(), slip({ id: 'b', ...later })]],
  ['a pause, and nothing since', undefined, [pause()]],
  ['a pause whose repeat worked', 'overridden', [pause(), next('repeat'), ended('b')]],
  ['a pause whose repeat failed', 'repeated', [pause(), next('repeat'), ended('b', failed)]],
  ['a pause whose repeat is still running', 'repeated', [pause(), next('repeat')]],
  ["a rule's reminder, and then the same call", 'repeated', [reminder(), next(undefined, 'make'), ended('b')]],
  ["a rule's reminder, and then another way", 'held', [reminder(), next()]],
  ["a rule's reminder, and nothing since", undefined, [reminder()]],
  [
    'a loop that was paused, and went on',
    'repeated',
    [gate('loops', 'deny', {}, { once: true }), next(undefined, 'make')],
  ],
  ['the stop for a hand-off', undefined, [gate('pressure', 'deny'), next()]],
  ['a rule that denied until its step was done', 'held', [gate('instructions', 'deny'), next(undefined, 'make')]],
  ['a rule that asks first, and a yes', 'consented', [gate('instructions', 'ask', {}, { consent: true }), ended('a')]],
  ['a rule that asks, and a yes to a call that failed', 'consented', [gate('instructions', 'ask'), ended('a', failed)]],
  [
    'a rule that asks first, and a no',
    'held',
    [gate('instructions', 'ask', {}, { consent: true }), ended('a', refused)],
  ],
  ['a rule that asks, with nobody there', 'held', [gate('instructions', 'ask', { decision: 'deny' })]],
  ['a flagged call, and a yes', 'consented', [advised('ask', 'ask', { level: 'CRITICAL' }), ended('a')]],
  ['a rule that sent a turn back', 'held', [gate('instructions', 'deny', { tool: 'Stop' })]],
  ['a pause of format 1, repeated', 'overridden', [advised('pause', 'deny'), next(undefined, 'make'), ended('b')]],
  ['a note', undefined, [advised('note', 'allow'), ended('a')]],
  ['a rule that denied', 'held', [gate('instructions', 'deny')]],
  ['an ask that was refused', 'held', [gate('destructive', 'ask'), ended('a', { outcome: 'REFUSED' })]],
  ['an ask that was approved', 'approved', [gate('destructive', 'ask'), ended('a')]],
  ['an ask without an answer', undefined, [gate('destructive', 'ask')]],
  ['the confirmation of a new rule', undefined, [gate('instructions', 'ask', {}, { rule: 'confirm' }), ended('a')]],
  ['a gate that only warns', undefined, [gate('destructive', 'note'), ended('a')]],
  ["the user's own delegate", undefined, [gate('./check', 'deny', {}, { source: 'delegate' })]],
  ['a claim sent back', 'sentBack', [gate('claims', 'deny', { tool: 'Stop' })]],
  ['a claim in a commit message', 'sentBack', [gate('claims', 'deny'), next()]],
  ['a claim in a commit message, repeated', 'repeated', [gate('claims', 'deny'), next(undefined, 'make')]],
  ['a claim that was only recorded', undefined, [gate('claims', 'note', { tool: 'Stop' })]],
])('%s is %s', async (_, result, records) => {
  const data = await history(records)
  expect((await judgeStops(data, data.learned, {})).map((stop) => stop.result)).toEqual(result ? [result] : [])
})

test('time saved is the median of the earlier failures, for prevented mistakes alone', async () => {
  const data = await history([
    rewrite(),
    ended('a'),
    gate('instructions', 'deny', { id: 'c', session_id: 's2' }, { rule: 'r1' }),
    gate('claims', 'deny', { id: 'd', tool: 'Stop', session_id: 's2' }),
    { ...rewrite(), data: { ...rewrite().data, id: 'e' } },
    ended('e', failed),
    ...[1, 2, 3].map(() => slip({ duration_ms: 600_000, timestamp: onDay(9) })),
  ])
  const stops = (scope) => judgeStops(data, data.learned, scope)
  expect(preventedBy(await stops({}))).toEqual({
    ...{ fixed: 1, followed: 0, held: 1, sentBack: 1, total: 3, wrongStops: 1 },
    saved: { ms: 4000, timed: 1 },
    rules: [{ id: 'r1', held: 1, consented: 0 }],
    line: '3 prevented, about 4 s saved, 1 wrong stop',
  })
  expect(preventedBy(await stops({ session_id: 's2' })).line).toBe('2 prevented')
  expect(preventedBy(await stops({ since: onDay(6) })).line).toBe('')
  const wrong = listStops(await stops({}), data.store, data.learned, stopQuerySchema.parse({ show: 'wrong' }))
  expect(wrong.stops).toMatchObject([{ result: 'failedFix', decision: { id: 'e' } }])

  const { totals, series } = await statsOf(data, data.learned, {})
  // The claim is no call, and the denied call is one.
  expect(totals).toMatchObject({ calls: 9, prevented: { fixed: 1, held: 1, sentBack: 1 }, saved: { ms: 4000 } })
  expect(series.filter(({ prevented }) => prevented.fixed)).toMatchObject([{ start: '2026-03-05' }])
})
