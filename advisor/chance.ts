import { remember } from '../toolcall/bounded.js'
import type { Call } from '../toolcall/call.js'
import type { Observation } from '../toolcall/observation.js'
import { isEdit } from '../toolcall/parameters.js'
import { type Match, wouldMeet } from './bearing.js'
import { DAY, HOUR, type Knowledge, type Lesson } from './knowledge.js'
import { lastAt, separateTimes } from './lessons.js'
import { isMistake } from './mistakes.js'
import type { Anatomy } from './parts.js'

/**
 * The grounds for expecting a call to go wrong. `chance` is how often it then did in the public histories, rounded and
 * drawn towards the middle where they have few cases; `days` is how long one failure stays evidence.
 */
const GROUNDS = {
  program: { chance: 0.85, days: 45 },
  usage: { chance: 0.92, days: 60 },
  file: { chance: 0.92, days: 30 },
  path: { chance: 0.88, days: 30 },
  named: { chance: 0.8, days: 30 },
  shared: { chance: 0.75, days: 20 },
  outage: { chance: 0.75, days: 1 },
  loop: { chance: 0.75, days: 1 },
  repeated: { chance: 0.75, days: 20 },
  untried: { chance: 0.65, days: 20 },
  edit: { chance: 0.75, days: 30 },
  refused: { chance: 0.6, days: 20 },
  forbidden: { chance: 0.85, days: 365 },
  rollbacks: { chance: 0.6, days: 20 },
}
export type Grounds = keyof typeof GROUNDS

/** How many outcomes in a project weigh as much as the figure above. */
const PRIOR_WEIGHT = 10
const MAX_CLASSES = 5000
/** More failures keep a lesson longer, up to this many times as long. */
const MAX_STRETCH = 3

/** Where a call stands in relation to a lesson. Without it, the question is what a new session should expect. */
export type Moment = Pick<Call, 'project' | 'session_id'> & { now: number }

function groundsOfNamed({ kind, part, streak, relapses }: Lesson): Grounds | undefined {
  // What has come and gone before must fail twice to be believed.
  if (relapses > 1 && streak < 2) return undefined
  if (kind === 'missing-program') return 'program'
  if (kind === 'directory' || kind === 'too-large') return 'file'
  if (part.type === 'path' || kind === 'unmatched-glob') return 'path'
  return kind === 'other' || kind === 'blocked' ? 'named' : 'usage'
}

function groundsOf(knowledge: Knowledge, lesson: Lesson, { project, session_id, now }: Moment): Grounds | undefined {
  const { kind, basis, streak, part } = lesson
  if (kind === 'gate' || kind === 'invalid-input' || kind === 'conflict' || kind === 'harmful' || !streak)
    return undefined
  if (kind === 'rollback') return separateTimes(lesson) >= 3 && !lesson.standing ? 'rollbacks' : undefined
  if (kind === 'refusal')
    return lesson.forbiddenIn.length ? 'forbidden' : separateTimes(lesson) >= 2 ? 'refused' : undefined
  if (basis === 'named') return groundsOfNamed(lesson)

  const sameSession = lesson.evidence[0]?.session === session_id
  if (part.type === 'edit') return streak >= 3 ? 'edit' : undefined
  if (isEdit({ tool: lesson.by, parameters: {} }) && part.type === 'call') {
    // Reading the file again, as the error asks, is all that a stale edit needs.
    return kind === 'stale-file' && sameSession && session_id !== undefined && streak < 2 ? undefined : 'edit'
  }
  if (basis === 'shared') return !lesson.workedBefore ? 'shared' : sameSession ? 'outage' : undefined
  const unchanged = lesson.changes === (knowledge.changes.get(project) ?? 0)
  if (unchanged && lesson.unchanged >= 2 && now - lastAt(lesson) < HOUR && (sameSession || kind !== 'finding'))
    return 'loop'
  if (kind === 'finding') return undefined
  if (streak >= 2 && (unchanged || lesson.sessions > 1 || streak >= 3)) return 'repeated'
  const fixable = lesson.remedy !== undefined
  return (!lesson.workedBefore || fixable) && (unchanged || fixable || kind === 'blocked') ? 'untried' : undefined
}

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
export function forecast(knowledge: Knowledge, lesson: Lesson, moment: Moment): Forecast | undefined {
  const grounds = lesson.retiredBy === undefined ? groundsOf(knowledge, lesson, moment) : undefined
  if (!grounds || hasFaded(lesson, moment.now, grounds)) return undefined
  const { right = 0, wrong = 0 } = knowledge.outcomes.get(`${grounds} ${moment.project}`) ?? {}
  const usual = (GROUNDS[grounds].chance * PRIOR_WEIGHT + right) / (PRIOR_WEIGHT + right + wrong)
  // Each failure in a row makes a pass less likely, and age makes it more so.
  const pass = (1 - usual) * (0.5 + 1 / (1 + lesson.streak))
  const age = Math.max(0, moment.now - lastAt(lesson)) / lifeOf(lesson, grounds)
  return { grounds, chance: (1 - pass) * (1 - 0.2 * age) }
}

export const momentOf = ({ project, session_id, timestamp }: Call): Moment => ({
  project,
  session_id,
  now: Date.parse(timestamp),
})

/** Holds what would have been forecast for a call against what happened to it. */
export function calibrate(knowledge: Knowledge, observation: Observation, anatomy: Anatomy, matches: Match[]): void {
  if (!matches.length) return
  const wentWrong = isMistake(observation) || observation.cause?.kind === 'finding'
  if (!wentWrong && observation.outcome !== 'SUCCESS') return
  const moment = momentOf(observation)
  const forecasts = matches
    .filter((match) => wouldMeet(match, anatomy))
    .map(({ lesson }) => forecast(knowledge, lesson, moment)?.grounds)
  // An edit's own success says nothing of whether it will be rolled back.
  for (const grounds of new Set(forecasts.filter((grounds) => grounds && grounds !== 'rollbacks'))) {
    const key = `${grounds} ${observation.project}`
    const { right = 0, wrong = 0 } = knowledge.outcomes.get(key) ?? {}
    remember(
      knowledge.outcomes,
      key,
      { right: right + Number(wentWrong), wrong: wrong + Number(!wentWrong) },
      MAX_CLASSES,
    )
  }
}
