import { hasTag, MACHINE_TAGS, SETUP_TAGS } from '../../observer/errors/index.js'
import { type Lesson, lastAt } from '../lessons/lesson-fields.js'
import { inSameSession, lifeOf, type Moment, type Reason } from './reasons.js'

export interface Situation {
  lesson: Lesson
  reason: Reason
  moment: Moment
  hasRemedy: boolean
}

/** 0, 1, 1.6, 2 for one to four. The ninth failure in a row says no more than the eighth. */
const diminishing = (count: number): number => Math.min(3, Math.log2(Math.max(1, count)))

/** The same words would fail at any time: an unknown option, a missing program, `npm install` in a pnpm workspace. */
const isWrongUsage = ({ reason, lesson }: Situation): boolean =>
  reason === 'usage' ||
  reason === 'program' ||
  (reason === 'shared' &&
    (hasTag(lesson.message, ...SETUP_TAGS, ...MACHINE_TAGS, 'withdrawn') || lesson.remedy?.correction !== undefined))

/** Any two calls have something in common. Neither their error nor a remedy says that it was the cause. */
function mayBeCoincidence(situation: Situation): boolean {
  const { reason, lesson, hasRemedy } = situation
  return reason === 'shared' && lesson.streak < 3 && lesson.kind !== 'blocked' && !hasRemedy && !isWrongUsage(situation)
}

/**
 * What the model weighs. A `prior` other than 0 is a belief, in log-odds, about a feature of which the histories have
 * few cases, and training moves it less. One that is `given` stays, since the histories cannot tell it: their labels miss
 * what fails behind a pipe, and they hold few hooks and few failing edits. `advisor check` prints the names.
 */
export const FEATURES = {
  'earlier failure': { prior: 0.4, given: true, of: () => true },
  'error names the part': { prior: 0, of: ({ lesson }) => lesson.basis === 'named' },
  'may be a coincidence': { prior: -1, of: mayBeCoincidence },
  'wrong usage': { prior: 0.6, of: isWrongUsage },
  'remedy known': { prior: 0.5, of: ({ hasRemedy }) => hasRemedy },
  'usage was corrected before': {
    prior: 0.6,
    of: (situation) => situation.hasRemedy && situation.lesson.basis !== 'named' && isWrongUsage(situation),
  },
  'same call': {
    prior: 0.8,
    given: true,
    of: ({ lesson, moment }) => (moment.call?.print ?? lesson.callPrint) === lesson.callPrint,
  },
  'failures in a row': { prior: 0.5, of: ({ lesson }) => diminishing(lesson.streak) },
  // A call that passed after its first step has not shown that it passes without.
  'worked before': { prior: -0.5, of: ({ lesson }) => lesson.workedBefore && !lesson.remedy?.first },
  'comes and goes': { prior: -0.5, of: ({ lesson }) => diminishing(1 + lesson.relapses) },
  'passing state': {
    prior: -0.5,
    of: ({ lesson, moment }) =>
      !inSameSession(lesson, moment) && hasTag(lesson.message, 'passing-state', 'service-down', 'needs-approval'),
  },
  "another's hook": { prior: 0.3, given: true, of: ({ lesson }) => lesson.kind === 'blocked' },
  age: {
    prior: -0.5,
    of: ({ lesson, reason, moment }) => Math.max(0, moment.now - lastAt(lesson)) / lifeOf(lesson, reason),
  },
  'lacks the cure': { prior: 1.4, given: true, of: ({ reason }) => reason === 'cured' },
} satisfies Record<string, { prior: number; given?: boolean; of(situation: Situation): number | boolean }>

export type Feature = keyof typeof FEATURES
export type Features = Record<Feature, number>

export const isGiven = (name: Feature): boolean => 'given' in FEATURES[name]

export const FEATURE_NAMES = Object.keys(FEATURES) as Feature[]

export const featuresOf = (situation: Situation): Features =>
  Object.fromEntries(FEATURE_NAMES.map((name) => [name, Number(FEATURES[name].of(situation))])) as Features
