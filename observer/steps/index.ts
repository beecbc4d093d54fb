import { commandsOf } from '../../commands/parse.js'
import { SUSPICIOUS } from '../errors/causes.js'
import { type Reading, readSteps } from './outcomes.js'
import { type Plan, planOf } from './plan.js'
import type { FinishedCall, FinishedStep, PlannedCall, Step } from './step.js'

export { isUnfinished } from './outcomes.js'
export type { FinishedCall, FinishedStep, PlannedCall, Step } from './step.js'

/** The steps of a call that is about to run. None for a tool other than the shell. Shared, so leave them unchanged. */
export const plannedSteps = (call: PlannedCall): Step[] => planOf(call).steps

// Copies of a record share its parameters, so each of its readers finds the same reading.
const readings = new WeakMap<object, { call: FinishedCall; plan: Plan; reading: Reading }>()

const exitedWell = ({ outcome, exit_code }: FinishedCall): boolean => outcome === 'SUCCESS' || exit_code === 0

const readAlike = (a: FinishedCall, b: FinishedCall): boolean =>
  a.output === b.output && exitedWell(a) === exitedWell(b) && (a.outcome === b.outcome || exitedWell(a))

function readingOf(call: FinishedCall): Reading {
  const plan = planOf(call)
  if (!plan.steps.length) return { steps: [] }
  const known = readings.get(call.parameters)
  // Readers match steps to commands by identity, which a line that was parsed anew does not keep.
  if (known?.plan === plan && readAlike(known.call, call)) return known.reading
  const reading = readSteps(plan, call)
  readings.set(call.parameters, { call: { ...call }, plan, reading })
  return reading
}

/** The steps of a finished call, each with what became of it. Shared, so leave them unchanged. */
export const finishedSteps = (call: FinishedCall): FinishedStep[] => readingOf(call).steps

/** Most calls: it exited 0, its output hints at nothing, and no `echo` or `exit` could show that a step failed. */
const isUneventful = (call: FinishedCall): boolean =>
  call.outcome === 'SUCCESS' &&
  !commandsOf(call).some(({ program }) => program === 'echo' || program === 'printf' || program === 'exit') &&
  !SUSPICIOUS.test(call.output ?? '') &&
  !call.output?.includes('Exit code') &&
  !call.output?.includes('\u001b')

/** The failure that says most about a call, also about one that exited 0, as behind `| tail` or before `; echo`. */
export const failureOf = (call: FinishedCall): Reading['failure'] =>
  isUneventful(call) ? undefined : readingOf(call).failure

/** The step of that failure, where it is clear. */
export const failedStep = (call: FinishedCall): FinishedStep | undefined => failureOf(call)?.step

/** In a line of several steps, the one that failed, as it was written. */
export function failedStepText(call: FinishedCall): string | undefined {
  const text = failedStep(call)?.command.text
  return finishedSteps(call).length > 1 ? text : undefined
}

/** A call that exited 0, with the failure that its output tells of. Earlier releases stored many such calls as successes. */
export function withHiddenFailure<Call extends FinishedCall>(call: Call): Call {
  const { outcome, output = '' } = call
  // A success that starts with a status is a search that found nothing.
  const isSuspect = outcome === 'SUCCESS' && !output.startsWith('Exit code') && SUSPICIOUS.test(output)
  const cause = isSuspect ? failureOf(call)?.cause : undefined
  return cause ? { ...call, outcome: 'FAILURE', cause, exit_code: 0 } : call
}
