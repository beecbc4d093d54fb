import { join } from 'node:path'
import { covers } from '../commands/check-scope.js'
import { isDeploy } from '../commands/deploys.js'
import { isDisposable } from '../commands/disposable.js'
import { isCommit, isPush } from '../commands/git.js'
import { uncommitted } from '../commands/repository/status.js'
import type { ShellCommand } from '../commands/shell/command.js'
import { checksOf, nameOf } from '../session/checks.js'
import { passedBefore, stepsIn } from '../session/command-result.js'
import { changesFiles } from '../session/finished-call.js'
import { type Gate, type GateInput, listed, type Objection, shown } from './gate.js'

/** Finds what no call showed: a generator's output, or the person's own edits. */
function modifiedSince(time: string, input: GateInput): string[] {
  const { root } = input.places
  const files = (uncommitted(input.git(root)) ?? []).map(({ file }) => file).filter((file) => !isDisposable(file))
  return files.filter((file) => Math.floor(input.disk.stats(join(root, file))?.mtimeMs ?? 0) > Date.parse(time))
}

function objection(shipping: ShellCommand, input: GateInput): Omit<Objection, 'command'> | undefined {
  const { commands, session, settings } = input
  const patterns = settings.verification.checks
  const counts = (check: { listed?: boolean }) => check.listed || !patterns.length
  const checksIn = (step: ShellCommand) => checksOf(step, input, patterns).filter(counts)
  // In `npm test && git commit`, the commit runs only if the tests pass.
  const earlier = stepsIn(commands.slice(0, commands.indexOf(shipping)))
  const lastEdit = earlier.findLastIndex((step) => !checksIn(step).length && changesFiles(input, step))
  const inLine = passedBefore(shipping, commands)
    .filter((step) => earlier.indexOf(step) > lastEdit)
    .flatMap(checksIn)

  const checks = session.checks.filter(counts)
  const red = checks.filter((run) => run.passed === false && !inLine.some((check) => covers(check, run)))
  if (red.length) {
    const reason = `the last run of ${listed(red.map(({ name, only }) => [name, ...only].join(' ')))} failed`
    return { rule: 'red', action: 'deny', reason, way: 'Fix it and run it again.' }
  }
  if (inLine.length) return undefined
  const check = checks.findLast(({ passed }) => passed)
  if (!check) {
    const reason = 'no test, lint or build is on record for this session'
    return { rule: 'unchecked', action: 'ask', reason, way: "Run the project's checks first." }
  }
  const isEdited = lastEdit >= 0 || (session.lastEdit?.order ?? 0) > check.order
  const files = isEdited ? undefined : modifiedSince(check.at, input)
  if (files?.length === 0) return undefined
  const reason = `files have changed since ${shown(check.name)} ran${files ? ` (${listed(files)})` : ''}`
  return { rule: 'stale', action: 'deny', reason, way: 'Run the check again first.' }
}

/** Holds back a commit, push or deploy of work that has not passed its checks. */
export const verification: Gate = {
  name: 'verification',
  readsCommands: true,
  judge(input) {
    const byGit = input.gitCalls.filter((call) => isCommit(call) || isPush(call))
    const shipping = input.commands.find(
      (command) => isDeploy(command) || byGit.some((call) => call.command === command),
    )
    const found = shipping && objection(shipping, input)
    return found
      ? [{ ...found, reason: `${shown(nameOf(shipping))} has to wait: ${found.reason}.`, command: shipping.text }]
      : []
  },
}
