import { reportsCi, runsTests } from '../commands/checks.js'
import { gitOf } from '../commands/git.js'
import { valuesOf } from '../commands/options.js'
import { isGlue, writesFile } from '../commands/programs.js'
import type { ShellCommand } from '../commands/shell/command.js'
import { checkResult, type ErrorTag, hasTag, linesOf } from '../observer/errors/index.js'
import type { Observation } from '../toolcall/observation.js'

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

/** `npm test | head` and `npm test | grep cart` can drop the summary along with the exit status. */
function isCutShort(step: ShellCommand, later: ShellCommand[], { output = '' }: Observation): boolean {
  const [filter] = later
  if (filter?.joiner !== '|' || !runsTests(step) || /^(tail|tee|cat)$/.test(filter.program)) return false
  return output.trim() !== '' && checkResult(output).result === 'unknown'
}

export const hadNothingToCommit = ({ output = '' }: Observation): boolean =>
  linesOf(output).some((line) => hasTag(line, 'nothing-to-commit'))

/** Such as `BashOutput` or `mcp__ide__run_tests`. Too little of their output is kept to show a result. */
const RUNNING_TOOL = /^Bash|Output$|^mcp__.*(?:test|run|exec|build|lint|check)/i

/** Whether a call that is no check itself suggests that checks have passed: in a commit's hook, the background or CI. */
export function suggestsPass(call: Observation, steps: ShellCommand[]): boolean {
  if (call.outcome !== 'SUCCESS') return false
  if (!steps.length && !RUNNING_TOOL.test(call.tool)) return false
  const { result } = checkResult(call.output ?? '')
  return result === 'passed' || (result === 'unknown' && (!steps.length || steps.some(reportsCi)))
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
  if (call.outcome === 'UNKNOWN') return undefined
  const later = steps.slice(steps.indexOf(step) + 1)
  const lines = linesOf(call.output ?? '')
  const status = printedStatus(later, lines)
  if (status !== undefined) return status === 0
  if (gaveUp(step, lines)) return false
  const [next] = later
  if (next?.joiner === '||' && echoedText(next)) return call.outcome === 'SUCCESS' && !lines.includes(echoedText(next))
  if (call.outcome === 'FAILURE')
    return later.some((one) => passedBefore(one, steps).includes(step) && gaveUp(one, lines))
  if (isCutShort(step, later, call)) return undefined
  const statusIsLost = next && next.joiner !== '&&' && later.every((one) => isGlue(one) && one.program !== 'exit')
  return statusIsLost && (writesFile(step) || next.joiner === '||') ? undefined : true
}
