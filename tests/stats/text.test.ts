import { expect, test } from 'vitest'
import { conclusionOf, duration, percent, rateOf } from '../../stats/text.js'

const era = (repeats, calls) => ({ repeats, calls })

test("the interval is Wilson's", () => {
  const { rate, low, high } = rateOf(era(10, 100))
  expect([rate, low.toFixed(1), high.toFixed(1)]).toEqual([100, '55.2', '174.4'])
  expect(rateOf(era(0, 100)).low).toBeCloseTo(0)
})

test.each([
  [era(0, 0), era(5, 900), 'no earlier history'],
  [era(5, 900), era(0, 0), 'not watched'],
  [era(300, 900), era(0, 499), 'Too early'],
  [era(12, 1000), era(8, 1000), 'may be chance'],
  [era(60, 1000), era(8, 1000), 'less often'],
  [era(8, 1000), era(60, 1000), 'more often'],
])('%j then %j: %s', (before, since, words) => {
  expect(conclusionOf({ before, since })).toContain(words)
})

test('rounding never turns some into none or all', () => {
  expect([percent(0, 9), percent(1, 10_000), percent(9999, 10_000), percent(9, 9)]).toEqual([
    '0%',
    '0.010%',
    '99%',
    '100%',
  ])
  expect([0.42, 999.7, 59_700, 3_590_000].map(duration)).toEqual(['0.4 ms', '1 s', '1 min', '1 h 0 min'])
})
