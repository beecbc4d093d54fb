import { cachedPerObject } from '../../toolcall/cache.js'
import { CHECK_STATES, type CheckResult, type StepCheck } from '../../toolcall/check.js'
import type { Observation } from '../../toolcall/observation.js'
import { commandOf } from '../../toolcall/parameters.js'
import { hasTag } from '../errors/index.js'
import { type FinishedCall, isUnfinished } from '../steps/index.js'
import { readChecks } from './read.js'

export { isSameTest } from './names.js'

type Observed = FinishedCall & Pick<Observation, 'checks'>

/** `UNKNOWN` is a command that went on in the background, or whose exit status was not reported. */
export const mayHaveRun = ({ outcome }: Pick<Observation, 'outcome'>): boolean =>
  outcome === 'SUCCESS' || outcome === 'FAILURE' || outcome === 'UNKNOWN'

/** Reads the checks of a call from its output. */
export function checksFrom(call: FinishedCall): StepCheck[] {
  if (!mayHaveRun(call) || commandOf(call) === undefined) return []
  const start = call.output?.slice(0, 200).trimStart() ?? ''
  const timedOut = call.outcome === 'FAILURE' && hasTag(start, 'timeout')
  return readChecks(call, !isUnfinished(start) && !timedOut)
}

const readAgain = cachedPerObject(checksFrom)

/** The checks that a call ran. A record from before checks were stored is read from what is left of its output. */
export const checksIn = (call: Observed): StepCheck[] => (mayHaveRun(call) ? (call.checks ?? readAgain(call)) : [])

function worstOf(checks: StepCheck[]): CheckResult | undefined {
  const state = CHECK_STATES.find((one) => checks.some((check) => check.state === one))
  const worst = checks.filter((check) => check.state === state)
  const kind = worst[0]?.kind
  const failing = new Set(worst.flatMap((check) => (check.kind === kind ? check.failing : [])))
  return state && kind && { kind, state, failing: [...failing] }
}

/** The worst of a call's checks. */
export const checkOf = (call: Observed): CheckResult | undefined => worstOf(checksIn(call))

/** An observation with its `check` and `checks`, whichever version stored it. */
export function withChecks(call: Observation): Observation {
  const checks = checksIn(call)
  const { check: _worst, checks: _stated, ...rest } = call
  return checks.length ? { ...rest, check: worstOf(checks), checks } : rest
}
