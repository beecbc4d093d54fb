// A logistic regression over named features, with one more term that each project learns for itself.
import { remember } from '../../toolcall/bounded.js'
import type { Observation } from '../../toolcall/observation.js'
import { isCurable } from '../cures/remedy.js'
import type { LearnedState } from '../lessons/learned-state.js'
import type { Lesson } from '../lessons/lesson-fields.js'
import { type Match, wouldMeet } from '../lessons/lesson-match.js'
import { isMistake } from '../lessons/mistakes.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import { FEATURE_NAMES, type Features, featuresOf } from './features.js'
import { hasFaded, type Moment, momentOf, type Reason, reasonOf } from './reasons.js'
import TRAINED from './weights.json' with { type: 'json' }

/** About as much as ten outcomes tell. */
const PRIOR_PRECISION = 1.5
/** With a bound, the latest hundred or so outcomes can always move the term. */
const MAX_PRECISION = 15
const MAX_ADJUSTMENTS = 5000

export interface Forecast {
  reason: Reason
  features: Features
  /** What each feature adds to the log-odds. */
  terms: Record<string, number>
  /** That the call goes wrong, from 0 to 1. */
  probability: number
}

export const sigmoid = (logOdds: number): number => 1 / (1 + Math.exp(-logOdds))

/** What a lesson leads one to expect, or nothing when it is retired, faded or too weak to act on. */
export function forecast(learned: LearnedState, lesson: Lesson, moment: Moment): Forecast | undefined {
  const reason = lesson.retiredBy === undefined ? reasonOf(learned, lesson, moment) : undefined
  if (!reason || hasFaded(lesson, moment.now, reason)) return undefined
  const features = featuresOf({ lesson, reason, moment, hasRemedy: isCurable(learned, lesson) })
  const weights = { ...(TRAINED satisfies Features), ...learned.weights }
  const terms = {
    ...Object.fromEntries(FEATURE_NAMES.map((name) => [name, weights[name] * features[name]])),
    'record in this project': learned.adjustments.get(`${reason} ${moment.project}`)?.logOdds ?? 0,
  }
  return { reason, features, terms, probability: sigmoid(Object.values(terms).reduce((sum, term) => sum + term)) }
}

/** Moves a project's own term by how far each forecast for this call was off: one Newton step. */
export function adapt(learned: LearnedState, observation: Observation, parsed: ParsedCall, matches: Match[]): void {
  if (!matches.length) return
  const wentWrong = isMistake(observation) || observation.cause?.kind === 'finding'
  if (!wentWrong && observation.outcome !== 'SUCCESS') return
  const moment = momentOf(parsed)
  const forecasts = matches.flatMap(
    (match) => (wouldMeet(match, parsed) && forecast(learned, match.lesson, moment)) || [],
  )
  const byReason = new Map(forecasts.map(({ reason, probability }) => [reason, probability]))
  // An edit's own success says nothing of whether it will be rolled back.
  byReason.delete('rollbacks')
  for (const [reason, probability] of byReason) {
    const key = `${reason} ${observation.project}`
    const known = learned.adjustments.get(key) ?? { logOdds: 0, precision: PRIOR_PRECISION }
    const precision = Math.min(MAX_PRECISION, known.precision + probability * (1 - probability))
    const logOdds = known.logOdds + (Number(wentWrong) - probability) / precision
    remember(learned.adjustments, key, { logOdds, precision }, MAX_ADJUSTMENTS)
  }
}
