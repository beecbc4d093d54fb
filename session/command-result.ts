import { gitOf } from '../commands/git.js'
import { valuesOf } from '../commands/options.js'
import { isGlue, writesFile } from '../commands/programs.js'
import { type ErrorTag, hasTag, linesOf } from '../observer/errors/index.js'
import type { Observation } from '../toolcall/observation.js'
import type { ShellCommand } from '../toolcall/shell/command.js'

const STATUS = /\$\?|\$\{?(?:\?|PIPESTATUS(?:\[0\])?|pipestatus\[1\])\}?/
const GIT_FAILURES = new Map<string | undefined, ErrorTag>([
  ['push', 'push-failed'],
  ['commit', 'commit-failed'],
  ['add', 'add-failed'],
])
/** An error that ended the line is among its last. */
const LAST_LINES = 15

/** What an `echo` or `printf` prints, as written. */
function echoedText({ program, args }: ShellCommand): string {
  const words = valuesOf(args).filter((word) => !/^-[neE]+$/.test(word))
  const text =
    program === 'printf' ? words[0]?.replace(/%[sd]/, () => words[1] ?? '') : program === 'echo' && words.join(' ')
  return (text || '').replaceAll('\\n', '').trim()
}

/** The exit status that the line prints for a step, as `; echo "exit=$?"` and `; rc=$?; …; echo $rc` do. */
function printedStatus(later: ShellCommand[], lines: string[]): number | undefined {
  const end = later.findIndex(({ joiner }) => joiner !== '|')
  const next = later[end]
  if (!next || next.joiner === '&&') return undefined
  const kept = Object.entries(next.program ? {} : next.env).find(([, value]) => STATUS.test(value))
  // Behind a pipe, `$?` is the last program's.
  if (end > 0 && !/pipestatus/i.test(kept?.[1] ?? echoedText(next))) return undefined
  const slot = kept ? new RegExp(String.raw`\$\{?${kept[0]}\b\}?`) : STATUS
  const echo = (kept ? later : [next]).find((command) => slot.test(echoedText(command)))
  if (!echo) return undefined
  const [before = '', after = ''] = echoedText(echo).split(slot)
  const statuses = lines
    .filter((line) => line.startsWith(before) && line.endsWith(after))
    .map((line) => line.slice(before.length, line.length - after.length))
    .filter((status) => /^\d{1,3}$/.test(status))
  const alike = later.slice(later.indexOf(echo)).filter((command) => echoedText(command) === echoedText(echo))
  const status = statuses.at(-alike.length)
  return status === undefined ? undefined : Number(status)
}

/** Whether the output ends with this command's own error, such as "cp: cannot stat 'a'". */
function gaveUp(command: ShellCommand, lines: string[]): boolean {
  const tag = GIT_FAILURES.get(gitOf(command)?.verb)
  if (tag) return lines.slice(-LAST_LINES).some((line) => hasTag(line, tag))
  return lines.at(-1)?.startsWith(`${command.program}: `) ?? false
}

/** The commands of a line that are steps of their own: `npx jest` is one, and `$(cat m)` none. */
export const stepsIn = (commands: ShellCommand[]): ShellCommand[] =>
  commands.filter((command) => !command.launcher && !command.substitutedInto)

/** The steps that have passed whenever `step` runs: `a` and `b` in `x; a && b && step`. */
export function passedBefore(step: ShellCommand, commands: ShellCommand[]): ShellCommand[] {
  const steps = stepsIn(commands.slice(0, commands.indexOf(step) + 1))
  const start = steps.findLastIndex(({ joiner }) => joiner !== '&&')
  // In `a || b && step`, `b` need not have run.
  return steps.slice(Math.max(0, start) + Number(steps[start]?.joiner === '||'), -1)
}

/** Whether one step of a finished line passed, which the line's own outcome need not say. Nothing if that stays hidden. */
export function stepPassed(step: ShellCommand, steps: ShellCommand[], call: Observation): boolean | undefined {
  const later = steps.slice(steps.indexOf(step) + 1)
  const lines = linesOf(call.output ?? '')
  const status = printedStatus(later, lines)
  if (status !== undefined) return status === 0
  if (gaveUp(step, lines)) return false
  const [next] = later
  if (next?.joiner === '||' && echoedText(next)) return call.outcome === 'SUCCESS' && !lines.includes(echoedText(next))
  if (call.outcome === 'FAILURE')
    return later.some((one) => passedBefore(one, steps).includes(step) && gaveUp(one, lines))
  const statusIsLost = next && next.joiner !== '&&' && later.every((one) => isGlue(one) && one.program !== 'exit')
  return statusIsLost && (writesFile(step) || next.joiner === '||') ? undefined : true
}
