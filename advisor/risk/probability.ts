import { remember } from '../../toolcall/bounded.js'
import type { Observation } from '../../toolcall/observation.js'
import { DAY, type LearnedState, type Lesson } from '../lessons/learned-state.js'
import { lastAt } from '../lessons/lesson.js'
import { type Match, wouldMeet } from '../lessons/lesson-match.js'
import { isMistake } from '../lessons/mistakes.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import { type Grounds, groundsOf, type Moment, momentOf } from './features.js'

/**
 * The grounds for expecting a call to go wrong. `chance` is how often it then did in the public histories, rounded and
 * drawn towards the middle where they have few cases; `days` is how long one failure stays evidence.
 */
const GROUNDS: Record<Grounds, { chance: number; days: number }> = {
  program: { chance: 0.85, days: 45 },
  usage: { chance: 0.92, days: 60 },
  file: { chance: 0.8, days: 30 },
  path: { chance: 0.88, days: 30 },
  named: { chance: 0.8, days: 30 },
  shared: { chance: 0.65, days: 20 },
  outage: { chance: 0.75, days: 1 },
  loop: { chance: 0.75, days: 1 },
  retry: { chance: 0.7, days: 1 },
  repeated: { chance: 0.65, days: 20 },
  untried: { chance: 0.65, days: 20 },
  edit: { chance: 0.75, days: 30 },
  refused: { chance: 0.55, days: 20 },
  forbidden: { chance: 0.85, days: 365 },
  rollbacks: { chance: 0.6, days: 20 },
}

/** How many outcomes in a project weigh as much as the figure above. */
const PRIOR_WEIGHT = 10
const MAX_CLASSES = 5000
/** More failures keep a lesson longer, up to this many times as long. */
const MAX_STRETCH = 3

export interface Forecast {
  grounds: Grounds
  /** The chance that the call goes wrong, from 0 to 1. */
  chance: number
}

/** Whether a lesson's last failure is too old to count, on these grounds or on any. */
export const hasFaded = (lesson: Lesson, now: number, grounds: Grounds = 'usage'): boolean =>
  now - lastAt(lesson) > lifeOf(lesson, grounds)

const lifeOf = ({ streak }: Lesson, grounds: Grounds): number =>
  GROUNDS[grounds].days * DAY * (grounds === 'forbidden' ? 1 : Math.min(Math.max(streak, 1), MAX_STRETCH))

/** What a lesson leads one to expect, or nothing when it is retired, faded or too weak to act on. */
export function forecast(learned: LearnedState, lesson: Lesson, moment: Moment): Forecast | undefined {
  const grounds = lesson.retiredBy === undefined ? groundsOf(learned, lesson, moment) : undefined
  if (!grounds || hasFaded(lesson, moment.now, grounds)) return undefined
  const { right = 0, wrong = 0 } = learned.outcomes.get(`${grounds} ${moment.project}`) ?? {}
  const usual = (GROUNDS[grounds].chance * PRIOR_WEIGHT + right) / (PRIOR_WEIGHT + right + wrong)
  // Each failure in a row makes a pass less likely, and age makes it more so.
  const pass = (1 - usual) * (0.5 + 1 / (1 + lesson.streak))
  const age = Math.max(0, moment.now - lastAt(lesson)) / lifeOf(lesson, grounds)
  return { grounds, chance: (1 - pass) * (1 - 0.2 * age) }
}

/** Holds what would have been forecast for a call against what happened to it. */
export function calibrate(learned: LearnedState, observation: Observation, parsed: ParsedCall, matches: Match[]): void {
  if (!matches.length) return
  const wentWrong = isMistake(observation) || observation.cause?.kind === 'finding'
  if (!wentWrong && observation.outcome !== 'SUCCESS') return
  const moment = momentOf(parsed)
  const forecasts = matches
    .filter((match) => wouldMeet(match, parsed))
    .map(({ lesson }) => forecast(learned, lesson, moment)?.grounds)
  // An edit's own success says nothing of whether it will be rolled back.
  for (const grounds of new Set(forecasts.filter((grounds) => grounds && grounds !== 'rollbacks'))) {
    const key = `${grounds} ${observation.project}`
    const { right = 0, wrong = 0 } = learned.outcomes.get(key) ?? {}
    remember(
      learned.outcomes,
      key,
      { right: right + Number(wentWrong), wrong: wrong + Number(!wentWrong) },
      MAX_CLASSES,
    )
  }
}
