import { commandsOf } from '../../commands/parse.js'
import { CHECK_STATES, type CheckResult, type StepCheck } from '../../toolcall/check.js'
import type { Observation } from '../../toolcall/observation.js'
import { readChecks } from './read.js'

export { isSameTest } from './names.js'

type Observed = Pick<Observation, 'tool' | 'parameters' | 'outcome' | 'output' | 'cause' | 'checks'>

/** Reads the checks of a call from `output`. `reported` is how the agent said that the line ended. */
export function checksFrom(call: Observed, output: string, reported = call.outcome): StepCheck[] {
  if (!/^(SUCCESS|FAILURE|UNKNOWN)$/.test(call.outcome)) return []
  const isUnfinished = call.outcome === 'UNKNOWN' || call.cause?.kind === 'timeout'
  return readChecks({
    commands: commandsOf(call),
    output,
    ended: isUnfinished ? undefined : reported === 'FAILURE' ? 'failed' : 'passed',
  })
}

const readAgain = new WeakMap<Observed, StepCheck[]>()

/** The checks that a call ran. A record from before checks were stored is read from what is left of its output. */
export function checksIn(call: Observed): StepCheck[] {
  const checks = call.checks ?? readAgain.get(call) ?? checksFrom(call, call.output ?? '')
  if (!call.checks) readAgain.set(call, checks)
  return checks
}

export function worstOf(checks: StepCheck[]): CheckResult | undefined {
  const state = CHECK_STATES.find((one) => checks.some((check) => check.state === one))
  const worst = checks.filter((check) => check.state === state)
  const kind = worst[0]?.kind
  const failing = new Set(worst.flatMap((check) => (check.kind === kind ? check.failing : [])))
  return state && kind && { kind, state, failing: [...failing] }
}

/** The worst of a call's checks. */
export const checkOf = (call: Observed): CheckResult | undefined => worstOf(checksIn(call))

/** An observation with its `check` and `checks`, whichever version stored it. */
export function withChecks(call: Observation, checks = checksIn(call)): Observation {
  return checks.length ? { ...call, check: worstOf(checks), checks } : call
}
