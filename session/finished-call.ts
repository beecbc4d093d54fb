import { relative } from 'node:path'
import type { Access } from '../commands/accesses.js'
import { type ReadCall, readCall } from '../commands/call.js'
import { isDisposable } from '../commands/disposable.js'
import { type GitCall, isCommit, pushOf } from '../commands/git.js'
import { isInside } from '../commands/places.js'
import { onlyViews } from '../commands/programs.js'
import type { ShellCommand } from '../commands/shell/command.js'
import { keepStart } from '../secrets/excerpt.js'
import type { Observation } from '../toolcall/observation.js'
import { isEdit } from '../toolcall/parameters.js'
import { afterChecks, checksOf } from './checks.js'
import { hadNothingToCommit, stepPassed, stepsIn, suggestsPass } from './command-result.js'
import { latest, REPORT_DELAY_MS, type SessionState } from './state.js'

const RECENT_CALLS = 10
/** `UNKNOWN` is a command that went on in the background. */
const MAY_HAVE_RUN = ['SUCCESS', 'FAILURE', 'UNKNOWN']
const KEPT = { steps: 40, runs: 60, changed: 200, ran: 200, commandLength: 300 }

export const isPush = (call: GitCall): boolean => call.verb === 'push' && !pushOf(call).dryRun

const showsCommits = ({ verb }: GitCall): boolean => verb === 'log' || verb === 'show'

/** What a step changes among the project's files. Without one, what the call's own tool does. */
export const changesBy = ({ accesses, places: { root } }: ReadCall, step?: ShellCommand): Access[] =>
  accesses.filter(
    ({ kind, path, command }) =>
      (command?.launcher ?? command) === step &&
      kind !== 'read' &&
      isInside(path, root) &&
      !isDisposable(relative(root, path)),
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
  if (!MAY_HAVE_RUN.includes(call.outcome)) return state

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
  const steps = stepsIn(read.commands).slice(-KEPT.steps)
  const checksByStep = new Map(steps.map((step) => [step, checksOf(step, read, patterns)]))
  const among = [...checksByStep.values()].flat().length
  for (const [step, checks] of checksByStep) {
    // `npm test > out.txt` and `npm test | tee out.txt` change nothing that was tested.
    if (!checks.length && step.joiner !== '|') noteChanges(step)
    if (onlyViews(step)) continue
    const run = { ...next(), command: keepStart(step.text, KEPT.commandLength), passed: stepPassed(step, steps, call) }
    state.runs = [...state.runs.filter(({ command }) => command !== run.command), run].slice(-KEPT.runs)
    state.checks = afterChecks(state.checks, checks, run, call, among)
    const git = read.gitCalls.filter(({ command }) => (command.launcher ?? command) === step)
    if (git.some(isCommit) && !hadNothingToCommit(call)) state.lastCommit = run
    if (git.some(isPush)) state.lastPush = run
  }
  // Reading every call's output for a summary would cost more than it tells.
  const matters = state.lastCommit?.id === call.id || state.checks.some(({ passed }) => passed === false)
  if (!among && matters && suggestsPass(call, steps)) state.lastOtherCheck = next()
  // After a failed commit, `git log` shows the agent whether the work is in a commit after all.
  if (state.lastCommit?.passed === false && state.lastCommit.id !== call.id && read.gitCalls.some(showsCommits)) {
    state.lastCommit = { ...state.lastCommit, passed: undefined }
  }
  return state
}
