import { reportsCi } from '../commands/checks.js'
import type { ShellCommand } from '../commands/shell/command.js'
import { resultShownIn } from '../observer/checks/signs.js'
import { hasTag, linesOf } from '../observer/errors/index.js'
import type { Observation } from '../toolcall/observation.js'

export const hadNothingToCommit = ({ output = '' }: Observation): boolean =>
  linesOf(output).some((line) => hasTag(line, 'nothing-to-commit'))

/** Such as `BashOutput` or `mcp__ide__run_tests`. Too little of their output is kept to show a result. */
const RUNNING_TOOL = /^Bash|Output$|^mcp__.*(?:test|run|exec|build|lint|check)/i

/** Whether a call that is no check itself suggests that checks have passed: in a commit's hook, the background or CI. */
export function suggestsPass(call: Observation, steps: ShellCommand[]): boolean {
  if (call.outcome !== 'SUCCESS') return false
  if (!steps.length && !RUNNING_TOOL.test(call.tool)) return false
  const result = resultShownIn(call.output ?? '')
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
