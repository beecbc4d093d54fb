import { hasTag, SETUP_TAGS } from '../../observer/errors/index.js'
import { type Lesson, lastAt } from '../lessons/lesson-fields.js'
import { inSameSession, lifeOf, type Moment, type Reason, spansSessions } from './reasons.js'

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
    (hasTag(lesson.message, ...SETUP_TAGS) || lesson.remedy?.correction?.edits[0]?.type === 'replace'))

/**
 * What the model weighs. A `prior` other than 0 is a belief, in log-odds, about a feature of which the histories have
 * few cases, and training moves it less. `advisor check` prints the names.
 */
export const FEATURES = {
  'earlier failure': { prior: 0, of: () => true },
  'error names the part': { prior: 0, of: ({ lesson }) => lesson.basis === 'named' },
  'wrong usage': { prior: 0, of: isWrongUsage },
  'file too large': { prior: 0, of: ({ lesson }) => lesson.kind === 'too-large' },
  'remedy known': { prior: 0, of: ({ hasRemedy }) => hasRemedy },
  'usage was corrected before': {
    prior: 0.6,
    of: (situation) => situation.hasRemedy && situation.lesson.basis !== 'named' && isWrongUsage(situation),
  },
  'same call': { prior: 0, of: ({ lesson, moment }) => (moment.call?.print ?? lesson.callPrint) === lesson.callPrint },
  'several sessions': { prior: 0, of: ({ lesson }) => spansSessions(lesson) },
  'failures in a row': { prior: 0.5, of: ({ lesson }) => diminishing(lesson.streak) },
  'worked before': { prior: -0.5, of: ({ lesson }) => lesson.workedBefore },
  'comes and goes': { prior: -0.5, of: ({ lesson }) => diminishing(1 + lesson.relapses) },
  'passing state': {
    prior: -0.5,
    of: ({ lesson, moment }) =>
      !inSameSession(lesson, moment) && hasTag(lesson.message, 'passing-state', 'service-down', 'needs-approval'),
  },
  "another's hook": { prior: 0, of: ({ lesson }) => lesson.kind === 'blocked' },
  age: {
    prior: -0.5,
    of: ({ lesson, reason, moment }) => Math.max(0, moment.now - lastAt(lesson)) / lifeOf(lesson, reason),
  },
  'lacks the cure': { prior: 1.2, of: ({ reason }) => reason === 'cured' },
} satisfies Record<string, { prior: number; of(situation: Situation): number | boolean }>

export type Feature = keyof typeof FEATURES
export type Features = Record<Feature, number>

export const FEATURE_NAMES = Object.keys(FEATURES) as Feature[]

export const featuresOf = (situation: Situation): Features =>
  Object.fromEntries(FEATURE_NAMES.map((name) => [name, Number(FEATURES[name].of(situation))])) as Features
