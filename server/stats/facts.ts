import { isMistake } from '../../advisor/index.js'
import { signatureOf } from '../../advisor/lessons/lesson.js'
import { keyOf } from '../../store/key.js'
import type { RiskLevel } from '../../toolcall/assessment.js'
import type { AdviceSummary, Decision, Verdict } from '../../toolcall/decision.js'
import type { Observation } from '../../toolcall/observation.js'
import { commandOf, fileOf, identityOf } from '../../toolcall/parameters.js'

/** What became of a call. `stopped` ones never ran, so nothing is known of how they would have gone. */
export const FATES = ['unknown', 'worked', 'failed', 'ran', 'refused', 'stopped'] as const
export type Fate = (typeof FATES)[number]

export function fateOf(observation: Observation): Fate {
  const { outcome, cause, blocked_by, approved } = observation
  if (outcome === 'SUCCESS') return 'worked'
  if (outcome === 'REFUSED') return 'refused'
  if (blocked_by) return 'stopped'
  if (isMistake(observation) || outcome === 'ROLLED_BACK' || cause?.kind === 'finding') return 'failed'
  return approved || cause?.kind === 'transient' ? 'ran' : 'unknown'
}

/** A little over ten minutes, the longest timeout of a shell call. */
const LONGEST_CALL_MS = 610_000

/** A refused call's time is the person's, and so is that of a call that waited hours for permission. */
export const timeLostBy = ({ outcome, duration_ms = Infinity }: Observation): number | undefined =>
  outcome === 'FAILURE' && duration_ms <= LONGEST_CALL_MS ? duration_ms : undefined

/** Equal for two mistakes that are the same one. It does not depend on what advisor has learned, which it is to judge. */
export function mistakeKeyOf(observation: Observation): number {
  const { project, tool, cause } = observation
  const file = fileOf(observation)
  // A timeout or a refusal reads the same whatever the call was, and so do most errors of tools without a file.
  const telling = cause?.kind !== 'timeout' && cause?.kind !== 'refusal' && (file ?? commandOf(observation))
  const error = cause?.subject ?? (telling && signatureOf(cause?.message ?? ''))
  return keyOf(JSON.stringify([project, tool, cause?.kind, file, error || (file ?? identityOf(observation))]))
}

/** What was said before a call. */
export interface Remark {
  warning?: Exclude<RiskLevel, 'LOW'>
  decision?: Decision['decision']
  verdicts: Pick<Verdict, 'name' | 'action'>[]
}

/** Nothing for the many calls about which nothing was said. */
export function remarkOf(
  decision: Decision['decision'] | undefined,
  advice: AdviceSummary | undefined,
  verdicts: Verdict[] = [],
): Remark | undefined {
  const warning = advice && advice.level !== 'LOW' && advice.action !== 'silent' ? advice.level : undefined
  if (!warning && !verdicts.length && decision !== 'ask' && decision !== 'deny') return undefined
  return { warning, decision, verdicts: verdicts.map(({ name, action }) => ({ name, action })) }
}
