import { remember } from '../../toolcall/bounded.js'
import type { Observation } from '../../toolcall/observation.js'
import { DAY, type LearnedState } from '../lessons/learned-state.js'
import { type Lesson, lastAt } from '../lessons/lesson-fields.js'
import { type Match, wouldMeet } from '../lessons/lesson-match.js'
import { isMistake } from '../lessons/mistakes.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import { type Feature, featureOf, type Moment, momentOf } from './features.js'

/**
 * The feature for expecting a call to go wrong. `probability` is how often it then did in the public histories, rounded and
 * drawn towards the middle where they have few cases; `days` is how long one failure stays evidence.
 */
const FEATURES: Record<Feature, { probability: number; days: number }> = {
  program: { probability: 0.85, days: 45 },
  usage: { probability: 0.92, days: 60 },
  file: { probability: 0.8, days: 30 },
  path: { probability: 0.88, days: 30 },
  named: { probability: 0.8, days: 30 },
  shared: { probability: 0.65, days: 20 },
  outage: { probability: 0.75, days: 1 },
  loop: { probability: 0.75, days: 1 },
  retry: { probability: 0.7, days: 1 },
  repeated: { probability: 0.65, days: 20 },
  untried: { probability: 0.65, days: 20 },
  edit: { probability: 0.75, days: 30 },
  refused: { probability: 0.55, days: 20 },
  forbidden: { probability: 0.85, days: 365 },
  rollbacks: { probability: 0.6, days: 20 },
}

/** How many outcomes in a project weigh as much as the figure above. */
const PRIOR_WEIGHT = 10
const MAX_CLASSES = 5000
/** More failures keep a lesson longer, up to this many times as long. */
const MAX_STRETCH = 3

export interface Forecast {
  feature: Feature
  /** The probability that the call goes wrong, from 0 to 1. */
  probability: number
}

/** Whether a lesson's last failure is too old to count, on these feature or on any. */
export const hasFaded = (lesson: Lesson, now: number, feature: Feature = 'usage'): boolean =>
  now - lastAt(lesson) > lifeOf(lesson, feature)

const lifeOf = ({ streak }: Lesson, feature: Feature): number =>
  FEATURES[feature].days * DAY * (feature === 'forbidden' ? 1 : Math.min(Math.max(streak, 1), MAX_STRETCH))

/** What a lesson leads one to expect, or nothing when it is retired, faded or too weak to act on. */
export function forecast(learned: LearnedState, lesson: Lesson, moment: Moment): Forecast | undefined {
  const feature = lesson.retiredBy === undefined ? featureOf(learned, lesson, moment) : undefined
  if (!feature || hasFaded(lesson, moment.now, feature)) return undefined
  const { right = 0, wrong = 0 } = learned.outcomes.get(`${feature} ${moment.project}`) ?? {}
  const usual = (FEATURES[feature].probability * PRIOR_WEIGHT + right) / (PRIOR_WEIGHT + right + wrong)
  // Each failure in a row makes a pass less likely, and age makes it more so.
  const pass = (1 - usual) * (0.5 + 1 / (1 + lesson.streak))
  const age = Math.max(0, moment.now - lastAt(lesson)) / lifeOf(lesson, feature)
  return { feature, probability: (1 - pass) * (1 - 0.2 * age) }
}

/** Holds what would have been forecast for a call against what happened to it. */
export function calibrate(learned: LearnedState, observation: Observation, parsed: ParsedCall, matches: Match[]): void {
  if (!matches.length) return
  const wentWrong = isMistake(observation) || observation.cause?.kind === 'finding'
  if (!wentWrong && observation.outcome !== 'SUCCESS') return
  const moment = momentOf(parsed)
  const forecasts = matches
    .filter((match) => wouldMeet(match, parsed))
    .map(({ lesson }) => forecast(learned, lesson, moment)?.feature)
  // An edit's own success says nothing of whether it will be rolled back.
  for (const feature of new Set(forecasts.filter((feature) => feature && feature !== 'rollbacks'))) {
    const key = `${feature} ${observation.project}`
    const { right = 0, wrong = 0 } = learned.outcomes.get(key) ?? {}
    remember(
      learned.outcomes,
      key,
      { right: right + Number(wentWrong), wrong: wrong + Number(!wentWrong) },
      MAX_CLASSES,
    )
  }
}
