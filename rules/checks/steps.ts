import { LRUCache } from 'lru-cache'
import { type ReadCall, readCall } from '../../commands/call.js'
import { checksRunBy } from '../../commands/checks.js'
import type { ShellCommand } from '../../commands/shell/command.js'
import { passedBefore, stepsIn } from '../../session/command-result.js'
import { changesBy } from '../../session/finished-call.js'
import type { Change } from '../../session/state.js'
import type { CheckOf, Part } from './check.js'
import { commandsFulfilling, commandsMatching } from './command-patterns.js'
import { type CallInSession, isAmong, worksInScope } from './scope.js'

const earlier = new LRUCache<string, ReadCall, string>({
  max: 500,
  memoMethod: (command, _, { context: tool }) => readCall({ tool, parameters: { command } }),
})

/** In `npx jest`, the step of the line is `npx`. */
const stepOf = (command: ShellCommand): ShellCommand => (command.launcher ? stepOf(command.launcher) : command)

const lastChange = (files: string[], read: CallInSession): Change | undefined =>
  read.session?.changed.findLast(({ path }) => isAmong(files, path, read))

function passedSince(change: Change | undefined, required: string, { session, call }: CallInSession): boolean {
  // A session keeps to one shell.
  const run = [...(session?.looks ?? []), ...(session?.runs ?? [])].findLast(
    ({ command }) =>
      commandsFulfilling(required, earlier.memo(command, { context: call.tool === 'PowerShell' ? call.tool : 'Bash' }))
        .length,
  )
  return run?.passed === true && run.order > (change?.order ?? 0)
}

function comesTooEarly(before: ShellCommand, { required, files }: CheckOf<'step'>, read: CallInSession): boolean {
  const steps = stepsIn(read.commands.slice(0, read.commands.indexOf(stepOf(before))))
  // `npm test > out.txt` and `git diff | tee out.txt` change nothing that was tested.
  const edits = steps.filter(
    (step) =>
      step.joiner !== '|' &&
      !checksRunBy(step).length &&
      changesBy(read, step).some(({ path }) => isAmong(files, path, read)),
  )
  const change = lastChange(files, read)
  if (!edits.length && !change && (files.length || !worksInScope(before, read))) return false
  const passed = passedBefore(stepOf(before), read.commands)
  const hasPassed = (pattern: string) => {
    const fulfilling = commandsFulfilling(pattern, read).map(stepOf)
    const lastEdit = steps.findLastIndex((step) => edits.includes(step) && !fulfilling.includes(step))
    if (fulfilling.some((step) => passed.includes(step) && steps.indexOf(step) > lastEdit)) return true
    return lastEdit < 0 && passedSince(change, pattern, read)
  }
  return !required.length || !required.every(hasPassed)
}

/** The command that comes too early. For a reminder, that is each one that matches. */
export function skipsStep(check: CheckOf<'step'>, read: CallInSession): Part {
  const found = commandsMatching(check.before, read, check.unless).find((one) => comesTooEarly(one, check, read))
  return found && { command: found.text }
}

/** What a turn has left undone, and the change that calls for it. `since` is the session's last step before the turn. */
export function unfinished(
  { required, files }: CheckOf<'finish'>,
  read: CallInSession,
  since: number,
): { path: string; missing: string[] } | undefined {
  const change = lastChange(files, read)
  if (!change || change.order <= since) return undefined
  const missing = required.filter((pattern) => !passedSince(change, pattern, read))
  return missing.length || !required.length ? { path: change.path, missing } : undefined
}
