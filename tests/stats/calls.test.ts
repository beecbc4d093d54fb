import { expect, test } from 'vitest'
import { storedCallAt } from '../../stats/calls.js'
import { countedCalls } from '../../stats/counted-calls.js'
import { countedCallsSchema, countedQuerySchema } from '../../stats/schema.js'
import { statsOf } from '../../stats/stats.js'
import { sum } from '../../stats/text.js'
import { advice, dataOf, decided, mistake, observed, onDay } from './records.js'

const denial = (rule) => ({ source: 'gate', name: 'destructive', rule, action: 'deny', reason: '' })
const HISTORY = [
  mistake({ id: 'imported', timestamp: onDay(1), imported: true, duration_ms: 50 }),
  mistake({ id: 'slow', duration_ms: 900 }),
  mistake({ id: 'untimed' }),
  mistake({ id: 'elsewhere', project: 'blog' }),
  mistake({ id: 'shared', origin: 'ana' }),
  decided({ id: 'right', advice: advice('HIGH'), duration_ms: 2 }),
  mistake({ id: 'right', duration_ms: 10 }),
  decided({ id: 'wrong', decision: 'ask', advice: advice('MEDIUM', 'ask'), duration_ms: 7 }),
  observed({ id: 'wrong' }),
  decided({ id: 'fixed', advice: advice('MEDIUM', 'rewrite') }),
  observed({ id: 'fixed' }),
  decided({ id: 'denied', decision: 'deny', verdicts: [denial('push'), denial('reset')] }),
]

test.each([
  [{ figure: 'calls' }, ({ totals }) => totals.calls, 'denied fixed wrong right untimed slow'],
  [{ figure: 'mistakes' }, ({ totals }) => totals.mistakes, 'right untimed slow'],
  [{ figure: 'repeats', era: 'since' }, ({ comparison }) => comparison.since.repeats, 'right untimed slow'],
  [{ figure: 'lost' }, ({ totals }) => totals.lost.timed, 'slow right'],
  [{ figure: 'deciding' }, ({ totals }) => totals.deciding.timed, 'wrong right'],
  [{ figure: 'warnings', level: 'MEDIUM' }, ({ totals }) => sum(totals.warnings.MEDIUM), 'fixed wrong'],
  [
    { figure: 'warnings', result: 'ran' },
    ({ totals: { warnings } }) => warnings.HIGH.right + warnings.MEDIUM.wrong,
    'wrong right',
  ],
  [{ figure: 'asks' }, ({ totals }) => sum(totals.asks), 'wrong'],
  [{ figure: 'verdicts', gate: 'destructive', action: 'deny' }, ({ gates }) => gates[0].deny, 'denied'],
])('%j lists the calls that its figure counts', async (query, figureOf, ids) => {
  const data = await dataOf(HISTORY)
  const scope = { project: 'shop', since: onDay(2) }
  const list = await countedCalls(data, data.store, data.learned, countedQuerySchema.parse({ ...scope, ...query }))
  const { calls, total } = countedCallsSchema.parse(list)
  expect(calls.map(({ observation, decision }) => (observation ?? decision).id).join(' ')).toBe(ids)
  expect(total).toBe(figureOf(await statsOf(data, data.learned, scope)))
})

test('the call behind a pause that proved wrong is the repeat that worked', async () => {
  const data = await dataOf([
    decided({ id: 'paused', decision: 'deny', advice: advice('HIGH', 'pause') }),
    decided({ id: 'again', after: { id: 'paused', as: 'repeat' } }),
    observed({ id: 'again' }),
  ])
  const query = countedQuerySchema.parse({ figure: 'warnings', result: 'wrong' })
  const { calls } = await countedCalls(data, data.store, data.learned, query)
  expect(calls).toMatchObject([{ observation: { id: 'again' }, decision: { after: { id: 'paused' } } }])
})

test('a stored call has its steps, and the checks of a record that was stored without them', async () => {
  const output = 'Exit code 1\nFAILED tests/test_a.py::test_sum - assert 1 == 2\n=== 1 failed, 2 passed in 0.1s ==='
  const line = observed({ parameters: { command: 'cd api && pytest && git push' }, outcome: 'FAILURE', output })
  const data = await dataOf([line, observed()])
  const { steps, observation } = storedCallAt(data, data.store, 0)
  expect(steps.map(({ text, outcome }) => `${text}: ${outcome}`)).toEqual([
    'cd api: worked',
    'pytest: failed',
    'git push: not-reached',
  ])
  expect(observation.checks).toMatchObject([{ step: 1, state: 'red', failing: ['tests/test_a.py::test_sum'] }])
  expect(storedCallAt(data, data.store, 1).steps).toBeUndefined()
})
