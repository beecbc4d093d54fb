import type { Pattern, RiskLevel } from '../../toolcall/assessment.js'
import { DAY_MS } from '../../toolcall/time.js'
import { isCurable } from '../cures/remedy.js'
import { isFlagged, isMuted } from '../lessons/groups.js'
import type { LearnedState } from '../lessons/learned-state.js'
import { type Lesson, lastAt, runOf } from '../lessons/lesson-fields.js'
import { type Forecast, forecast } from './probability.js'
import type { Moment, Reason } from './reasons.js'

/** What costs little has to be likelier. */
const WORTH_SAYING = { cheap: 0.65, costly: 0.5 }
/** For what holds a call up: a pause, a rewrite or a question. */
export const NEAR_CERTAIN = 0.8
const KEEPS_FAILING = 3
/** A failed look at a file costs less than a question does, so it takes more of them. */
const KEEPS_FAILING_TO_LOOK = 5
/** After this long, someone may well have mended it. */
const STUCK_MS = 14 * DAY_MS
const SLOW_FAILURE_MS = 30_000
const MINUTES_WASTED_MS = 120_000

export interface Judgement {
  level: RiskLevel
  probability: number
  stake?: Pattern['stake']
  reason?: Reason
  terms?: Forecast['terms']
}

function wastesMinutes(lesson: Lesson): boolean {
  // The quickest one, since a call's time includes any wait for a person's permission.
  const quickest = Math.min(...runOf(lesson).map(({ lost }) => lost))
  if (lesson.streak === 1 && lesson.kind !== 'timeout' && (lesson.kind !== 'other' || lesson.basis === 'named'))
    return false
  return quickest >= SLOW_FAILURE_MS && quickest * lesson.streak >= MINUTES_WASTED_MS
}

/** What people did or said decides these, whatever the model makes of them. */
export const isPolicy = (reason: Reason): boolean =>
  reason === 'forbidden' || reason === 'refused' || reason === 'rollbacks'

function levelOf(
  learned: LearnedState,
  lesson: Lesson,
  { reason, probability }: Forecast,
  { project, now }: Moment,
): RiskLevel {
  const isCostly = reason === 'edit' || reason === 'refused' || wastesMinutes(lesson)
  if (probability < WORTH_SAYING[isCostly ? 'costly' : 'cheap'] && reason !== 'forbidden' && reason !== 'rollbacks')
    return 'LOW'
  // A cure is less than near certain only where this project's cures have proved needless.
  if (reason === 'cured' && probability < NEAR_CERTAIN) return 'LOW'
  // Someone else's hook stops its call anyway, and may well answer otherwise this time.
  const isCheap = lesson.kind === 'finding' || lesson.kind === 'blocked' || reason === 'outage' || reason === 'cured'
  if (lesson.origins || isCheap) return 'MEDIUM'
  if (reason === 'forbidden') return lesson.forbiddenIn.length > 1 ? 'CRITICAL' : 'HIGH'
  if (reason === 'edit' || reason === 'rollbacks') return 'HIGH'
  if (reason === 'refused') return lesson.occasions >= KEEPS_FAILING ? 'HIGH' : 'MEDIUM'
  const enough = /^(?:Read|Grep|Glob)$/.test(lesson.by) ? KEEPS_FAILING_TO_LOOK : KEEPS_FAILING
  // What has worked in between may do so again, and what calls merely share is a guess.
  const isSure = !lesson.relapses && lesson.basis !== 'shared' && probability >= NEAR_CERTAIN
  const stuck =
    isSure && now - lastAt(lesson) < STUCK_MS && lesson.streak >= enough && !isCurable(learned, lesson, project)
  return stuck || wastesMinutes(lesson) ? 'HIGH' : 'MEDIUM'
}

function stakeOf(lesson: Lesson, { reason }: Forecast): Pattern['stake'] {
  if (reason === 'forbidden') return 'forbidden'
  if (reason === 'refused' || reason === 'rollbacks') return 'refused'
  // What to do about a call that does not end is the agent's to settle.
  return wastesMinutes(lesson) && lesson.kind !== 'timeout' ? 'minutes' : undefined
}

/** Likelihood times cost. A person's own word, a mute or a flag, overrides both. */
export function judge(learned: LearnedState, lesson: Lesson, moment: Moment): Judgement {
  if (isMuted(learned, lesson)) return { level: 'LOW', probability: 0 }
  if (isFlagged(learned, lesson)) return { level: 'CRITICAL', probability: 1, stake: 'forbidden' }
  const expected = forecast(learned, lesson, moment)
  const level = expected ? levelOf(learned, lesson, expected, moment) : 'LOW'
  if (!expected || level === 'LOW') return { level, probability: 0 }
  return { level, ...expected, stake: level === 'MEDIUM' ? undefined : stakeOf(lesson, expected) }
}
