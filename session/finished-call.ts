import { relative } from 'node:path'
import type { Access } from '../commands/accesses.js'
import { type ReadCall, readCall } from '../commands/call.js'
import { isDeploy } from '../commands/deploys.js'
import { isDisposable, isGenerated } from '../commands/disposable.js'
import { restoresCopy } from '../commands/file-programs.js'
import { isCommit, isPush, restoresFiles, showsCommits, showsState } from '../commands/git.js'
import { withLaunched } from '../commands/launchers.js'
import { isOpaque } from '../commands/opaque.js'
import { isInside } from '../commands/places.js'
import { isGlue, onlyViews } from '../commands/programs.js'
import type { ShellCommand } from '../commands/shell/command.js'
import { checksIn, mayHaveRun } from '../observer/checks/index.js'
import { type FinishedStep, finishedSteps } from '../observer/steps/index.js'
import { keepStart } from '../secrets/excerpt.js'
import type { Observation } from '../toolcall/observation.js'
import { isEdit } from '../toolcall/parameters.js'
import { afterLooking, checkRunsOf, checksOf, withRun, withStreak } from './checks.js'
import { hadNothingToCommit, suggestsPass } from './command-result.js'
import { afterWork } from './recent.js'
import { type CheckRun, latest, REPORT_DELAY_MS, type SessionState } from './state.js'

const RECENT_CALLS = 10
const KEPT = { steps: 40, runs: 60, looks: 30, changed: 200, ran: 200, programs: 100, commandLength: 300 }

/** Agents stash their work, or break it on purpose, to see a test fail. Such a run says nothing of the files that come back. */
const afterRestoring = ({ checks, lastEdit }: SessionState): CheckRun[] =>
  checks.map((run) =>
    run.passed === false && run.order > (lastEdit?.order ?? 0) ? { ...run, state: 'unknown', passed: undefined } : run,
  )

const isOwnStep = ({ command, outcome }: FinishedStep): boolean =>
  outcome !== 'not-reached' && !command.launcher && !command.substitutedInto

/** Nobody edits output by hand, so `common/cache/lru.go` is source when a tool edits it. `tmp/notes.md` is not. */
const isOutput = (path: string, command?: ShellCommand): boolean =>
  command ? isDisposable(path) : isGenerated(path) || isDisposable(path.split('/', 1).join())

/** What a step changes among the project's files. Without one, what the call's own tool does. */
export const changesBy = ({ accesses, places: { root } }: ReadCall, step?: ShellCommand): Access[] =>
  accesses.filter(
    ({ kind, path, command }) =>
      (command?.launcher ?? command) === step &&
      kind !== 'read' &&
      isInside(path, root) &&
      !isOutput(relative(root, path), command),
  )

export const changesFiles = (read: ReadCall, step?: ShellCommand): boolean => changesBy(read, step).length > 0

function counted(state: SessionState, call: Observation, { commands }: ReadCall): SessionState {
  const end = Date.parse(call.timestamp)
  const announced = state.open.find((open) => open.call.id === call.id)?.call.timestamp
  const began = end - (call.duration_ms ?? 0)
  // An announced call may first have waited for the person's answer.
  const earliest = call.duration_ms === undefined ? 0 : began - REPORT_DELAY_MS
  const start = announced ? Math.max(Date.parse(announced), earliest) : began
  // A browser's MCP tool saves screenshots, which no parameter need name.
  const mayMakeFiles = !commands.every(onlyViews) || isEdit(call) || call.tool.startsWith('mcp__')
  return {
    ...state,
    ...afterWork(state, call),
    calls: state.calls + 1,
    failures: [...state.failures, call.outcome === 'FAILURE'].slice(-RECENT_CALLS),
    ran: latest(state.ran, mayMakeFiles ? [[start, end]] : [], KEPT.ran),
  }
}

/** The state after a call has finished, or after its outcome was amended. `patterns` are the user's own checks. */
export function afterCall(before: SessionState, call: Observation, amended: boolean, patterns: string[]): SessionState {
  const read = readCall(call)
  const state = amended ? { ...before } : counted(before, call, read)
  if (call.approved && call.advice?.action === 'ask') state.asked = latest(state.asked, call.advice.lessons)
  state.stopped = call.outcome === 'REFUSED' || call.outcome === 'CANCELLED' ? call.id : undefined
  if (!mayHaveRun(call)) return state

  const next = () => ({ id: call.id, at: call.timestamp, order: ++state.steps, agent_id: call.agent_id })
  function noteChanges(step?: ShellCommand): void {
    const paths = new Set(changesBy(read, step).map(({ path }) => path))
    if (!paths.size) return
    state.lastEdit = next()
    const changes = [...paths].map((path) => ({ id: call.id, order: state.steps, path }))
    state.changed = [...state.changed.filter(({ path }) => !paths.has(path)), ...changes].slice(-KEPT.changed)
  }
  if (call.outcome === 'SUCCESS') {
    noteChanges()
  }
  const steps = finishedSteps(call).filter(isOwnStep).slice(-KEPT.steps)
  if (amended) state.checks = state.checks.filter(({ id }) => id !== call.id)
  state.checks = afterLooking(state.checks, call)
  for (const finished of steps) {
    const { command: step, outcome } = finished
    const passed =
      outcome === 'unknown' || (finished.tolerated && finished.basis === 'silence') ? undefined : outcome === 'worked'
    const own = { command: keepStart(step.text, KEPT.commandLength), passed }
    const git = read.gitCalls.filter(({ command }) => (command.launcher ?? command) === step)
    if (git.some(restoresFiles) || (restoresCopy(step) && changesFiles(read, step)))
      state.checks = afterRestoring(state)
    // `npm test > out.txt` and `npm test | tee out.txt` change nothing that was tested.
    if (!checksOf(step, read, patterns).length && step.joiner !== '|') noteChanges(step)
    if (git.some(showsState)) state.lastGitLook = next()
    if (onlyViews(step)) {
      const look = { id: call.id, at: call.timestamp, order: state.steps + 0.5, ...own }
      const others = state.looks.filter(({ command }) => command !== own.command)
      if (!isGlue(step) && step.joiner !== '|') state.looks = [...others, look].slice(-KEPT.looks)
      continue
    }
    const run = { ...next(), ...own }
    const checks = checkRunsOf(finished, run, call, read, patterns)
    if (checks.length)
      run.passed = checks.some((check) => check.passed === false)
        ? false
        : checks.every((check) => check.passed) || passed
    state.checks = checks.reduce((list, check) => withRun(list, withStreak(check, call, state)), state.checks)
    state.runs = [...state.runs.filter(({ command }) => command !== run.command), run].slice(-KEPT.runs)
    if (git.some(isCommit) && !(state.lastCommit && hadNothingToCommit(call))) state.lastCommit = run
    if (git.some(isPush)) state.lastPush = run
    if (withLaunched(step).some(isDeploy)) state.lastDeploy = run
  }
  const commands = steps.map(({ command }) => command)
  const isNew = (name: string) => /^[\w.+-]{1,40}$/.test(name) && !state.programs.some((known) => known.name === name)
  const names = new Set(read.commands.map(({ program }) => program).filter(isNew))
  const programs = [...names].map((name) => ({ name, id: call.id }))
  state.programs = latest(state.programs, programs, KEPT.programs)
  state.ranOpaque ||= isOpaque(read) || state.programs.length === KEPT.programs
  // Reading every call's output for a summary would cost more than it tells.
  const matters = state.lastCommit?.id === call.id || state.checks.some(({ passed }) => !passed)
  if (!checksIn(call).length && matters && suggestsPass(call, commands)) state.lastOtherCheck = next()
  // After a failed commit, `git log` shows the agent whether the work is in a commit after all.
  if (state.lastCommit?.passed === false && state.lastCommit.id !== call.id && read.gitCalls.some(showsCommits)) {
    state.lastCommit = { ...state.lastCommit, passed: undefined }
  }
  return state
}
