import { reportsFaults } from '../../commands/checks.js'
import { gitOf } from '../../commands/git.js'
import { hasTrait, isGlue, onlyViews } from '../../commands/programs.js'
import { fixedStatus } from '../../commands/shell/builtins.js'
import { hasStepTrait } from '../../commands/step-traits.js'
import type { Cause } from '../../toolcall/observation.js'
import { withoutColours } from '../../toolcall/quote.js'
import { resultShownIn } from '../checks/signs.js'
import { causeOfFailure } from '../errors/causes.js'
import { hintsAtError } from '../errors/error-line.js'
import { demandsIn } from '../errors/hook-demands.js'
import { hasTag, linesOf } from '../errors/index.js'
import { complaintsIn, isChore, suspectsOf } from './complaints.js'
import { FAILED, OK, type Paths, pathsOf, RAN, SKIPPED, type Status } from './paths.js'
import { folderAt, type Plan } from './plan.js'
import { isCut, type Printed, readPrinted, type Section } from './printed.js'
import type { FinishedCall, FinishedStep, Step, StepOutcome } from './step.js'
import { sinksOf } from './streams.js'

/** Each fact about a step is checked against the whole line. */
const MAX_STEPS = 300
/** Git's verbs that say so when they have worked. */
const ANNOUNCED = [
  [/^commit$/, 'committed'],
  [/^(?:switch|checkout)$/, 'switched'],
] as const
const EXITED = /^Exit code:? (-?\d+)(?:\n|$)/
const UNFINISHED =
  /^(?:Running in the background|Command (?:running in background|was manually backgrounded|.{0,80}moved to the background))/

export const isUnfinished = (output: string): boolean => UNFINISHED.test(output)

export interface Reading {
  steps: FinishedStep[]
  /** Why the call failed, whatever its exit status, and the step where that is clear. */
  failure?: { cause: Cause; step?: FinishedStep }
}

type Verdict = Pick<FinishedStep, 'outcome' | 'basis' | 'cause'>
type Failure = { cause: Cause; step?: Step }

const allOf = ({ steps }: Plan, outcome: StepOutcome, output: string): Reading => ({
  steps: steps.map((step) => ({ ...step, outcome, output })),
})

/** Old records do not say whether a FAILURE with no "Exit code" was read from the output of a call that exited 0. */
function exitOf({ outcome, exit_code }: FinishedCall, output: string): Status | undefined {
  if (outcome === 'UNKNOWN' || hasTag(output.slice(0, 200), 'timeout')) return undefined
  if (EXITED.test(output) && exit_code !== 0) return Number(EXITED.exec(output)?.[1]) ? 'failed' : 'ok'
  return outcome !== 'FAILURE' || exit_code === 0 ? 'ok' : undefined
}

/** The paths that fit what the line printed about itself. */
function pathsFitting(plan: Plan, printed: Printed, exit: Status | undefined, errexit: boolean): Paths {
  const paths = pathsOf(plan, { exit, errexit, statusBefore: printed.statusBefore })
  for (const [step, status] of printed.statusOf) paths.assume(step, status === 'ok' ? OK : FAILED)
  for (const step of printed.ran) paths.assume(step, RAN)
  for (const step of printed.skipped) paths.assume(step, SKIPPED)
  return paths
}

function statusesOf({ steps }: Plan, paths: Paths, exit: Status | undefined): FinishedStep['status'][] {
  const enders = exit === 'failed' ? paths.enders() : []
  const isAlone = (step: number) => enders.every((other) => other === step || isGlue((steps[other] as Step).command))
  return paths.possible().map((bits, step) => {
    if (bits === OK) return 'ok'
    if (enders.includes(step)) return isAlone(step) ? 'failed' : 'maybe-failed'
    return bits & FAILED && !(bits & OK) ? 'failed' : undefined
  })
}

/** Whether all that a step has to say about a failure would reach the output. */
function isHeard(step: Step, plan: Plan): boolean {
  const { stdout, stderr } = sinksOf(step.command)
  if (stderr === 'null' || stderr === 'file') return false
  if (isChore(step.command) || (stderr === 'err' && !reportsFaults(step.command))) return true
  let filter = plan.placings[step.index]?.pipedTo
  while (filter && /^(?:tail|tee|cat)$/.test(filter.command.program)) filter = plan.placings[filter.index]?.pipedTo
  return !filter && (stdout === 'out' || stdout === 'err')
}

/** A commit that is not told to be quiet says what it made. */
function madeNoCommit(step: Step, output: string, plan: Plan): boolean {
  const git = gitOf(step.command)
  const speaks = git?.verb === 'commit' && !git.options.has('-q', '--quiet', '--dry-run') && isHeard(step, plan)
  return speaks && !isCut(output) && !/^ ?(?:\d+ files? changed|(?:create|delete) mode |rename )/m.test(output)
}

/** For a step that ran and whose status is lost: whether its part of the output shows that all went well. */
function unopposed(step: Step, { output, steps }: Section, plan: Plan): Verdict {
  const { command } = step
  const unknown: Verdict = { outcome: 'unknown' }
  const [demand] = madeNoCommit(step, output, plan) ? demandsIn(output) : []
  if (demand) return { outcome: 'failed', basis: 'output', cause: { kind: 'other', message: demand } }
  if (step.tolerated && !reportsFaults(command)) return unknown
  if (onlyViews(command) || isChore(command)) {
    const complains =
      output.includes(`${command.cmdlet ?? command.program}: `) ||
      (command.program === 'git' && /^(?:fatal|error): /m.test(output))
    return isHeard(step, plan) && !complains ? { outcome: 'worked', basis: 'silence' } : unknown
  }
  if (reportsFaults(command)) {
    const alone = !steps.some((other) => other !== step && reportsFaults(other.command))
    if ((alone || (isHeard(step, plan) && !isCut(output))) && resultShownIn(output) === 'passed')
      return { outcome: 'worked', basis: 'output' }
    if (output.trim()) return unknown
  }
  return isHeard(step, plan) && !isCut(output) && !linesOf(output).some(hintsAtError)
    ? { outcome: 'worked', basis: 'silence' }
    : unknown
}

/** After a `cd` that failed, the steps that run all the same do so where the line was before. */
function stayPut(steps: FinishedStep[], call: FinishedCall): void {
  const failed = steps.find(({ command, outcome }) => command.program === 'cd' && outcome === 'failed')
  const meant = failed && steps[failed.index + 1]?.command.workdir
  if (!failed || !meant || meant === failed.command.workdir) return
  for (const step of steps.slice(failed.index + 1)) {
    const { workdir } = step.command
    if (step.outcome === 'not-reached' || !`${workdir}/`.startsWith(`${meant}/`)) continue
    step.folder = folderAt(failed.command.workdir + workdir.slice(meant.length), step.command, call)
  }
}

/** `grep -q x a`, `which rg` and `git diff --quiet` answer with their status. */
const asks = ({ command }: Step): boolean =>
  hasTrait(command.program, 'answersByStatus') ||
  hasStepTrait([command.program], 'findsPrograms') ||
  (onlyViews(command) && command.args.some(({ value }) => value === '--quiet' || value === '--exit-code'))

function readOutcomes(plan: Plan, call: FinishedCall, output: string, errexit: boolean): Reading & { doubts: number } {
  const exit = plan.script.problem ? undefined : exitOf(call, output)
  const reported = call.outcome === 'FAILURE' && call.exit_code !== 0
  const printed = readPrinted(plan, output, exit)
  const paths = pathsFitting(plan, printed, exit, errexit)
  const bitsOf = ({ index }: Step) => paths.possible()[index] ?? 0
  const sectionOf = new Map(printed.sections.flatMap((section) => section.steps.map((step) => [step, section])))
  const statuses = statusesOf(plan, paths, exit)
  const verdicts = new Map<Step, Verdict>()
  const failures: Failure[] = []
  const doubted = new Set<Step>()
  let doubts = printed.ran.filter((index) => !((paths.possible()[index] ?? 0) & RAN)).length
  const blame = (step: Step, cause: Cause, basis: Verdict['basis']) => {
    verdicts.set(step, { outcome: 'failed', basis, cause })
    failures.push({ cause, step })
  }

  for (const { steps, output } of printed.sections) {
    for (const [verb, tag] of ANNOUNCED) {
      const [only, other] = steps.filter(({ command }) => verb.test(gitOf(command)?.verb ?? ''))
      if (only && !other && linesOf(output).some((line) => hasTag(line, tag))) paths.assume(only.index, OK)
    }
  }
  for (const complaint of complaintsIn(
    plan,
    printed,
    reported,
    (step) => bitsOf(step) !== SKIPPED && !plan.placings[step.index]?.relays,
  )) {
    const open = complaint.suspects.filter((step) => !verdicts.has(step))
    const failing = open.filter((step) => bitsOf(step) & FAILED)
    const suspects = failing.length ? failing : complaint.outweighsStatus ? open : []
    const [step] = suspects
    if (open.length && !failing.length) doubts++
    if (step && suspects.length === 1) {
      paths.assume(step.index, FAILED)
      blame(step, complaint.cause, 'output')
    } else if (step) {
      for (const suspect of suspects) if (bitsOf(suspect) & FAILED) doubted.add(suspect)
      failures.push({ cause: complaint.cause })
    }
  }

  const causeIn = (steps: Step[]): Cause => {
    const sections = [...new Set(steps.map((step) => sectionOf.get(step) as Section))]
    const text = (whole: string) =>
      linesOf(whole).filter((line) => !failures.some(({ cause, step }) => step && cause.message === line))
    const commands = steps.map(({ command }) => command)
    const own = causeOfFailure(text(sections.map((section) => section.output).join('\n')).join('\n'), commands)
    return own.message || sections.length === printed.sections.length
      ? own
      : causeOfFailure(
          text(output)
            .filter((line) => hintsAtError(line) && !printed.isEchoed(line) && /^(?:\W?error|fatal)/i.test(line))
            .join('\n'),
          commands,
        )
  }
  const stepsAt = (indexes: number[]) => indexes.map((index) => plan.steps[index] as Step)
  // With no exit status, a reported failure that nothing else explains is taken to be the last step's.
  const timedOut = hasTag(output.slice(0, 200), 'timeout')
  if (exit === 'failed' || (reported && !failures.length)) {
    const enders = timedOut ? (printed.sections.at(-1)?.steps ?? []) : stepsAt(paths.enders())
    const open = enders.filter(({ command }) => !fixedStatus(command))
    if (open.length && !open.some((step) => verdicts.has(step) && bitsOf(step) === FAILED)) {
      const cause = timedOut ? causeOfFailure(output, []) : causeIn(open)
      const lines = linesOf(output)
      // `make && grep -q x out` may have ended with grep's "no".
      const quiet = !hintsAtError(cause.message) && cause.subject === undefined && resultShownIn(output) !== 'failed'
      const silent = open.filter((step) => quiet && (asks(step) || !isHeard(step, plan)))
      const suspects = [...new Set([...suspectsOf(cause, open, lines), ...silent])]
      const [step] = suspects
      if (step && suspects.length === 1) {
        if (!timedOut) paths.assume(step.index, FAILED)
        if (!asks(step) || !quiet) blame(step, cause, 'status')
      } else for (const suspect of suspects) doubted.add(suspect)
    }
  }

  function verdictOf(step: Step): Verdict {
    const bits = bitsOf(step)
    const section = sectionOf.get(step) as Section
    if (plan.placings[step.index]?.background || timedOut) return { outcome: 'unknown' }
    if (bits === SKIPPED) return { outcome: 'not-reached', basis: 'status' }
    if (bits === OK || (bits === FAILED && (asks(step) || fixedStatus(step.command))))
      return { outcome: 'worked', basis: 'status' }
    if (bits === FAILED) return { outcome: 'failed', basis: 'status', cause: causeIn([step]) }
    return bits === RAN && !doubted.has(step) && call.outcome !== 'UNKNOWN'
      ? unopposed(step, section, plan)
      : { outcome: 'unknown' }
  }
  // In `a && b; c`, what is settled of `a` says whether `b` ran.
  const steps = plan.steps.map((step): FinishedStep => {
    const verdict = verdicts.get(step) ?? verdictOf(step)
    if (verdict.outcome === 'worked' && !asks(step) && bitsOf(step) === RAN && leadsOn(step, plan))
      paths.assume(step.index, OK)
    return { ...step, ...verdict, status: statuses[step.index], output: sectionOf.get(step)?.output ?? output }
  })
  stayPut(steps, call)
  return { steps, doubts, failure: mainFailure(steps, failures, plan) }
}

const leadsOn = ({ index }: Step, { steps }: Plan): boolean =>
  steps[index + 1]?.command.joiner !== ';' && steps[index + 1]?.command.joiner !== '|'

/** A call that was wrong teaches more than a check that found faults. A failure that the line expects is none. */
function mainFailure(steps: FinishedStep[], told: Failure[], { placings }: Plan): Reading['failure'] {
  const unspoken = steps.filter(
    ({ outcome, basis, tolerated, index, command, cause }) =>
      outcome === 'failed' &&
      basis === 'status' &&
      !tolerated &&
      !placings[index]?.relays &&
      !onlyViews(command) &&
      (cause?.message || cause?.kind === 'finding'),
  )
  const failures = [
    ...told.map(({ cause, step }) => ({ cause, step: step && steps[step.index] })),
    ...unspoken.map((step) => ({ cause: step.cause as Cause, step })),
  ]
  const rank = ({ cause, step }: (typeof failures)[number]) =>
    step && onlyViews(step.command) && cause.kind === 'missing-path'
      ? 2
      : Number(cause.kind === 'finding' || !cause.message)
  return failures.sort((a, b) => rank(a) - rank(b))[0]
}

export function readSteps(plan: Plan, call: FinishedCall): Reading {
  const output = withoutColours(call.output ?? '').trimStart()
  const { outcome, cause } = call
  if (outcome === 'REFUSED' || outcome === 'BLOCKED' || cause?.kind === 'invalid-input')
    return allOf(plan, 'not-reached', output)
  if (outcome === 'CANCELLED' || isUnfinished(output) || !plan.flow || plan.steps.length > MAX_STEPS)
    return allOf(plan, 'unknown', output)
  const strict = readOutcomes(plan, call, output, true)
  if (!strict.doubts || !plan.placings.some(({ errexit }) => errexit)) return strict
  // Claude Code runs a line as `eval '…' && pwd`, where `set -e` has no effect.
  const lenient = readOutcomes(plan, call, output, false)
  return lenient.doubts < strict.doubts ? lenient : strict
}
