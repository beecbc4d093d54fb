// From a failed step and a call that did its job to the cure, and to how it is shown.
import { posix } from 'node:path'
import { holds, operandsOf, takesIn, targetsOf } from '../../commands/aims.js'
import { checksRunBy, reportsFaults } from '../../commands/checks.js'
import { branchAfter, changesBranch, withShortMessage } from '../../commands/commit-traits.js'
import { isSetFree } from '../../commands/hangs.js'
import { areAlike, easesCheck, onlyChecks, onlyReads, plainProgram } from '../../commands/harmless.js'
import { editsFiles, preparationOf, testsPickedBy } from '../../commands/jobs.js'
import { type Job, jobOf, onlyAsks } from '../../commands/needs.js'
import { optionName } from '../../commands/options.js'
import { hasTrait, onlyViews } from '../../commands/programs.js'
import { isRoutine } from '../../commands/step-traits.js'
import { filesIn, lackedIn, writtenIn } from '../../observer/errors/lacks.js'
import { checkAt, outputOf, progressOf } from '../../observer/troubles.js'
import { detached } from '../../toolcall/bounded.js'
import { baseName, locate } from '../../toolcall/locate.js'
import type { Observation } from '../../toolcall/observation.js'
import { isEdit } from '../../toolcall/parameters.js'
import { placeOf } from '../parts/context-parts.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import type { Part } from '../parts/part.js'
import { type Step, typed, wholeLine } from '../parts/steps.js'
import { isAskedFor, tokensOf } from '../wording.js'
import { checkKinds, purposeOf } from './attempt.js'
import type { Attempt, Convention, Edit, Failed, Guess, Recovery, StepBetween } from './cure.js'
import { differenceOf, isAskedIn } from './difference.js'
import { hasEdit, onlyAdds, wordsAdded } from './edits.js'
import { isBypass, isSafeToQuote, keepsFolder, keepsTarget } from './guard.js'
import { doesSameJob, haveSameName } from './same-job.js'
import { isAssignment, seenFrom, setupOf, wordsOf } from './typed-step.js'
import { isCompleted } from './word-changes.js'

/** With more steps than this between a failure and its passing, nobody can say which of them helped. */
export const MAX_STEPS = 2

/** What a later step shows. Without a recovery, the failure is simply over, or was got past in a way not to pass on. */
export interface Pair {
  step: Step
  recovery?: Recovery
  convention?: Convention
  barred?: string
  /** The steps that had to run first. */
  first?: StepBetween[]
  /** It is another step than the failed one, even where it is not to be shown. */
  differs?: boolean
  /** The same step was given its answers, or sent to the background by its line. */
  unattended?: boolean
  /** The same step passed with nothing changed. */
  byItself?: boolean
}

const prepares = (step: Step): boolean =>
  step.works &&
  !onlyViews(step.command) &&
  !onlyAsks(step.command) &&
  !(step.command.pipedFrom ?? step.command.substitutedInto) &&
  !setupOf({ steps: [step] }).length &&
  (!reportsFaults(step.command) ||
    checkKinds(step).includes('build') ||
    /\bbuild\b|gen|prepare|setup/.test(step.command.text)) &&
  !isRoutine(step)

/** A script written for the moment, or work put aside to see a check pass without it. */
const isOneOff = ({ command, head, words }: Step, attempt?: Attempt): boolean =>
  (head[1] === 'stash' ? attempt?.kind === 'finding' || attempt?.isCheck === true : editsFiles(command)) ||
  /^-[ce]$/.test(words[0] ?? '') ||
  hasTrait(command.program, 'views') ||
  hasTrait(command.program, 'glue')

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
      switchesBranch: taken.some(({ command }) => changesBranch(command)),
    }),
  ]
}

/** The step as it could be typed again, with what set up its shell. */
function shown(failed: Failed, parsed: ParsedCall, step: Step, edits: Edit[]): string {
  const own = withShortMessage(step.command, step.head) ?? typed(step, failed.folder)
  const isNeeded = (text: string) => edits.some((edit) => 'text' in edit && edit.text.includes(text))
  const setup = [...failed.exported, ...setupOf(parsed, step)].filter(isNeeded)
  const [, cd = '', rest = own] = /^(cd \S+ && )(.*)/s.exec(own) ?? []
  return cd + [...setup.map((text) => (isAssignment(text) ? `export ${text}` : text)), rest].join(' && ')
}

/**
 * A step that writes is shown only if it has all the words of the failed one, or the error asked for its new ones.
 * `helm upgrade` is no way to `helm upgrade --validate-only`.
 */
function mayBeShown({ attempt, tool }: Failed, step: Step, text: string, part?: Part, route = '.'): boolean {
  const as = (command: string) => ({ tool, parameters: { command } })
  if (!keepsFolder(attempt.entered, step)) return false
  if (/…(?: && |$)/.test(text) || (!isSafeToQuote(text) && !keepsTarget(as(attempt.line), as(text)))) return false
  if (
    part?.type === 'term' ||
    onlyReads(step.command) ||
    onlyChecks(step.command) ||
    keepsTarget(as(attempt.line), as(step.command.text))
  )
    return true
  const said = ({ names, script, words }: Job) =>
    [...names.join(' ').split(' '), baseName(script?.path ?? ''), ...words].filter(Boolean)
  const old = said(attempt.job).map((word) => seenFrom(route, word))
  const now = said(jobOf(step.command))
  const spoken = [...now, ...wordsOf(step).map(baseName)]
  const added = now.filter((word) => !old.includes(word))
  const gone = old.filter((word, at) => !spoken.some((one) => (at ? one === word : areAlike(word, one))))
  const isProposed = added.length > 0 && added.every((word) => attempt.suggested.includes(word))
  // There is no `migrate`, and so `db:migrate` is what was meant. `deploy` is not what `deploy-preview` meant.
  const isFullName =
    (attempt.kind === 'unknown-command' || attempt.job.names.some((name) => name.endsWith(` ${gone[0]}`))) &&
    gone.length === 1 &&
    added.length === 1 &&
    gone[0] === attempt.blamed &&
    isCompleted(gone[0] ?? '', added[0] ?? '')
  return (
    !gone.length ||
    isProposed ||
    isFullName ||
    (attempt.state === 'stopped' && (isAskedFor(attempt.error, added.slice(0, 1)) || gone.join() === attempt.blamed))
  )
}

function firstSteps(steps: StepBetween[], program: string): Recovery | undefined {
  const last = steps.at(-1)
  if (!last || steps.length > MAX_STEPS || steps.some(({ text }) => text === undefined)) return undefined
  const text = steps.map((step) => step.text).join(' && ')
  if (/…(?: && |$)/.test(text) || !isSafeToQuote(text)) return undefined
  const correction = { edits: [{ type: 'first', text } as const], program, added: [text] }
  return { text, evidence: last.id, first: true, correction }
}

/** What another project hears: the program, and nothing of what it was used on. */
function portableText({ head, command }: Step, part?: Part): string | undefined {
  if (part?.type === 'glob') return 'the same without the bare glob; put the pattern in quotes'
  return command.path.includes('/') ? undefined : head.slice(0, head.indexOf(part?.value ?? '') + 1 || 1).join(' ')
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

/** How a step came to be on its branch. Where that was not seen, as when the person switched, the usual way. */
function wayToBranch(between: StepBetween[], parsed: ParsedCall, step: Step): string[] {
  if (changesBranch(step.command)) return []
  const earlier = parsed.steps.slice(0, parsed.steps.indexOf(step))
  const own = earlier.findLast(({ command }) => changesBranch(command))
  const seen = own ? typed(own) : between.findLast(({ switchesBranch }) => switchesBranch)?.text
  const branch = branchAfter([step.command], parsed.call.branch)
  return seen ? [seen] : branch && /^[\w./-]+$/.test(branch) ? [`git switch -c ${branch}`] : []
}

/** What a hook is against as such: `npx` in "use bunx instead of npx", unlike `go` in "do not run go test". */
function barredIn({ attempt: { state, error, entered }, head }: Failed, { command }: Step): string | undefined {
  const [program = '', verb = ''] = head
  const said = state === 'stopped' ? tokensOf(error) : []
  if (said.includes('cd') && entered.length > 0 && !command.directories.length) return 'cd'
  return said.includes(program) && !said.includes(verb) && command.program !== program
    ? plainProgram(program)
    : undefined
}

function pairWith(
  failed: Failed,
  observation: Observation,
  parsed: ParsedCall,
  step: Step,
  part?: Part,
): Pair | undefined {
  const { attempt, folder = '.' } = failed
  const { state, job, startup } = attempt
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
    const recovery = state === 'stopped' || isChance ? undefined : firstSteps(between, step.command.program)
    return { step, recovery, first: recovery && between, byItself: !between.length }
  }
  // After an edit it may be the edit that helped, unless the error says what was wrong with the call.
  const isAsked = isAskedIn(attempt, correction?.added ?? [])
  const isExplained =
    startup || convention || isAsked || attempt.blamed !== undefined || !/^(?:red|failed|broken)$/.test(state)
  const isEdited = failed.inherited || between.some(({ text }) => text === undefined)
  if (isEdited && !isExplained) return undefined
  if (state === 'red' && (!edits.length || !(isWhole || isMoved))) return undefined
  if (looksAtLess(failed, parsed, step, edits)) return undefined
  if (attempt.checks.length && edits.flatMap(wordsAdded).some(easesCheck)) return { step }
  const barred = barredIn(failed, step)
  if (!correction && !convention && !barred && !isRetry(failed, step, part)) return undefined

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
  return { step, convention, barred, differs: true, recovery: { text, correction, portable: portableText(step, part) } }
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

/** The one step of a call that words could not pair with a failure just before it, for its purpose to decide. */
export function guessOf(failed: Failed, observation: Observation, parsed: ParsedCall): Guess | undefined {
  const { attempt, tries, steps } = failed
  const { id, project } = observation
  const purpose = purposeOf(observation)
  if (!attempt.purpose || !purpose || tries > 1 || steps.length || !/^(?:failed|broken)$/.test(attempt.state))
    return undefined
  const [step, other] = parsed.steps.filter(({ works }) => works)
  if (!step || other || step.command.remote || step.command.text === attempt.line || onlyAsks(step.command))
    return undefined
  const text = typed(step, failed.folder)
  const isFit =
    progressOf(observation, parsed.steps, step) === 'worked' && !isBypass(observation) && mayBeShown(failed, step, text)
  return isFit ? detached({ text, evidence: id, project, purposes: [attempt.purpose, purpose] }) : undefined
}

/** The first step of a call that did the job of a failed one. `part` is what the failure was blamed on. */
export function pairOf(failed: Failed, observation: Observation, parsed: ParsedCall, part?: Part): Pair | undefined {
  for (const step of parsed.steps) {
    const pair = doesSameJob(failed, step) ? pairWith(failed, observation, parsed, step, part) : undefined
    if (pair) return (pair.recovery || pair.differs) && isBypass(observation) ? { step } : pair
  }
  return undefined
}
