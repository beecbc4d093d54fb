// Which step of a call went wrong, or may have, also where the call's status does not say.
import { reportsFaults } from '../commands/checks.js'
import { followingOption, isServer } from '../commands/hangs.js'
import { isEveryday, runsOwnCode } from '../commands/needs.js'
import { commandsOf } from '../commands/parse.js'
import type { ShellCommand } from '../commands/shell/command.js'
import { hasStepTrait } from '../commands/step-traits.js'
import type { StepCheck } from '../toolcall/check.js'
import type { Cause, Observation } from '../toolcall/observation.js'
import { oneLine } from '../toolcall/quote.js'
import { checksIn } from './checks/index.js'
import { demandsIn } from './errors/hook-demands.js'
import { linesOf, signatureOf } from './errors/index.js'
import { complaintIn, couldNotStart, MAY_COMPLAIN, openingError, startupLine, tellingLines } from './errors/lacks.js'
import { isChore } from './steps/complaints.js'
import { failedStep, finishedSteps } from './steps/index.js'

/** A person who interrupts a call sooner than this may have changed their mind, and before the shorter wait they have. */
const LONG_WAIT_MS = 45_000
const SHORT_WAIT_MS = 8000
const INTERRUPTED = { kind: 'timeout', message: 'It did not end, and was interrupted' } as const
const MAX_SUSPECTS = 3
const MESSAGE_LENGTH = 200

/** What is needed of a step: whether it does the call's work, decides its status, or is allowed to fail. */
interface Placed {
  command: ShellCommand
  head: string[]
  works: boolean
  decides: boolean
  guarded: boolean
}

export interface Trouble<Step> {
  step: Step
  kind: 'timeout' | 'finding' | 'other'
  message: string
  /** Neither status nor words say for sure that this step failed. */
  doubtful?: boolean
}

const indexOf = (call: Observation, { command }: Placed): number => commandsOf(call).indexOf(command)

const finished = (call: Observation, step: Placed) => finishedSteps(call)[indexOf(call, step)]

export const checkAt = (call: Observation, step: Placed): StepCheck | undefined =>
  checksIn(call).find((check) => check.step === indexOf(call, step))

export const outputOf = (call: Observation, step: Placed): string => finished(call, step)?.output || (call.output ?? '')

export const ranNothing = (check?: StepCheck): boolean => check?.state === 'empty' || check?.state === 'skipped'

const wentWrong = (check?: StepCheck): boolean =>
  check?.state === 'red' || check?.state === 'broken' || (ranNothing(check) && check?.kind === 'test')

const said = (line: string): string => oneLine(line, MESSAGE_LENGTH)

/** A commit that its hook turned away. The line may well exit 0, and only the hook has a word to say. */
function refusedCommit<Step extends Placed>(call: Observation, steps: Step[]): Trouble<Step> | undefined {
  const step = steps.findLast(({ head }) => hasStepTrait(head, 'commits'))
  const { outcome, basis } = (step && finished(call, step)) ?? {}
  // A commit that works says so, unless it is told to be quiet or its words go elsewhere.
  const isUnconfirmed = basis === 'silence' && !/ -[a-z]*q| --quiet|> ?\/dev\/null/.test(step?.command.text ?? '')
  if (!step || !(outcome === 'unknown' || outcome === 'failed' || isUnconfirmed)) return undefined
  const demands = demandsIn(outputOf(call, step), call.cause)
  return demands.length ? { step, kind: 'other', message: said(demands.join(' ')) } : undefined
}

const troubledCheck = <Step extends Placed>(call: Observation, steps: Step[]): Step | undefined =>
  checksIn(call).some(wentWrong) ? steps.find((step) => step.works && wentWrong(checkAt(call, step))) : undefined

/** The step that a call was stuck in, where only one is named like that or only one does any work. */
function waitingStep<Step extends Placed>(steps: Step[]): Step | undefined {
  const working = steps.filter(({ works }) => works)
  const endless = working.filter(({ command }) => isServer(command) || followingOption(command))
  const [only, other] = endless.length ? endless : working
  return other ? undefined : only
}

/** The steps that may have failed: a pipe hid their status and they complain, or their chain failed. The last comes first. */
export function suspectsIn<Step extends Placed>(call: Observation, steps: Step[]): Trouble<Step>[] {
  const { outcome, output = '' } = call
  const cause = outcome === 'CANCELLED' && (call.duration_ms ?? 0) >= SHORT_WAIT_MS ? INTERRUPTED : call.cause
  const timedOut = cause?.kind === 'timeout'
  if (!steps.length || (outcome !== 'SUCCESS' && outcome !== 'FAILURE' && !timedOut)) return []

  // A runner may well exit 0 after "No projects matched".
  const gaveUp = output.length < MESSAGE_LENGTH && MAY_COMPLAIN.test(output) && linesOf(output).some(couldNotStart)
  const isOpen = ({ works, decides, command }: Step) =>
    works &&
    (outcome !== 'SUCCESS' || !decides || gaveUp) &&
    !(command.substitutedInto || isChore(command) || runsOwnCode(command) || (isEveryday(command) && !timedOut))
  function mayHaveFailed(step: Step): boolean {
    if (outcome === 'SUCCESS' && checkAt(call, step)?.state === 'green') return false
    const { outcome: ended, basis } = finished(call, step) ?? {}
    // An error that is known to be another step's is no complaint of this one.
    const isClaimed = (check: StepCheck) => wentWrong(check) && (outcome === 'SUCCESS' || check.failing.length > 0)
    const isUnclaimed = () => timedOut || !(failedStep(call) || checksIn(call).some(isClaimed))
    return ended === 'failed' || ((ended === 'unknown' || basis === 'silence') && isUnclaimed())
  }
  const open = steps.filter(isOpen)
  if (!open.length || (outcome === 'SUCCESS' && !MAY_COMPLAIN.test(output))) return []
  return open
    .slice(-MAX_SUSPECTS)
    .reverse()
    .filter((step) => gaveUp || mayHaveFailed(step))
    .flatMap((step) => {
      const own = timedOut ? undefined : complaintIn(outputOf(call, step), reportsFaults(step.command))
      const message = own ?? cause?.message
      return message ? { step, kind: timedOut ? 'timeout' : 'other', message: said(message), doubtful: true } : []
    })
}

/** What went wrong in a call that is no failure: a check or a commit behind a pipe, a long wait that was ended. */
export function quietTrouble<Step extends Placed>(call: Observation, steps: Step[]): Trouble<Step> | undefined {
  if (call.outcome === 'CANCELLED') {
    const step = (call.duration_ms ?? 0) >= LONG_WAIT_MS ? waitingStep(steps) : undefined
    return step && { step, ...INTERRUPTED }
  }
  const step = steps.length ? troubledCheck(call, steps) : undefined
  if (step) {
    const check = checkAt(call, step)
    const output = outputOf(call, step)
    const [line = startupLine(linesOf(output.slice(0, 600))) ?? 'The check did not pass'] = ranNothing(check)
      ? ['It ran no tests']
      : tellingLines(output)
    return { step, kind: check?.state === 'red' ? 'finding' : 'other', message: said(line) }
  }
  const [suspect, other] = suspectsIn(call, steps)
  const output = suspect && !other ? outputOf(call, suspect.step) : ''
  const line = startupLine(tellingLines(output)) ?? openingError(output)
  return (
    refusedCommit(call, steps) ??
    (suspect && line ? { step: suspect.step, kind: 'other', message: said(line) } : undefined)
  )
}

/** The step at fault where that is known, and the cause. A check that could not start is a mistake, and no finding. */
export function troubleIn<Step extends Placed>(
  call: Observation,
  steps: Step[],
  cause: Cause,
): { cause: Cause; step?: Step } {
  if (!steps.length || call.outcome !== 'FAILURE') return { cause }
  const { kind } = cause
  const failed = failedStep(call)?.command
  const step =
    steps.find(({ command, works }) => command === failed && (works || kind !== 'timeout')) ??
    (kind === 'other' ? refusedCommit(call, steps)?.step : undefined) ??
    (kind === 'finding' ? troubledCheck(call, steps) : kind === 'timeout' ? waitingStep(steps) : undefined)
  const isBroken = step && kind === 'finding' && checkAt(call, step)?.state === 'broken'
  const line = isBroken ? startupLine(tellingLines(outputOf(call, step))) : undefined
  return { cause: line ? { kind: 'other', message: said(line) } : cause, step }
}

/**
 * How a step ended: it `worked`, or it `ran` as far as tests that failed, or it went to the `background`.
 * `error` is what it once failed with, which tells more than a hidden status does.
 */
export function progressOf(call: Observation, steps: Placed[], step: Placed, error = '') {
  if (call.outcome === 'UNKNOWN') return call.parameters.run_in_background ? 'background' : undefined
  const check = checkAt(call, step)
  if (check?.state === 'green') return 'worked'
  if (check && check.state !== 'unknown') return check.state === 'red' && check.failing.length ? 'ran' : undefined
  const { outcome = 'unknown', basis } = finished(call, step) ?? {}
  if (outcome !== 'unknown' && basis !== 'silence') return outcome === 'worked' ? 'worked' : undefined
  if (error && linesOf(outputOf(call, step)).some((line) => signatureOf(said(line)) === signatureOf(error)))
    return undefined
  const isHidden = () => call.outcome !== 'SUCCESS' || step.guarded || quietTrouble(call, steps)?.step === step
  return outcome === 'unknown' && isHidden() ? undefined : 'worked'
}
