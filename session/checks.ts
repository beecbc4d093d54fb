import type { ReadCall } from '../commands/call.js'
import { type CheckScope, covers, scoped, scopeOf } from '../commands/check-scope.js'
import { checksRunBy } from '../commands/checks.js'
import { isListed } from '../commands/command-patterns.js'
import { spelled } from '../commands/programs.js'
import type { ShellCommand } from '../commands/shell/command.js'
import { startsJob } from '../commands/waiting.js'
import { checksFrom, checksIn } from '../observer/checks/index.js'
import { shortName } from '../observer/checks/names.js'
import { logOf } from '../observer/checks/shown.js'
import { linesOf } from '../observer/errors/index.js'
import { type FinishedStep, isUnfinished } from '../observer/steps/index.js'
import { digest } from '../settings/state-files.js'
import type { StepCheck } from '../toolcall/check.js'
import type { Observation } from '../toolcall/observation.js'
import { commandOf, isEdit, summaryOf } from '../toolcall/parameters.js'
import { excludesFailure } from './left-out.js'
import { resultDigest } from './recent.js'
import type { CheckRun, CommandRun, SessionState } from './state.js'

const MAX_CHECKS = 30
/** The check did not start, so the call says nothing about the code. */
export const NEVER_STARTED = new Set<unknown>([
  'missing-program',
  'unknown-option',
  'unknown-command',
  'unmatched-glob',
])

const COMPLAINT = /^E {2,}|\w(?:Error|Exception)\b|^error\b|\b(?:assert|expect|got\b|want\b|panicked)/i

export type Check = CheckScope & Pick<CheckRun, 'listed'>

/** Such as `git push origin`. */
export const nameOf = (command: ShellCommand): string =>
  spelled(command)
    .split(' ', 3)
    .filter((word) => /^[\w:-]+$/.test(word))
    .join(' ')

/** The checks that a step runs. One that only the user's `patterns` know is of the kind `mixed`. */
export function checksOf(step: ShellCommand, { commands, places }: ReadCall, patterns: string[]): Check[] {
  const listed = commands.some((one) => (one === step || one.launcher === step) && isListed(one, patterns, places))
  const checks = checksRunBy(step)
  if (listed && !checks.length) checks.push({ kind: 'mixed', name: nameOf(step), only: [] })
  return checks.map((check) => ({ ...scoped(check, step, places), listed }))
}

type Result = Pick<CheckRun, 'state' | 'passed' | 'failing' | 'failures' | 'passes' | 'among' | 'unseen' | 'failedAs'>

function resultOf({ kind, state, failing, failures, passes, among, unseen }: StepCheck): Result {
  const passed = state === 'green' ? true : state === 'red' || state === 'broken' ? false : undefined
  const failedAs = state === 'red' && (failing.length || failures) ? (kind === 'test' ? 'tests' : kind) : undefined
  return { state, passed, failing, failures, passes, among, unseen, failedAs }
}

/** How each check of a finished step ended. `run` is the step's own result. */
export function checkRunsOf(
  step: FinishedStep,
  run: CommandRun,
  call: Observation,
  read: ReadCall,
  patterns: string[],
): CheckRun[] {
  const planned = checksOf(step.command, read, patterns)
  const found = checksIn(call).filter((check) => check.step === step.index)
  if (!found.length && !checksRunBy(step.command).length) {
    const state = run.passed === undefined ? 'unknown' : run.passed ? 'green' : 'red'
    return planned.map((check) => ({ ...run, ...check, state, failing: [] }))
  }
  return found.map((check) => {
    const result = resultOf(check)
    if (check.state === 'unknown' && !check.unseen && run.passed) result.passed = true
    if (check.state === 'broken' && NEVER_STARTED.has((step.cause ?? call.cause)?.kind)) result.passed = undefined
    if (check.state === 'unknown' && run.passed === undefined && startsJob(call)) result.unseen = true
    const running = isUnfinished(call.output ?? '') || startsJob(call)
    return {
      ...run,
      ...scopeOf(check, step.command, read.places),
      ...result,
      listed: planned[0]?.listed,
      ...(result.unseen && { log: logOf(step.command), running }),
    }
  })
}

/** Counts the runs that have failed on the same tests, or with the same output, through one edit after another. */
export function withStreak(run: CheckRun, call: Observation, { checks, lastEdit }: SessionState): CheckRun {
  if (run.state !== 'red') return run
  const namesTests = run.failedAs === 'tests' && run.failing.length > 0
  // A test that fails with another message is progress.
  const complaints = linesOf(call.output ?? '').filter((line) => COMPLAINT.test(line))
  const fault = namesTests
    ? digest([...run.failing.map(shortName).sort(), complaints[0]?.replace(/:\d+/g, '')].join())
    : resultDigest(call)
  const earlier = checks.findLast(({ streak }) => streak?.fault === fault)
  if (!earlier?.streak) return { ...run, streak: { fault, runs: 1, from: run.order } }
  const wasEdited = (lastEdit?.order ?? 0) > earlier.order
  return { ...run, streak: { ...earlier.streak, runs: earlier.streak.runs + Number(wasEdited) } }
}

/** The latest results after one more run. */
export function withRun(checks: CheckRun[], run: CheckRun): CheckRun[] {
  const isOutdated = (earlier: CheckRun) => {
    if (run.passed) return covers(run, earlier) && !excludesFailure(run, earlier)
    const isSame = covers(run, earlier) && covers(earlier, run)
    // A run whose result is hidden leaves a known one standing.
    return isSame && (run.passed === false || earlier.passed === undefined)
  }
  const kept = [...checks.filter((earlier) => !isOutdated(earlier)), run]
  if (kept.length <= MAX_CHECKS) return kept
  // Many passes of single files must not push out a failure, or the pass of a whole suite.
  const least = kept.findIndex(({ passed, only }) => passed !== false && only.length)
  return kept.toSpliced(Math.max(0, least), 1)
}

/** Whether a call shows the output of a run that went to a file, or on in the background. */
function looksAt({ log = '', running }: CheckRun, call: Observation): boolean {
  if (isEdit(call)) return false
  const text = summaryOf(call)
  // A name such as `$LOG` could be any file.
  if (log && log !== '/dev/null' && (log.includes('$') || text.includes(log.slice(log.lastIndexOf('/') + 1))))
    return true
  const asksForOutput = /Output$|^Monitor$|stdin/.test(call.tool) || /\.output\b/.test(text)
  return running === true && asksForOutput && !/<status>running</.test(call.output ?? '')
}

/** `tail out.log` after `npm test > out.log` is read as if both had been one line. */
export function afterLooking(checks: CheckRun[], call: Observation): CheckRun[] {
  const seen = checks.filter((run) => run.unseen && run.id !== call.id && looksAt(run, call))
  return seen.reduce((list, run) => {
    const viewer = commandOf(call)
    const line = { ...call, parameters: { command: `${run.command}\n${viewer}` } }
    const [check] = viewer && run.log && !run.running ? checksFrom(line) : []
    const isShown = check?.name === run.name && (check.state === 'green' || check.state === 'red')
    const now = { ...run, ...(isShown && resultOf(check)), unseen: undefined, running: undefined }
    const others = list.filter((one) => one !== run)
    return withRun(others, now).sort((a, b) => a.order - b.order)
  }, checks)
}
