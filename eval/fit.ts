import { FEATURE_NAMES, FEATURES, type Features, isGiven } from '../advisor/risk/features.js'
import { sigmoid } from '../advisor/risk/probability.js'
import type { Sample } from './samples.js'

/** How hard a weight is drawn towards 0, and towards a prior other than 0. */
const PENALTY = 2
const BELIEF_PENALTY = 10
const ROUNDS = 200

/** Logistic regression with an L2 penalty, by Newton steps on one weight at a time. The same samples give the same weights. */
export function fitWeights(samples: Sample[]): Features {
  const weights = Object.fromEntries(FEATURE_NAMES.map((name) => [name, FEATURES[name].prior])) as Features
  for (let round = 0; round < ROUNDS; round++) {
    for (const name of FEATURE_NAMES.filter((one) => !isGiven(one))) {
      const { prior } = FEATURES[name]
      const penalty = prior ? BELIEF_PENALTY : PENALTY
      let [slope, curvature] = [penalty * (weights[name] - prior), penalty]
      for (const { features, wentWrong, weight } of samples) {
        if (!features[name]) continue
        const probability = sigmoid(FEATURE_NAMES.reduce((sum, each) => sum + weights[each] * features[each], 0))
        slope += weight * (probability - Number(wentWrong)) * features[name]
        curvature += weight * probability * (1 - probability) * features[name] ** 2
      }
      weights[name] -= slope / curvature
    }
  }
  return Object.fromEntries(FEATURE_NAMES.map((name) => [name, Number(weights[name].toFixed(3))])) as Features
}
