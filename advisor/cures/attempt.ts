// Which step of a call went wrong and how, and which steps worked.

import { checksRunBy } from '../../commands/checks.js'
import { branchAfter, traitsOfBranch, traitsOfMessage } from '../../commands/commit-traits.js'
import { followingOption, isServer } from '../../commands/hangs.js'
import { jobOf } from '../../commands/needs.js'
import { commandsOf } from '../../commands/parse.js'
import { onlyViews } from '../../commands/programs.js'
import { hasStepTrait } from '../../commands/step-traits.js'
import { checksIn } from '../../observer/checks/index.js'
import { SUSPICIOUS } from '../../observer/errors/causes.js'
import { demandsIn } from '../../observer/errors/hook-demands.js'
import { hasTag, SETUP_TAGS, suggestedWords } from '../../observer/errors/index.js'
import {
  couldNotStart,
  lackLine,
  openingError,
  showsWaiting,
  startupLine,
  tellingLines,
} from '../../observer/errors/lacks.js'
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

export interface Trouble {
  step: Step
  kind: LessonKind
  message: string
  /** The word that the error names. */
  blamed?: string
}

export const isAboutSetup = ({ kind, message }: Pick<Lesson, 'kind' | 'message'>): boolean =>
  kind === 'missing-program' || hasTag(message, ...SETUP_TAGS, 'not-executable')

export const checkKinds = ({ command }: Step): string[] => checksRunBy(command).map(({ kind }) => kind)

export const narrowedBy = ({ command }: Step): string[] => checksRunBy(command).flatMap(({ only }) => only)

const indexOf = (observation: Observation, { command }: Step): number => commandsOf(observation).indexOf(command)

const checkAt = (observation: Observation, step: Step): StepCheck | undefined =>
  checksIn(observation).find((check) => check.step === indexOf(observation, step))

export const outputOf = (observation: Observation, step: Step): string =>
  finishedSteps(observation)[indexOf(observation, step)]?.output || (observation.output ?? '')

export function traitsOf({ call, steps }: ParsedCall, step: Step): string[] {
  const commands = steps.slice(0, steps.indexOf(step) + 1).map(({ command }) => command)
  const branch = branchAfter(commands, call.branch)
  return [...(traitsOfMessage(step.command) ?? []), ...(branch ? traitsOfBranch(branch) : [])]
}

/** A commit that its hook turned away. The line may well exit 0, and only the hook has a word to say. */
export function refusedCommit(observation: Observation, { steps }: ParsedCall): Trouble | undefined {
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
    const lines = state === 'empty' ? [] : tellingLines(outputOf(observation, step))
    const [message = state === 'empty' ? 'It ran no tests' : 'The check did not pass'] = lines
    return { step, kind: state === 'red' ? 'finding' : 'other', message: oneLine(message, MAX_LABEL) }
  }
  return refusedCommit(observation, parsed) ?? unheardFailure(observation, working)
}

const wentWrong = ({ state, kind }: StepCheck): boolean =>
  state === 'red' || state === 'broken' || (state === 'empty' && kind === 'test')

/** The first of these steps whose check went wrong, by what it printed. */
function troubledCheck(observation: Observation, steps: Step[]) {
  const check = checksIn(observation).find(wentWrong)
  const step = check && steps.find((one) => one.works && indexOf(observation, one) === check.step)
  return step && { step, state: check.state }
}

/** A step whose status a pipe has hidden, and whose output says that it could not start. */
function unheardFailure(observation: Observation, working: Step[]): Trouble | undefined {
  const [step, other] = working.filter(({ decides, command }) => !decides && !onlyViews(command))
  if (!step || other || !SUSPICIOUS.test(observation.output ?? '')) return undefined
  if (finishedSteps(observation)[indexOf(observation, step)]?.outcome !== 'unknown') return undefined
  const output = outputOf(observation, step)
  const line = startupLine(tellingLines(output)) ?? openingError(output)
  return line === undefined ? undefined : { step, kind: 'other', message: oneLine(line, MAX_LABEL) }
}

/** The step that a call was stuck in, where only one is named like that or only one does any work. */
export function waitingStep(working: Step[]): Step | undefined {
  const endless = working.filter(({ command }) => isServer(command) || followingOption(command))
  const [only, other] = endless.length ? endless : working
  return other ? undefined : only
}

function stateOf(observation: Observation, { step, kind }: Trouble, lines: string[]): Attempt['state'] {
  if (kind === 'timeout') return 'timeout'
  if (kind === 'blocked' || kind === 'refusal') return 'stopped'
  const check = checkAt(observation, step)
  if (check?.state === 'broken' || check?.state === 'empty') return check.state
  if (kind !== 'finding' || (!check?.failing.length && startupLine(lines))) return 'failed'
  // A script that only says "use Yarn" has found no fault in the code.
  const isReport =
    lines.length > 2 ||
    lines.some((line) => hasTag(line, 'finding', 'crash', 'bare-verdict') || /\bfail|exit/i.test(line))
  return !check || check.failing.length || check.failures || isReport ? 'red' : 'failed'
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
  const { step, kind, message, blamed } = trouble
  const { command } = step
  const output = outputOf(observation, step)
  const lines = kind === 'timeout' ? [] : tellingLines(output)
  const isVerdict = kind === 'finding' || observation.outcome === 'SUCCESS'
  const error = oneLine((isVerdict && (startupLine(lines) ?? lackLine(lines))) || message, MAX_LABEL)
  return {
    job: jobOf(command),
    typed: isIncomplete(command.text) ? undefined : typedStep(parsed, step),
    state: stateOf(observation, trouble, lines),
    kind,
    error,
    lines,
    blamed: blamed ?? (kind === 'timeout' ? followingOption(command) : undefined),
    suggested: kind === 'finding' ? [] : suggestedWords(output),
    named: step.words.filter((word) => !output.includes(command.text) && mentions(output.slice(0, 600), word)),
    startup: kind === 'missing-program' || couldNotStart(error),
    waited: kind === 'timeout' && (showsWaiting(output) || isServer(command) || Boolean(followingOption(command))),
    checks: checkKinds(step),
    only: narrowedBy(step),
    place: parsed.name(placeOf(step)),
    entered: command.directories.slice(-2),
    traits: traitsOf(parsed, step),
    line: command.text.slice(0, 1000),
    purpose: purposeOf(observation),
    evidence: evidenceOf(observation),
  }
}

/** How a step of a later call ended: it `worked`, or it `ran` as far as tests that failed, or it went to the `background`. */
export function progressOf(
  observation: Observation,
  parsed: ParsedCall,
  step: Step,
): 'worked' | 'ran' | 'background' | undefined {
  if (observation.outcome === 'UNKNOWN') return observation.parameters.run_in_background ? 'background' : undefined
  const check = checkAt(observation, step)
  if (check?.state === 'green') return 'worked'
  if (check && check.state !== 'unknown') return check.state === 'red' && check.failing.length ? 'ran' : undefined
  const { outcome = 'unknown' } = finishedSteps(observation)[indexOf(observation, step)] ?? {}
  if (outcome !== 'unknown') return outcome === 'worked' ? 'worked' : undefined
  const isHidden = step.guarded || quietTrouble(observation, parsed)?.step === step
  return observation.outcome === 'SUCCESS' && !isHidden ? 'worked' : undefined
}
