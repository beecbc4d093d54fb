// Which step of a call went wrong and how, and which steps worked.

import { checksRunBy, reportsFaults } from '../../commands/checks.js'
import { branchAfter, traitsOfBranch, traitsOfMessage } from '../../commands/commit-traits.js'
import { followingOption, isServer } from '../../commands/hangs.js'
import { isEveryday, jobOf, runsOwnCode } from '../../commands/needs.js'
import { commandsOf } from '../../commands/parse.js'
import { hasStepTrait } from '../../commands/step-traits.js'
import { checksIn } from '../../observer/checks/index.js'
import { demandsIn } from '../../observer/errors/hook-demands.js'
import { hasTag, linesOf, SETUP_TAGS, signatureOf, suggestedWords } from '../../observer/errors/index.js'
import {
  complaintIn,
  couldNotStart,
  lackLine,
  MAY_COMPLAIN,
  openingError,
  showsWaiting,
  startupLine,
  tellingLines,
  wordDenied,
} from '../../observer/errors/lacks.js'
import { isChore } from '../../observer/steps/complaints.js'
import { failedStep, finishedSteps } from '../../observer/steps/index.js'
import type { StepCheck } from '../../toolcall/check.js'
import type { Cause, Observation } from '../../toolcall/observation.js'
import { textOf } from '../../toolcall/parameters.js'
import { oneLine } from '../../toolcall/quote.js'
import type { Lesson, LessonKind } from '../lessons/lesson-fields.js'
import { mentions } from '../lessons/mentions.js'
import { evidenceOf } from '../lessons/tally.js'
import { placeOf } from '../parts/context-parts.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import { MAX_LABEL } from '../parts/part.js'
import type { Step } from '../parts/steps.js'
import type { Attempt } from './cure.js'
import { isIncomplete } from './guard.js'
import { typedStep } from './typed-step.js'

/** A person who interrupts a call sooner than this has changed their mind, and not lost patience. */
const LONG_WAIT_MS = 45_000
/** A program that turns a call down says so in a few lines. */
const BRIEF = 2000
const MAX_SUSPECTS = 3

export interface Trouble {
  step: Step
  kind: LessonKind
  message: string
  /** The word that the error names. */
  blamed?: string
  doubtful?: boolean
}

export const isAboutSetup = ({ kind, message }: Pick<Lesson, 'kind' | 'message'>): boolean =>
  kind === 'missing-program' || hasTag(message, ...SETUP_TAGS, 'not-executable')

export const checkKinds = ({ command }: Step): string[] => checksRunBy(command).map(({ kind }) => kind)

const indexOf = (observation: Observation, { command }: Step): number => commandsOf(observation).indexOf(command)

export const checkAt = (observation: Observation, step: Step): StepCheck | undefined =>
  checksIn(observation).find((check) => check.step === indexOf(observation, step))

export const outputOf = (observation: Observation, step: Step): string =>
  finishedSteps(observation)[indexOf(observation, step)]?.output || (observation.output ?? '')

export function traitsOf({ call, steps }: ParsedCall, step: Step): string[] {
  const commands = steps.slice(0, steps.indexOf(step) + 1).map(({ command }) => command)
  const branch = branchAfter(commands, call.branch)
  return [...(traitsOfMessage(step.command) ?? []), ...(branch ? traitsOfBranch(branch) : [])]
}

/** A commit that its hook turned away. The line may well exit 0, and only the hook has a word to say. */
function refusedCommit(observation: Observation, { steps }: ParsedCall): Trouble | undefined {
  const step = steps.findLast(({ head }) => hasStepTrait(head, 'commits'))
  const finished = step && finishedSteps(observation)[indexOf(observation, step)]
  if (!step || (finished?.outcome !== 'unknown' && finished?.outcome !== 'failed')) return undefined
  const demands = demandsIn(outputOf(observation, step), observation.cause)
  return demands.length ? { step, kind: 'other', message: oneLine(demands.join(' '), MAX_LABEL) } : undefined
}

/** What went wrong in a call that is no failure: a check or a commit behind a pipe, a long wait that was ended. */
export function quietTrouble(observation: Observation, parsed: ParsedCall): Trouble | undefined {
  const working = parsed.steps.filter(({ works }) => works)
  if (observation.outcome === 'CANCELLED') {
    const step = waitingStep(working)
    const message = 'It did not end, and was interrupted'
    return step && (observation.duration_ms ?? 0) >= LONG_WAIT_MS ? { step, kind: 'timeout', message } : undefined
  }
  const troubled = working.length ? troubledCheck(observation, working) : undefined
  if (troubled) {
    const { step, state } = troubled
    const lines = ranNothing(state) ? [] : tellingLines(outputOf(observation, step))
    const [message = ranNothing(state) ? 'It ran no tests' : 'The check did not pass'] = lines
    return { step, kind: state === 'red' ? 'finding' : 'other', message: oneLine(message, MAX_LABEL) }
  }
  const [suspect, other] = suspectsIn(observation, parsed)
  const output = suspect && !other ? outputOf(observation, suspect.step) : ''
  const message = startupLine(tellingLines(output)) ?? openingError(output)
  return (
    refusedCommit(observation, parsed) ?? (suspect && message ? { ...suspect, message, doubtful: false } : undefined)
  )
}

const ranNothing = (state?: StepCheck['state']): boolean => state === 'empty' || state === 'skipped'

const wentWrong = ({ state, kind }: StepCheck): boolean =>
  state === 'red' || state === 'broken' || (ranNothing(state) && kind === 'test')

/** The first of these steps whose check went wrong, by what it printed. */
function troubledCheck(observation: Observation, steps: Step[]) {
  const check = checksIn(observation).find(wentWrong)
  const step = check && steps.find((one) => one.works && indexOf(observation, one) === check.step)
  return step && { step, state: check.state }
}

/** The steps that may have failed: a pipe hid their status and they complain, or their chain failed. The last comes first. */
export function suspectsIn(observation: Observation, { steps }: ParsedCall): Trouble[] {
  const { outcome, cause, output = '' } = observation
  if (outcome === 'SUCCESS' ? !MAY_COMPLAIN.test(output) : outcome !== 'FAILURE') return []
  // A runner may well exit 0 after "No projects matched".
  const gaveUp = output.length < 200 && linesOf(output).some(couldNotStart)
  const open = steps.filter(
    ({ works, decides, command }) => works && !command.substitutedInto && (outcome === 'FAILURE' || !decides || gaveUp),
  )
  return open
    .filter(
      ({ command }) =>
        !isChore(command) && !runsOwnCode(command) && (cause?.kind === 'timeout' || !isEveryday(command)),
    )
    .slice(-MAX_SUSPECTS)
    .reverse()
    .flatMap((step): Trouble | [] => {
      const ended = () => finishedSteps(observation)[indexOf(observation, step)]?.outcome ?? ''
      const isGreen = outcome === 'SUCCESS' && checkAt(observation, step)?.state === 'green'
      if (!gaveUp && (isGreen || !/^(?:unknown|failed)$/.test(ended()))) return []
      if (cause?.kind === 'timeout') return { step, kind: 'timeout', message: cause.message, doubtful: true }
      // An error that is known to be another step's is no complaint of this one.
      if (
        ended() !== 'failed' &&
        (failedStep(observation) ||
          checksIn(observation).some((check) => wentWrong(check) && (outcome === 'SUCCESS' || check.failing.length)))
      )
        return []
      const message = complaintIn(outputOf(observation, step), reportsFaults(step.command)) ?? cause?.message
      return message ? { step, kind: 'other', message: oneLine(message, MAX_LABEL), doubtful: true } : []
    })
}

/** The step that a call was stuck in, where only one is named like that or only one does any work. */
function waitingStep(working: Step[]): Step | undefined {
  const endless = working.filter(({ command }) => isServer(command) || followingOption(command))
  const [only, other] = endless.length ? endless : working
  return other ? undefined : only
}

function stateOf(
  observation: Observation,
  { step, kind, doubtful }: Trouble,
  lines: string[],
  denied?: string,
): Attempt['state'] {
  if (kind === 'timeout') return 'timeout'
  if (kind === 'blocked' || kind === 'refusal') return 'stopped'
  const check = checkAt(observation, step)
  if (ranNothing(check?.state)) return 'empty'
  if (check?.state === 'broken') return 'broken'
  if (check?.failing.length) return 'red'
  // A script that only says "use Yarn" has found no fault in the code.
  const isVerdict = (line: string) => hasTag(line, 'finding', 'crash', 'bare-verdict') || /\bfail|exit/i.test(line)
  const isReport = check?.failures || lines.length > 2 || lines.some(isVerdict)
  return isReport &&
    (((kind === 'finding' || doubtful) && reportsFaults(step.command)) || check?.state === 'red') &&
    !denied &&
    !startupLine(lines)
    ? 'red'
    : 'failed'
}

/** The step at fault where the observer knows it, and the cause. A check that could not start is a mistake, and no finding. */
export function troubleIn(observation: Observation, parsed: ParsedCall, cause: Cause): { cause: Cause; step?: Step } {
  if (!parsed.steps.length || observation.outcome !== 'FAILURE') return { cause }
  const refused = cause.kind === 'other' ? refusedCommit(observation, parsed) : undefined
  const failed = failedStep(observation)?.command
  const known = parsed.steps.find(({ command, works }) => command === failed && (works || cause.kind !== 'timeout'))
  const step =
    known ??
    refused?.step ??
    (cause.kind === 'finding' ? troubledCheck(observation, parsed.steps)?.step : undefined) ??
    (cause.kind === 'timeout' ? waitingStep(parsed.steps.filter(({ works }) => works)) : undefined)
  const isBroken = step && cause.kind === 'finding' && checkAt(observation, step)?.state === 'broken'
  const line = isBroken ? startupLine(tellingLines(outputOf(observation, step))) : undefined
  return { cause: line ? { kind: 'other', message: oneLine(line, MAX_LABEL) } : cause, step }
}

export const purposeOf = ({ parameters }: Observation): string | undefined =>
  textOf(parameters.description)?.slice(0, MAX_LABEL)

export function attemptOf(observation: Observation, parsed: ParsedCall, trouble: Trouble): Attempt {
  const { step, kind, message, blamed, doubtful } = trouble
  const { command } = step
  const output = outputOf(observation, step)
  const lines = kind === 'timeout' ? [] : tellingLines(output)
  const isVerdict = kind === 'finding' || observation.outcome === 'SUCCESS'
  const error = oneLine((isVerdict && (startupLine(lines) ?? lackLine(lines))) || message, MAX_LABEL)
  const denied = wordDenied(output, [...step.head.slice(1), ...step.words])
  const state = stateOf(observation, trouble, lines, denied)
  return {
    job: jobOf(command),
    typed: isIncomplete(command.text) ? undefined : typedStep(parsed, step),
    state,
    doubtful,
    brief: output.length < BRIEF,
    kind,
    error,
    lines,
    blamed:
      blamed ?? (kind === 'timeout' ? followingOption(command) : /^(?:red|stopped)$/.test(state) ? undefined : denied),
    suggested: state === 'red' ? [] : suggestedWords(output),
    named: step.words.filter((word) => !output.includes(command.text) && mentions(output.slice(0, 600), word)),
    startup: kind === 'missing-program' || couldNotStart(error),
    waited: kind === 'timeout' && (showsWaiting(output) || isServer(command) || Boolean(followingOption(command))),
    checks: checkKinds(step),
    isCheck: reportsFaults(command),
    place: parsed.name(placeOf(step)),
    entered: command.directories.slice(-2),
    traits: traitsOf(parsed, step),
    line: command.text.slice(0, 1000),
    purpose: purposeOf(observation),
    evidence: evidenceOf(observation),
  }
}

/** How a step of a later call ended: it `worked`, or it `ran` as far as tests that failed, or it went to the `background`. `error` is what it once failed with. */
export function progressOf(
  observation: Observation,
  parsed: ParsedCall,
  step: Step,
  error = '',
): 'worked' | 'ran' | 'background' | undefined {
  if (observation.outcome === 'UNKNOWN') return observation.parameters.run_in_background ? 'background' : undefined
  const check = checkAt(observation, step)
  if (check?.state === 'green') return 'worked'
  if (check && check.state !== 'unknown') return check.state === 'red' && check.failing.length ? 'ran' : undefined
  const { outcome = 'unknown' } = finishedSteps(observation)[indexOf(observation, step)] ?? {}
  if (outcome !== 'unknown') return outcome === 'worked' ? 'worked' : undefined
  const isAgain =
    error &&
    linesOf(outputOf(observation, step)).some((line) => signatureOf(oneLine(line, MAX_LABEL)) === signatureOf(error))
  const isHidden = step.guarded || isAgain || quietTrouble(observation, parsed)?.step === step
  return observation.outcome === 'SUCCESS' && !isHidden ? 'worked' : undefined
}
