import type { RiskLevel } from '../../toolcall/assessment.js'
import type { LearnedState, Lesson } from '../lessons/learned-state.js'
import { isMuted, runOf } from '../lessons/lesson.js'
import { remedyOf } from '../remedies/remedies.js'
import type { Moment } from './features.js'
import { type Forecast, forecast } from './probability.js'

/** Below this, forecasts on such grounds have been wrong in this project more often than not. */
const WORTH_SAYING = 0.4
const KEEPS_FAILING = 3
/** A failed look at a file costs less than a question does, so it takes more of them. */
const KEEPS_FAILING_TO_LOOK = 5
const SLOW_FAILURE_MS = 30_000
const MINUTES_WASTED_MS = 120_000

export interface Judgement {
  level: RiskLevel
  chance: number
  grounds?: Forecast['grounds']
}

function wastesMinutes(lesson: Lesson): boolean {
  // The quickest one, since a call's time includes any wait for a person's permission.
  const quickest = Math.min(...runOf(lesson).map(({ lost }) => lost))
  if (lesson.streak === 1 && lesson.kind !== 'timeout' && lesson.kind !== 'other') return false
  return quickest >= SLOW_FAILURE_MS && quickest * lesson.streak >= MINUTES_WASTED_MS
}

function levelOf(learned: LearnedState, lesson: Lesson, { grounds }: Forecast, project: string): RiskLevel {
  if (lesson.origins || lesson.kind === 'finding' || grounds === 'outage') return 'MEDIUM'
  if (grounds === 'forbidden') return lesson.forbiddenIn.length > 1 ? 'CRITICAL' : 'HIGH'
  if (grounds === 'edit' || grounds === 'rollbacks') return 'HIGH'
  if (grounds === 'refused') return lesson.times >= KEEPS_FAILING ? 'HIGH' : 'MEDIUM'
  const enough = /^(?:Read|Grep|Glob)$/.test(lesson.by) ? KEEPS_FAILING_TO_LOOK : KEEPS_FAILING
  const stuck = lesson.streak >= enough && !remedyOf(learned, lesson, project)
  return stuck || wastesMinutes(lesson) ? 'HIGH' : 'MEDIUM'
}

/** Likelihood times cost. A person's own word, a mute or a flag, overrides both. */
export function judge(learned: LearnedState, lesson: Lesson, moment: Moment): Judgement {
  if (learned.flagged.has(lesson.id) && !learned.muted.has(lesson.id)) return { level: 'CRITICAL', chance: 1 }
  if (isMuted(learned, lesson)) return { level: 'LOW', chance: 0 }
  const expected = forecast(learned, lesson, moment)
  if (!expected || (expected.chance < WORTH_SAYING && expected.grounds !== 'forbidden'))
    return { level: 'LOW', chance: 0 }
  return { level: levelOf(learned, lesson, expected, moment.project), ...expected }
}
