// From a failed step and a call that did its job to the cure.
import { posix } from 'node:path'
import { holds, operandsOf, takesIn, targetsOf } from '../../commands/aims.js'
import { checksRunBy, reportsFaults } from '../../commands/checks.js'
import { isSetFree } from '../../commands/hangs.js'
import { easesCheck } from '../../commands/harmless.js'
import { testsPickedBy } from '../../commands/jobs.js'
import { jobOf } from '../../commands/needs.js'
import { isOption, optionName } from '../../commands/options.js'
import { hasTag } from '../../observer/errors/index.js'
import { filesIn, lackedIn } from '../../observer/errors/lacks.js'
import { checkAt, progressOf } from '../../observer/troubles.js'
import { locate } from '../../toolcall/locate.js'
import type { Observation } from '../../toolcall/observation.js'
import { placeOf } from '../parts/context-parts.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import type { Part } from '../parts/part.js'
import { type Step, typed, wholeLine } from '../parts/steps.js'
import { checkKinds } from './attempt.js'
import { firstSteps, stepsTaken, wayToBranch } from './between.js'
import type { Attempt, Convention, Edit, Failed, Recovery, StepBetween } from './cure.js'
import { differenceOf, isAskedIn } from './difference.js'
import { hasEdit, onlyAdds, stopsWaiting, surrounds, wordsAdded } from './edits.js'
import { mayBeShown, portableText, shown } from './example.js'
import { isBypass, isSafeToQuote } from './guard.js'
import { doesSameJob, haveSameName } from './same-job.js'

/** What a later step shows. Without a recovery, the failure is simply over, or was got past in a way not to pass on. */
export interface Pair {
  step: Step
  recovery?: Recovery
  convention?: Convention
  /** A hook objected to the `cd` before it. */
  afterCd?: boolean
  /** The steps that had to run first. */
  first?: StepBetween[]
  /** It is another step than the failed one, even where it is not to be shown. */
  differs?: boolean
  /** The same step was given its answers, or sent to the background by its line. */
  unattended?: boolean
  /** The same step passed with nothing changed. */
  byItself?: boolean
}

function inBackground(failed: Failed, { steps }: ParsedCall, step: Step): Pair | undefined {
  // A check that is sent to the background is slow, and no hang.
  if (failed.attempt.state !== 'timeout' || reportsFaults(step.command)) return undefined
  if (!failed.attempt.waited && steps.filter(({ works }) => works).length > 1) return undefined
  const edits: Edit[] = [{ type: 'parameter', name: 'run_in_background', value: true }]
  const correction = { edits, program: step.command.program, added: [] }
  return { step, recovery: { text: `${typed(step, failed.folder)} with run_in_background`, correction } }
}

/** A whole suite that fails, or takes too long, is not cured by running one package or a few tests of it. */
function looksAtLess({ attempt, folder = '.' }: Failed, { name }: ParsedCall, step: Step, edits: Edit[]): boolean {
  const { kind, job, startup, lines, state, waited, place } = attempt
  if (kind.startsWith('unknown-') || (startup && attempt.brief && state !== 'red') || waited || state === 'empty')
    return false
  const now = name(placeOf(step))
  const files = filesIn(lines)
    .map((file) => name(locate(file, folder)))
    .filter((file) => !file.startsWith('/'))
  // What broke on no file of the project's was never about one of its packages.
  const isElsewhere = files.length ? !files.some((file) => holds(now, file)) : state === 'red' || state === 'timeout'
  if (now !== place) return isElsewhere && !operandsOf(job).length && !lackedIn(lines).length
  const added = edits.filter(onlyAdds).flatMap(wordsAdded).map(optionName)
  const only = checksRunBy(step.command).flatMap((check) => check.only)
  // The value of an unknown option looks like an operand.
  const isOperand = (at: number) => !/^-./.test(added[at - 1] ?? '') || added[at - 1] === '--'
  return (
    only.length > 0 &&
    added.some((word, at) => testsPickedBy(job.program, word) || (only.includes(word) && isOperand(at)))
  )
}

/** After an edit it may be the edit that helped, unless the error was about the call and the difference fits it. */
function answersError(attempt: Attempt, edits: Edit[], added: string[]): boolean {
  const { state, kind, startup, blamed, brief } = attempt
  if (isAskedIn(attempt, added) || !/^(?:red|failed|broken)$/.test(state)) return true
  // `python -u` finds no module that `python` did not.
  if (kind === 'missing-module' && added.length > 0 && added.every(isOption)) return false
  return startup || blamed !== undefined || (state !== 'red' && kind !== 'finding' && brief && surrounds(edits))
}

function pairWith(
  failed: Failed,
  observation: Observation,
  parsed: ParsedCall,
  step: Step,
  part?: Part,
): Pair | undefined {
  const { attempt, folder = '.' } = failed
  const { state, job } = attempt
  const progress = progressOf(observation, parsed.steps, step, attempt.error)
  if (progress === 'background') return inBackground(failed, parsed, step)
  // `yes |` or `&` lies outside the step, so the line is the example.
  const line =
    state === 'timeout' && step.command.text.startsWith(attempt.line.replace(/ 2>&1$/, '')) && wholeLine(observation)
  if (line && observation.outcome === 'SUCCESS' && isSetFree(parsed.call, step.command) && isSafeToQuote(line.text))
    return { step, recovery: line, unattended: true }
  // Tests that now run and fail have got past what kept them from starting.
  if (!progress || (progress === 'ran' && (state === 'red' || state === 'timeout'))) return undefined
  // On its own, a step from inside ssh or a container would run on this machine.
  if (step.command.remote)
    return { step, recovery: step.command.text === attempt.line ? undefined : wholeLine(observation) }

  const now = jobOf(step.command)
  const between = [...failed.steps, ...stepsTaken(observation, parsed, attempt, step)]
  const { correction, convention } = differenceOf({ ...failed, steps: between }, parsed, step, part)
  const edits = correction?.edits ?? []
  const aimed = {
    ...now,
    words: now.words.filter((word) => !correction?.added.includes(word) && !failed.head.includes(word)),
  }
  const isWhole = takesIn(targetsOf(aimed, step.folder, parsed.name), targetsOf(job, folder, parsed.name))
  const isMoved = hasEdit(edits, 'folder')
  if (!convention && !edits.length && haveSameName(job, now) && (correction || state === 'red' || !attempt.typed)) {
    if (!isWhole || progress === 'ran') return undefined
    // A flaky test passes after any step, and so does a step that only seemed to fail.
    const isChance =
      (attempt.doubtful || attempt.ranTests) &&
      !attempt.startup &&
      !lackedIn(attempt.lines).length &&
      !between.at(-1)?.prepares
    // A formatter mends one set of changes. Only a commit hook asks for it every time.
    const isOfCode = between.some(({ formats }) => formats) && !attempt.traits.length
    const recovery = state === 'stopped' || isChance || isOfCode ? undefined : firstSteps(between, step.command.program)
    return { step, recovery, first: recovery && between, byItself: !between.length }
  }
  const isEdited = failed.inherited || between.some(({ text }) => text === undefined)
  if (isEdited && !convention && !answersError(attempt, edits, correction?.added ?? [])) return undefined
  if (state === 'red' && (!edits.length || !(isWhole || isMoved))) return undefined
  if (looksAtLess(failed, parsed, step, edits)) return undefined
  if (attempt.checks.length && edits.flatMap(wordsAdded).some(easesCheck)) return { step }
  const afterCd =
    state === 'stopped' &&
    hasTag(attempt.error, 'against-cd') &&
    attempt.entered.length > 0 &&
    !step.command.directories.length
  if (!correction && !convention && !afterCd && !isRetry(failed, step, part)) return undefined

  const switches = convention?.trait.includes('branch') ? wayToBranch(between, parsed, step) : []
  const text = [...switches, shown(failed, parsed, step, edits)].join(' && ')
  // Whatever it is called, a step whose output counts its tests is a check.
  const isCheck = !attempt.checks.length && checkAt(observation, step)?.passes !== undefined
  if (
    convention || isCheck
      ? !isSafeToQuote(text)
      : !mayBeShown(failed, step, text, part, posix.relative(`/${folder}`, `/${step.folder}`))
  ) {
    // The name of a branch holds for every call, and a call that only reads may be given it.
    const [edit] = part?.type === 'revision' ? edits : []
    return {
      step,
      differs: true,
      recovery: edit?.type === 'respell' ? { text: `the name ${edit.to}`, correction } : undefined,
    }
  }
  return {
    step,
    convention,
    afterCd,
    differs: true,
    recovery: { text, correction, portable: portableText(step, part) },
  }
}

/** Where no correction leads from one to the other, the second is still worth a mention if it keeps most of the first. */
function isRetry({ attempt, words }: Failed, step: Step, part?: Part): boolean {
  if (part?.type === 'revision') return false
  const isHeeded = attempt.state === 'stopped' && part?.type === 'option' && !step.words.includes(part.value)
  const isOther = !haveSameName(attempt.job, jobOf(step.command))
  if (attempt.state === 'stopped' || attempt.waited || (isOther && checkKinds(step).includes('tests')))
    return isHeeded || isOther
  const kept = words.filter((word) => step.words.includes(word)).length
  const isNamed = attempt.startup || attempt.blamed !== undefined
  if (isNamed) return attempt.blamed === undefined || !step.words.includes(attempt.blamed) || kept === words.length
  return kept === words.length || 2 * kept >= 0.7 * (words.length + step.words.length)
}

/** The first step of a call that did the job of a failed one. `part` is what the failure was blamed on. */
export function pairOf(failed: Failed, observation: Observation, parsed: ParsedCall, part?: Part): Pair | undefined {
  for (const step of parsed.steps) {
    const pair = doesSameJob(failed, step) ? pairWith(failed, observation, parsed, step, part) : undefined
    if (!pair) continue
    // What else the line did has no bearing on a copied template, or on `--no-edit` after `git merge --abort`.
    const isCopy = pair.first?.every(({ copies }) => copies)
    const endsHang = failed.attempt.state === 'timeout' && stopsWaiting(pair.recovery?.correction?.edits ?? [])
    const isRash = isCopy || endsHang ? !isSafeToQuote(typed(step)) : isBypass(observation)
    return (pair.recovery || pair.differs) && isRash ? { step } : pair
  }
  return undefined
}
