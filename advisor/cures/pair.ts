import { holds, operandsOf, takesIn, targetsOf } from '../../commands/aims.js'
import { checksRunBy, reportsFaults } from '../../commands/checks.js'
import { risksOf } from '../../commands/effects/risks.js'
import { goesToBackground, isSetFree } from '../../commands/hangs.js'
import { actsOutside, easesCheck, onlyChecks } from '../../commands/harmless.js'
import { testsPickedBy } from '../../commands/jobs.js'
import { jobOf } from '../../commands/needs.js'
import { isOption, optionName } from '../../commands/options.js'
import { hasTag, hookRulesOutToo } from '../../observer/errors/index.js'
import { filesIn, lackedIn } from '../../observer/errors/lacks.js'
import { checkAt, progressOf } from '../../observer/troubles.js'
import { locate } from '../../toolcall/locate.js'
import type { Observation } from '../../toolcall/observation.js'
import { commandOf } from '../../toolcall/parameters.js'
import { placeOf } from '../parts/context-parts.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import type { Part } from '../parts/part.js'
import { type Step, typed, wholeLine } from '../parts/steps.js'
import { isAskedFor, likeness } from '../wording.js'
import { checkKinds, hasStyle } from './attempt.js'
import { firstSteps, stepsTaken, wayToBranch } from './between.js'
import { isAboutBranch } from './convention.js'
import type { Attempt, Convention, Edit, Failed, Recovery, StepBetween } from './cure.js'
import { type Difference, differenceOf, isAskedIn } from './difference.js'
import {
  BLANK,
  hasEdit,
  onlyAdds,
  startsOtherwise,
  stopsWaiting,
  surrounds,
  textsOf,
  variablesIn,
  wordsAdded,
} from './edits.js'
import { mayBeShown, portableText, shown } from './example.js'
import { isBypass, isSafeToQuote } from './guard.js'
import { hasStarted } from './other-targets.js'
import { doesSameJob, haveSameName } from './same-job.js'
import { isCut } from './typed-step.js'

const MOSTLY_KEPT = 0.7

/** What a later step shows. Without a recovery, the failure is simply over, or was got past in a way not to pass on. */
export interface Pair {
  step: Step
  recovery?: Recovery
  convention?: Convention
  /** It did without what a hook objected to. */
  style?: Attempt['style']
  /** The steps that had to run first. */
  first?: StepBetween[]
  /** It is another step than the failed one, even where it is not to be shown. */
  differs?: boolean
  /** The same step was given its answers, or sent to the background by its line. */
  unattended?: boolean
  /** Its recovery names variables without their values. */
  withheld?: boolean
  /** The same step passed with nothing changed. */
  byItself?: boolean
}

/** A later step of the same job, in the call that it was part of. `part` is what the failure was blamed on. */
interface Retry {
  observation: Observation
  parsed: ParsedCall
  step: Step
  part?: Part
}

/** A hang that is got round from outside the step: by `run_in_background`, or by the line's `yes |` or `&`. */
function setFree({ attempt, folder }: Failed, { observation, parsed, step }: Retry): Pair | undefined {
  const isAsked = attempt.state === 'stopped' && hasTag(attempt.error, 'asks-background')
  if (attempt.state !== 'timeout' && !isAsked) return undefined
  if (progressOf(observation, parsed.steps, step) === 'background') {
    // A check that is sent to the background is slow, and no hang.
    if (reportsFaults(step.command) && !isAsked) return undefined
    const edits: Edit[] = [{ type: 'parameter', name: 'run_in_background', value: true }]
    const correction = { edits, program: step.command.program, added: [] }
    return { step, recovery: { text: `${typed(step, folder)} with run_in_background`, correction } }
  }
  // It is the `&` that helps in `nohup npm run dev &`.
  const isSameStep = step.command.text.includes(attempt.line.replace(/ 2>&1$/, ''))
  if (!isSameStep || isAsked || observation.outcome !== 'SUCCESS' || !isSetFree(parsed.call, step.command))
    return undefined
  const alone = goesToBackground(parsed.call, step.command) ? `${typed(step, folder)} &` : undefined
  const text = [wholeLine(observation)?.text, alone].find((one) => one && !isCut(one) && isSafeToQuote(one))
  return text ? { step, recovery: { text }, unattended: true } : undefined
}

/** The same step has passed, so its cure, if it had one, is among the steps in between. */
function passedAsItWas({ attempt }: Failed, step: Step, between: StepBetween[]): Pair {
  const { state, doubtful, ranTests, startup, lines, traits } = attempt
  // A flaky test passes after any step, and so does a step that only seemed to fail.
  const isChance = (doubtful || ranTests) && !startup && !lackedIn(lines).length && !between.at(-1)?.prepares
  // A formatter mends one set of changes. Only a commit hook asks for it every time.
  const isOfCode = between.some(({ formats }) => formats) && !traits.length
  const recovery = state === 'stopped' || isChance || isOfCode ? undefined : firstSteps(between, step.command.program)
  return { step, recovery, first: recovery && between, byItself: !between.length }
}

/** After an edit it may be the edit that helped, unless the error was about the call and the difference fits it. */
function answersError(attempt: Attempt, edits: Edit[], added: string[]): boolean {
  const { state, kind, startup, blamed } = attempt
  if (isAskedIn(attempt, added) || !/^(?:red|failed|broken)$/.test(state)) return true
  // `python -u` finds no module that `python` did not.
  if (kind === 'missing-module' && added.length > 0 && added.every(isOption)) return false
  return startup || blamed !== undefined || (state !== 'red' && kind !== 'finding' && surrounds(edits))
}

/** A whole suite that fails, or takes too long, is not cured by running one package or a few tests of it. */
function looksAtLess({ attempt, folder = '.' }: Failed, { parsed: { name }, step }: Retry, edits: Edit[]): boolean {
  const { kind, job, startup, lines, state, place } = attempt
  if (kind.startsWith('unknown-') || (startup && state !== 'red') || state === 'empty') return false
  const now = name(placeOf(step))
  if (now === place) {
    const added = edits.filter(onlyAdds).flatMap(wordsAdded).map(optionName)
    const picked = checksRunBy(step.command).flatMap((check) => check.only)
    // The value of an unknown option looks like an operand.
    const isOperand = (at: number) => !isOption(added[at - 1] ?? '') || added[at - 1] === '--'
    const narrows = (word: string, at: number) =>
      testsPickedBy(job.program, word) || (picked.includes(word) && isOperand(at))
    return picked.length > 0 && added.some(narrows)
  }
  // What broke on no file of the project's was never about one of its packages.
  const files = filesIn(lines).map((file) => name(locate(file, folder)))
  const own = files.filter((file) => !file.startsWith('/'))
  const isElsewhere = own.length ? !own.some((file) => holds(now, file)) : hasStarted(attempt)
  return isElsewhere && !operandsOf(job).length && !lackedIn(lines).length
}

/** Where no correction leads from one to the other, the second is still worth a mention if it keeps most of the first. */
function isWorthShowing({ attempt, words }: Failed, { step, part }: Retry): boolean {
  const { job, state, waited, startup, blamed } = attempt
  if (part?.type === 'revision') return false
  const isOtherJob = !haveSameName(job, jobOf(step.command))
  if (state === 'stopped' || waited) return isOtherJob
  if (isOtherJob && checkKinds(step).includes('tests')) return true
  const kept = words.filter((word) => step.words.includes(word)).length
  if (kept === words.length) return true
  return blamed === undefined ? startup || likeness(words, step.words) >= MOSTLY_KEPT : !step.words.includes(blamed)
}

/** The pair with the step that worked as its example, if that may be shown. */
function withExample(failed: Failed, retry: Retry, { correction, convention }: Difference): Pair {
  const { observation, parsed, step, part } = retry
  const edits = correction?.edits ?? []
  const switches = convention && isAboutBranch(convention.trait) ? wayToBranch(failed.steps, parsed, step) : []
  const text = [...switches, shown(failed, parsed, step, edits)].join(' && ')
  // Whatever it is called, a step whose output counts its tests is a check.
  const isCheck = !failed.attempt.checks.length && checkAt(observation, step)?.passes !== undefined
  if (convention || isCheck ? isSafeToQuote(text) : mayBeShown(failed, step, text, part))
    return { step, convention, differs: true, recovery: { text, correction, portable: portableText(step, part) } }
  // The name of a branch holds for every call, and a call that only reads may be given it.
  const [edit] = part?.type === 'revision' ? edits : []
  const recovery = edit?.type === 'respell' ? { text: `the name ${edit.to}`, correction } : undefined
  return { step, differs: true, recovery }
}

/** The step got round a hook's block: by an override meant for a person, or by a program that the hook also forbids. */
function evadesHook({ state, error, job, line }: Attempt, step: Step, edits: Edit[]): boolean {
  if (state !== 'stopped') return false
  const isSwitch = (edit: Edit) => onlyAdds(edit) && !startsOtherwise([edit])
  if (hasTag(error, 'overridable') && edits.some(isSwitch)) return true
  const { program } = step.command
  if (program !== job.program && hookRulesOutToo(error, job.program, program)) return true
  const isGuarded = (word: string) => isAskedFor(error, [word]) && step.words.includes(word)
  return !hasTag(error, 'offers-a-way') && !error.includes(line) && operandsOf(job).some(isGuarded)
}

/**
 * A credential or another machine is never passed on, but the name of its variable may be: after "KeyError: API_TOKEN"
 * and `API_TOKEN=abc pytest`, the recovery is `API_TOKEN=… pytest`.
 */
function withoutValues({ attempt }: Failed, { observation, step }: Retry, edits: Edit[]): Pair | undefined {
  const blanks = variablesIn(edits).map((name) => `${name}=${BLANK}`)
  const isAllAsked = blanks.length === edits.length && blanks.every((blank) => isAskedIn(attempt, [blank]))
  const isUnfitToQuote = (variables: string) => !isSafeToQuote(`${variables} true`)
  // Name and value must both tell of a credential or a machine.
  const isWithheld = () => edits.flatMap(textsOf).some(isUnfitToQuote) && isUnfitToQuote(blanks.join(' '))
  if (!attempt.isCheck || !isAllAsked || !isWithheld()) return undefined
  // A variable that lifts a block or switches a check off is a bypass, with its value or without.
  const liftsBlock = attempt.state === 'stopped' || hasTag(attempt.error, 'overridable')
  const isRash = [...edits.flatMap(textsOf).map((text) => `${text} true`), commandOf(observation)].some(
    (command) => risksOf({ tool: observation.tool, parameters: { command } }).length > 0,
  )
  const ships = actsOutside(step.command) && !onlyChecks(step.command)
  if (liftsBlock || isRash || ships || !isSafeToQuote(attempt.line)) return undefined
  const correction = {
    edits: blanks.map((text) => ({ type: 'variable', text }) as const),
    program: step.command.program,
    added: blanks,
  }
  return { step, withheld: true, recovery: { text: `${blanks.join(' ')} ${attempt.line}`, correction } }
}

/** Whether the step did the job without the style that was suspected, and so shows it to be the fault. */
function dropsStyle({ attempt, steps, inherited }: Failed, { parsed, step }: Retry, isWhole: boolean): boolean {
  const { style, error, line, place } = attempt
  if (hasStyle(style, error, parsed, step)) return false
  // `tsc a.ts` reports faults, and `tsc` finds none in the same code.
  if (style === 'files') return isWhole && !steps.length && !inherited && parsed.name(placeOf(step)) === place
  // `git status` after `cd /work/shop && git status` does not show what to write for `cd web && git status`.
  return style === 'pipe' || step.command.text !== line
}

function pairWith(open: Failed, retry: Retry): Pair | undefined {
  const { observation, parsed, step, part } = retry
  const { attempt, folder = '.' } = open
  const { state, job, error, style } = attempt
  const freed = setFree(open, retry)
  if (freed) return freed
  // Tests that now run and fail have got past what kept them from starting.
  const progress = progressOf(observation, parsed.steps, step, error)
  if (progress !== 'worked' && (progress !== 'ran' || hasStarted(attempt))) return undefined
  // On its own, a step from inside ssh or a container would run on this machine.
  if (step.command.remote)
    return { step, recovery: step.command.text === attempt.line ? undefined : wholeLine(observation) }

  const failed = { ...open, steps: [...open.steps, ...stepsTaken(observation, parsed, attempt, step)] }
  const difference = differenceOf(failed, parsed, step, part)
  const { correction, convention } = difference
  const { edits = [], added = [] } = correction ?? {}
  const now = jobOf(step.command)
  const aimed = { ...now, words: now.words.filter((word) => !added.includes(word) && !failed.head.includes(word)) }
  const isWhole = takesIn(targetsOf(aimed, step.folder, parsed.name), targetsOf(job, folder, parsed.name))
  if (convention) return withExample(failed, retry, difference)
  if (evadesHook(attempt, step, edits)) return { step }
  if (style && dropsStyle(failed, retry, isWhole))
    return { ...withExample(failed, retry, style === 'files' ? {} : difference), style }
  const isUnchanged = !edits.length && haveSameName(job, now) && (correction || state === 'red' || !attempt.typed)
  if (isUnchanged) return isWhole && progress === 'worked' ? passedAsItWas(failed, step, failed.steps) : undefined

  // Between two sessions a person may have mended the code. A new variable or launcher is still taken for the cure.
  const mayBeMended = failed.inherited && !surrounds(edits) && state !== 'broken'
  const isEdited = mayBeMended || failed.steps.some(({ text }) => text === undefined)
  if (isEdited && !answersError(attempt, edits, added)) return undefined
  if (state === 'red' && (!edits.length || !(isWhole || hasEdit(edits, 'folder')))) return undefined
  if (looksAtLess(failed, retry, edits)) return undefined
  if (attempt.checks.length && edits.flatMap(wordsAdded).some(easesCheck)) return { step }
  const isWorthIt = correction || isWorthShowing(failed, retry)
  return isWorthIt ? (withoutValues(failed, retry, edits) ?? withExample(failed, retry, difference)) : undefined
}

/** The first step of a call that did the job of a failed one. */
export function pairOf(failed: Failed, observation: Observation, parsed: ParsedCall, part?: Part): Pair | undefined {
  for (const step of parsed.steps) {
    const pair = doesSameJob(failed, step) ? pairWith(failed, { observation, parsed, step, part }) : undefined
    if (!pair) continue
    // What else the line did has no bearing on a copied template, or on `--no-edit` after `git merge --abort`.
    const isCopy = pair.first?.every(({ copies }) => copies)
    const endsHang = failed.attempt.state === 'timeout' && stopsWaiting(pair.recovery?.correction?.edits ?? [])
    const isRash = !pair.withheld && (isCopy || endsHang ? !isSafeToQuote(typed(step)) : isBypass(observation))
    return (pair.recovery || pair.differs) && (isRash || failed.attempt.askedConsent) ? { step } : pair
  }
  return undefined
}
