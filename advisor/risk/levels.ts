import type { Pattern, RiskLevel } from '../../toolcall/assessment.js'
import { isFlagged, isMuted } from '../lessons/groups.js'
import type { LearnedState } from '../lessons/learned-state.js'
import { type Lesson, runOf } from '../lessons/lesson-fields.js'
import { remedyOf } from '../remedies/remedies.js'
import type { Moment } from './features.js'
import { type Forecast, forecast } from './probability.js'

/** Below this, forecasts on such feature have been wrong in this project more often than not. */
const WORTH_SAYING = 0.4
const KEEPS_FAILING = 3
/** A failed look at a file costs less than a question does, so it takes more of them. */
const KEEPS_FAILING_TO_LOOK = 5
const SLOW_FAILURE_MS = 30_000
const MINUTES_WASTED_MS = 120_000

export interface Judgement {
  level: RiskLevel
  probability: number
  stake?: Pattern['stake']
  feature?: Forecast['feature']
}

function wastesMinutes(lesson: Lesson): boolean {
  // The quickest one, since a call's time includes any wait for a person's permission.
  const quickest = Math.min(...runOf(lesson).map(({ lost }) => lost))
  if (lesson.streak === 1 && lesson.kind !== 'timeout' && lesson.kind !== 'other') return false
  return quickest >= SLOW_FAILURE_MS && quickest * lesson.streak >= MINUTES_WASTED_MS
}

function levelOf(learned: LearnedState, lesson: Lesson, { feature }: Forecast, project: string): RiskLevel {
  if (lesson.origins || lesson.kind === 'finding' || feature === 'outage') return 'MEDIUM'
  if (feature === 'forbidden') return lesson.forbiddenIn.length > 1 ? 'CRITICAL' : 'HIGH'
  if (feature === 'edit' || feature === 'rollbacks') return 'HIGH'
  if (feature === 'refused') return lesson.occasions >= KEEPS_FAILING ? 'HIGH' : 'MEDIUM'
  const enough = /^(?:Read|Grep|Glob)$/.test(lesson.by) ? KEEPS_FAILING_TO_LOOK : KEEPS_FAILING
  const stuck = lesson.streak >= enough && !remedyOf(learned, lesson, project)
  return stuck || wastesMinutes(lesson) ? 'HIGH' : 'MEDIUM'
}

function stakeOf(lesson: Lesson, { feature }: Forecast): Pattern['stake'] {
  if (feature === 'forbidden') return 'forbidden'
  if (feature === 'refused' || feature === 'rollbacks') return 'refused'
  return wastesMinutes(lesson) ? 'minutes' : undefined
}

/** Likelihood times cost. A person's own word, a mute or a flag, overrides both. */
export function judge(learned: LearnedState, lesson: Lesson, moment: Moment): Judgement {
  if (isMuted(learned, lesson)) return { level: 'LOW', probability: 0 }
  if (isFlagged(learned, lesson)) return { level: 'CRITICAL', probability: 1, stake: 'forbidden' }
  const expected = forecast(learned, lesson, moment)
  if (!expected || (expected.probability < WORTH_SAYING && expected.feature !== 'forbidden'))
    return { level: 'LOW', probability: 0 }
  const level = levelOf(learned, lesson, expected, moment.project)
  return { level, ...expected, stake: level === 'MEDIUM' ? undefined : stakeOf(lesson, expected) }
}
