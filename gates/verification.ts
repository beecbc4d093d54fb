import { statSync } from 'node:fs'
import { join, relative } from 'node:path'
import { type ReadCall, readCall, spelled } from '../commands/call.js'
import { isListed } from '../commands/command-patterns.js'
import { isDeploy } from '../commands/deploys.js'
import { pushOf } from '../commands/git-call.js'
import { isInside } from '../commands/places.js'
import type { Observation } from '../toolcall/observation.js'
import type { ShellCommand } from '../toolcall/shell/command.js'
import { isCheck } from '../toolcall/shell/roles.js'
import { isDisposable } from './destructive/disposable.js'
import { type Finding, type Gate, type GateInput, listed, shown } from './gate.js'
import { gitIn, uncommitted } from './git.js'
import { isCommit } from './pre-commit.js'
import type { SessionState } from './session/state.js'
import { checkPassed } from './verification/check-result.js'

const checks = (command: ShellCommand, patterns: string[], { places }: ReadCall): boolean =>
  patterns.length ? isListed(command, patterns, places) : isCheck(command)

/** Without a command, asks about the call's own tool. */
const changesFiles = ({ accesses, places: { root } }: ReadCall, command?: ShellCommand): boolean =>
  accesses.some(
    ({ kind, path, command: by }) =>
      by === command && kind !== 'read' && isInside(path, root) && !isDisposable(relative(root, path)),
  )

const nameOf = (command: ShellCommand): string =>
  spelled(command)
    .split(' ', 3)
    .filter((word) => /^[\w:-]+$/.test(word))
    .join(' ')

const MAX_CHECKS = 20

/** What a finished call means for the last check, and for changes since. */
export function afterCall(state: SessionState, call: Observation, patterns: string[]): SessionState {
  if (call.outcome !== 'SUCCESS' && call.outcome !== 'FAILURE') return state
  const read = readCall(call)
  const ran = read.commands.filter((command) => checks(command, patterns, read))
  const results = ran
    .slice(-MAX_CHECKS)
    .map((command) => ({ command, passed: checkPassed(command, read.commands, call) }))
  // One failure makes the line red, whichever check ran last.
  const told = results.findLast(({ passed }) => passed === false) ?? results.findLast(({ passed }) => passed)
  let { check, changed } = state
  changed ||= call.outcome === 'SUCCESS' && changesFiles(read)
  for (const command of read.commands) {
    if (told && ran.includes(command)) changed = false
    else if (command.joiner !== '|') changed ||= changesFiles(read, command)
  }
  if (told) {
    const { command, passed = false } = told
    check = { id: call.id, name: nameOf(command.launcher ?? command), passed, at: call.timestamp }
  }
  return { ...state, check, changed }
}

/** The state at a command, if the line is sure to stop before it when one of its own checks fails. */
function stateAt(shipping: ShellCommand, input: GateInput): 'verified' | 'changed' | undefined {
  let state: 'verified' | 'changed' | undefined
  for (const command of input.commands) {
    if (command.substitutedInto) continue
    if (state === 'verified' && !command.launcher && command.joiner !== '&&') state = undefined
    if (command === shipping) break
    if (checks(command, input.settings.verification.checks, input)) state = 'verified'
    else if (changesFiles(input, command)) state = 'changed'
  }
  return state
}

/** Finds what no call showed: a generator's output, or the person's own edits. */
function modifiedSince(time: string, input: GateInput): string[] {
  const { root } = input.places
  const files = (uncommitted(gitIn(root, input)) ?? []).map(({ file }) => file).filter((file) => !isDisposable(file))
  return files.filter(
    (file) => Math.floor(statSync(join(root, file), { throwIfNoEntry: false })?.mtimeMs ?? 0) > Date.parse(time),
  )
}

function objection(shipping: ShellCommand, input: GateInput): Omit<Finding, 'command'> | undefined {
  const inLine = stateAt(shipping, input)
  const { check, changed } = input.session ?? {}
  if (inLine === 'verified') return undefined
  if (!check) {
    const reason = 'no test, lint or build is on record for this session'
    return { rule: 'unchecked', action: 'ask', reason, way: "Run the project's checks first." }
  }
  const name = shown(check.name)
  if (!check.passed)
    return { rule: 'red', action: 'deny', reason: `the last check, ${name}, failed`, way: 'Fix it and run it again.' }
  const files = changed || inLine ? undefined : modifiedSince(check.at, input)
  if (files?.length === 0) return undefined
  const reason = `files have changed since ${name} ran${files ? ` (${listed(files)})` : ''}`
  return { rule: 'stale', action: 'deny', reason, way: 'Run the check again first.' }
}

/** Holds back a commit, push or deploy of work that has not passed a check. */
export const verification: Gate = {
  name: 'verification',
  readsCommands: true,
  judge(input) {
    const byGit = input.gitCalls.filter((call) => isCommit(call) || (call.verb === 'push' && !pushOf(call).dryRun))
    const shipping = input.commands.find(
      (command) => isDeploy(command) || byGit.some((call) => call.command === command),
    )
    const found = shipping && objection(shipping, input)
    return found
      ? [{ ...found, reason: `${shown(nameOf(shipping))} has to wait: ${found.reason}.`, command: shipping.text }]
      : []
  },
}
