// Statistical tests. What must hold whatever the weights are is in tests/advisor.
import { expect, test } from 'vitest'
import { FEATURE_NAMES, FEATURES } from '../../advisor/risk/features.js'
import { fitWeights } from '../../eval/fit.js'
import { replay } from '../../eval/replay.js'
import { samplesOf } from '../../eval/samples.js'
import { score } from '../../eval/score.js'
import { madeUpHistory } from './made-up-history.js'

test.each([1, 2, 3])('the checked-in weights stop repeats, and little else, in made-up history %i', async (seed) => {
  const rows = await replay(madeUpHistory(seed))
  const figures = score(rows)
  expect(figures.precision).toBeGreaterThanOrEqual(0.95)
  expect(figures.fixPrecision).toBeGreaterThanOrEqual(0.98)
  expect(figures.fixesAgreed).toBeGreaterThanOrEqual(0.7)
  expect(figures.calibrationError).toBeLessThanOrEqual(0.08)
  const lasting = rows.filter(
    ({ timesSeen, call }) =>
      timesSeen > 0 && /--stat|python |--include|npm install|schema/.test(JSON.stringify(call.input)),
  )
  expect(lasting.length).toBeGreaterThan(50)
  expect(lasting.filter(({ assessment }) => assessment.fix).length / lasting.length).toBeGreaterThanOrEqual(0.95)
})

test('fitting recovers the odds that samples were made with, and leaves an unseen feature at its prior', () => {
  const none = Object.fromEntries(FEATURE_NAMES.map((name) => [name, 0]))
  const made = (features, wrong) =>
    [true, false].map((wentWrong) => ({
      features: { ...none, ...features },
      wentWrong,
      weight: wentWrong ? wrong : 10_000 - wrong,
    }))
  const weights = fitWeights([...made({ 'error names the part': 1 }, 5000), ...made({ 'remedy known': 1 }, 9000)])
  expect(weights['error names the part']).toBeCloseTo(0, 1)
  expect(weights['remedy known']).toBeCloseTo(Math.log(9), 1)
  expect(fitWeights(made({ 'same call': 1 }, 9900))['same call']).toBe(FEATURES['same call'].prior)
  expect(weights.age).toBe(FEATURES.age.prior)
})

test('a lesson that comes up often weighs no more than five samples', async () => {
  const samples = await samplesOf(madeUpHistory(1), {})
  const least = Math.min(...samples.map(({ weight }) => weight))
  const frequent = samples.filter(({ weight }) => weight === least)
  expect(frequent.length).toBeGreaterThan(10)
  expect(frequent.length * least).toBeCloseTo(5)
})
