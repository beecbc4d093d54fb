import { formats, reportsFaults } from '../../commands/checks.js'
import { branchAfter, changesBranch } from '../../commands/commit-traits.js'
import { switchToNew } from '../../commands/git.js'
import { copyOfTemplate, editsFiles, preparationOf } from '../../commands/jobs.js'
import { onlyAsks } from '../../commands/needs.js'
import { hasTrait, onlyViews, writesFile } from '../../commands/programs.js'
import { hasStepTrait, isRoutine } from '../../commands/step-traits.js'
import { writtenIn } from '../../observer/errors/lacks.js'
import { outputOf, progressOf } from '../../observer/troubles.js'
import { detached } from '../../toolcall/bounded.js'
import type { Observation } from '../../toolcall/observation.js'
import { isEdit } from '../../toolcall/parameters.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import { type Step, typed, wholeLine } from '../parts/steps.js'
import { checkKinds } from './attempt.js'
import type { Attempt, Recovery, StepBetween } from './cure.js'
import { isBypass, isSafeCopy, isSafeToQuote } from './guard.js'
import { isCut, setupOf, stepsBefore } from './typed-step.js'

/** With more steps than this between a failure and its passing, nobody can say which of them helped. */
export const MAX_STEPS = 2

/** A check changes nothing, unless it builds, generates or formats. */
const onlyReports = (step: Step): boolean =>
  reportsFaults(step.command) &&
  !formats(step.command) &&
  !checkKinds(step).includes('build') &&
  !/\bbuild\b|gen|prepare|setup/.test(step.command.text)

function prepares(step: Step): boolean {
  const { command, works } = step
  const isAside = command.pipedFrom ?? command.substitutedInto
  const changesNothing = onlyViews(command) || onlyAsks(command) || onlyReports(step) || isRoutine(step)
  return works && !isAside && !changesNothing && !setupOf({ steps: [step] }).length
}

/** A script written for the moment, or work put aside to see a check pass without it. */
const isOneOff = ({ command, head, words }: Step, attempt?: Attempt): boolean =>
  (hasStepTrait(head, 'putsWorkAside')
    ? attempt?.kind === 'finding' || attempt?.isCheck === true
    : editsFiles(command)) ||
  /^-[ce]$/.test(words[0] ?? '') ||
  hasTrait(command.program, 'views')

/** A template is copied in a form that cannot overwrite what somebody has filled in, whatever stands before it. */
function offered(step: Step): string {
  const { text } = step.command
  const copy = copyOfTemplate(step.command)
  return copy ? typed({ ...step, command: { ...step.command, text: `(test -e ${copy} || ${text})` } }) : typed(step)
}

/** The steps of a call, up to one of them, that could have removed a cause. */
export function stepsTaken(
  observation: Observation,
  parsed: ParsedCall,
  attempt?: Attempt,
  until?: Step,
): StepBetween[] {
  const { id } = observation
  if (isEdit(observation)) return [{ id }]
  const { steps, parts } = parsed
  const taken = steps
    .slice(0, until && steps.indexOf(until))
    // Another try at the job itself prepares nothing.
    .filter((step) => prepares(step) && step.command.text !== attempt?.line)
    .filter((step) => step.guarded || progressOf(observation, parsed.steps, step, attempt?.error))
  const last = taken.at(-1)
  if (!last) return []
  const copy = taken.length === 1 && !last.command.remote ? copyOfTemplate(last.command) : undefined
  if (copy && !writesFile(last.command) && isSafeCopy(typed(last)))
    return [detached({ id, text: offered(last), wrote: [copy], prepares: true, copies: true })]
  if (taken.length > 3 || taken.some((step) => isOneOff(step, attempt)) || isBypass(observation))
    return [detached({ id })]
  // A step from inside ssh or a container is offered only with its whole line.
  if (taken.some(({ command }) => command.remote))
    return [detached({ id, text: until ? undefined : wholeLine(observation)?.text })]
  return [
    detached({
      id,
      text: taken.map((step) => typed(step)).join(' && '),
      key: parts.find(({ type, step }) => type === 'step' && step === last)?.key,
      wrote: writtenIn(outputOf(observation, last)),
      prepares: taken.some(({ command }) => preparationOf(command)),
      formats: taken.some(({ command }) => formats(command)),
      switchesBranch: taken.some(({ command }) => changesBranch(command)),
    }),
  ]
}

export function firstSteps(steps: StepBetween[], program: string): Recovery | undefined {
  const last = steps.at(-1)
  if (!last || steps.length > MAX_STEPS || steps.some(({ text }) => text === undefined)) return undefined
  const text = steps.map((step) => step.text).join(' && ')
  const others = steps.flatMap(({ copies, text }) => (copies ? [] : text)).join(' && ')
  if (isCut(text) || !isSafeToQuote(others)) return undefined
  const correction = { edits: [{ type: 'first', text } as const], program, added: [text] }
  return { text, evidence: last.id, first: true, correction }
}

/** How a step came to be on its branch. Where that was not seen, as when the person switched, the usual way. */
export function wayToBranch(between: StepBetween[], parsed: ParsedCall, step: Step): string[] {
  if (changesBranch(step.command)) return []
  const own = stepsBefore(parsed, step).findLast(({ command }) => changesBranch(command))
  const seen = own ? typed(own) : between.findLast(({ switchesBranch }) => switchesBranch)?.text
  const branch = branchAfter([step.command], parsed.call.branch)
  return seen ? [seen] : branch && /^[\w./-]+$/.test(branch) ? [switchToNew(branch)] : []
}
