import { isMistake, signatureOf } from '../advisor/index.js'
import { keyOf } from '../store/key.js'
import type { RiskLevel } from '../toolcall/assessment.js'
import type { AdviceSummary, Decision, Verdict } from '../toolcall/decision.js'
import type { Observation } from '../toolcall/observation.js'
import { commandOf, fileOf, identityOf } from '../toolcall/parameters.js'

/** What became of a call. `stopped` ones never ran, so nothing is known of how they would have gone. */
export const ENDINGS = ['unknown', 'worked', 'failed', 'ran', 'refused', 'stopped'] as const
export type Ending = (typeof ENDINGS)[number]

export function endingOf(observation: Observation): Ending {
  const { outcome, cause, blocked_by, approved } = observation
  if (outcome === 'SUCCESS') return 'worked'
  if (outcome === 'REFUSED') return 'refused'
  if (blocked_by) return 'stopped'
  if (isMistake(observation) || outcome === 'ROLLED_BACK' || cause?.kind === 'finding') return 'failed'
  return approved || cause?.kind === 'transient' ? 'ran' : 'unknown'
}

/** A little over ten minutes, the longest timeout of a shell call. */
const LONGEST_CALL_MS = 610_000

/** The time that a failure took. A refusal, or a call of hours, was waiting for a person, and counts for nothing. */
export const timeLostBy = ({ outcome, duration_ms = Infinity }: Observation): number | undefined =>
  outcome === 'FAILURE' && duration_ms <= LONGEST_CALL_MS ? duration_ms : undefined

/**
 * `gh pr diff 7 --stat` and `gh pr diff 9 --stat`, both with "unknown flag: --stat", have one key.
 * It uses no lesson, since the count of repeats is what lessons are judged by.
 */
export function mistakeKeyOf(observation: Observation): number {
  const { project, tool, cause } = observation
  const file = fileOf(observation)
  // "Command timed out" reads the same for `make e2e` and `npm ci`, so there the call itself is the key.
  const telling = cause?.kind !== 'timeout' && cause?.kind !== 'refusal' && (file ?? commandOf(observation))
  const error = cause?.subject ?? (telling && signatureOf(cause?.message ?? ''))
  return keyOf(JSON.stringify([project, tool, cause?.kind, file, error || (file ?? identityOf(observation))]))
}

/** A warning, a question or a stop that came before a call. */
export interface Intervention {
  warning?: Exclude<RiskLevel, 'LOW'>
  /** What ran was the fix, not the call that the warning was about. */
  corrected?: boolean
  decision?: Decision['decision']
  /** Each gate and action once. */
  verdicts: Pick<Verdict, 'name' | 'action'>[]
}

/** Nothing for the many calls about which nothing was said. */
export function interventionOf(
  decision: Decision['decision'] | undefined,
  advice: AdviceSummary | undefined,
  { verdicts = [], after }: Partial<Decision> = {},
): Intervention | undefined {
  const warning = advice && advice.level !== 'LOW' && advice.action !== 'silent' ? advice.level : undefined
  if (!warning && !verdicts.length && decision !== 'ask' && decision !== 'deny') return undefined
  const distinct = new Map(verdicts.map(({ name, action }) => [`${action} ${name}`, { name, action }]))
  const corrected = advice?.action === 'rewrite' || after?.as === 'fix'
  return { warning, corrected, decision, verdicts: [...distinct.values()] }
}
