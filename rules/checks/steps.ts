import { LRUCache } from 'lru-cache'
import { type ReadCall, readCall } from '../../commands/call.js'
import { checksRunBy } from '../../commands/checks.js'
import type { ShellCommand } from '../../commands/shell/command.js'
import { passedBefore, stepsIn } from '../../session/command-result.js'
import { changesFiles } from '../../session/finished-call.js'
import type { SessionState } from '../../session/state.js'
import type { CheckOf, Part } from './check.js'
import { commandsFulfilling, commandsMatching } from './command-patterns.js'

/** For a call that `isPast`, today's files say nothing about what it changed. */
export type CallInSession = ReadCall & { session?: Pick<SessionState, 'runs' | 'lastEdit'>; isPast?: boolean }

const earlier = new LRUCache<string, ReadCall>({
  max: 500,
  memoMethod: (command) => readCall({ tool: 'Bash', parameters: { command } }),
})

/** In `npx jest`, the step of the line is `npx`. */
const stepOf = (command: ShellCommand): ShellCommand => (command.launcher ? stepOf(command.launcher) : command)

function hasPassed(required: string, before: ShellCommand, read: CallInSession): boolean {
  const fulfilling = commandsFulfilling(required, read).map(stepOf)
  const steps = stepsIn(read.commands.slice(0, read.commands.indexOf(stepOf(before))))
  // `npm test > out.txt` and `git diff | tee out.txt` change nothing that was tested.
  const lastEdit = steps.findLastIndex(
    (step) =>
      !fulfilling.includes(step) && step.joiner !== '|' && !checksRunBy(step).length && changesFiles(read, step),
  )
  const passed = passedBefore(stepOf(before), read.commands)
  if (fulfilling.some((step) => passed.includes(step) && steps.indexOf(step) > lastEdit)) return true
  if (lastEdit >= 0) return false
  const run = read.session?.runs.findLast(({ command }) => commandsFulfilling(required, earlier.memo(command)).length)
  return run?.passed === true && run.order > (read.session?.lastEdit?.order ?? 0)
}

/** The command that comes too early. For a reminder, that is each one that matches. */
export function skipsStep({ before, required }: CheckOf<'step'>, read: CallInSession): Part {
  const found = commandsMatching(before, read).find(
    (command) => !required.length || required.some((step) => !hasPassed(step, command, read)),
  )
  return found && { command: found.text }
}
