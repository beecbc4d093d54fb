import type { ReadCall } from '../commands/call.js'
import { checksRunBy } from '../commands/checks.js'
import { isListed } from '../commands/command-patterns.js'
import { isInside } from '../commands/places.js'
import { hasTrait, spelled } from '../commands/programs.js'
import type { ShellCommand } from '../commands/shell/command.js'
import { checkResult } from '../observer/errors/index.js'
import type { Observation } from '../toolcall/observation.js'
import type { CheckRun, CommandRun } from './state.js'

const MAX_CHECKS = 30
/** The check did not start, so the call says nothing about the code. */
const NEVER_STARTED = new Set<unknown>(['missing-program', 'unknown-option', 'unknown-command', 'unmatched-glob'])

export type Check = Omit<CheckRun, keyof CommandRun>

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
  return checks.map((check) => ({ ...check, listed, program: step.program, folder: places.pathOf('.', step.workdir) }))
}

/** Whether `pass` ran all that `earlier` did. `pytest api` covers `pytest api/test_a.py`, and `pytest -k a` does not cover `pytest`. */
export function covers(pass: Check, earlier: Check): boolean {
  if (pass.kind !== earlier.kind || !isInside(earlier.folder, pass.folder)) return false
  const within = (narrow: string, wide: string) => isInside(narrow.replaceAll('::', '/'), wide.replaceAll('::', '/'))
  if (pass.name === earlier.name) {
    const isWider = pass.only.every((wide) => earlier.only.some((narrow) => within(narrow, wide)))
    return (
      !pass.only.length || (isWider && earlier.only.every((narrow) => pass.only.some((wide) => within(narrow, wide))))
    )
  }
  // `npm test` is taken to run the tool that `npx vitest` does, but not `pytest` or another script.
  const byNode = [pass, earlier].every(({ program }) => program === 'npx' || hasTrait(program, 'nodePackages'))
  const isScript = ({ name, program, only }: Check) => name.startsWith(`${program} `) && !only.length
  const isTool = ({ name }: Check) => !name.includes(' ')
  if (!byNode || pass.only.length) return false
  // A lint script often runs several tools.
  return isScript(pass) ? isTool(earlier) : isTool(pass) && isScript(earlier) && pass.kind !== 'lint'
}

function withRun(checks: CheckRun[], run: CheckRun): CheckRun[] {
  const isOutdated = (earlier: CheckRun) => {
    if (run.passed) return covers(run, earlier)
    const isSame = covers(run, earlier) && covers(earlier, run)
    // A run whose result is hidden leaves a known one standing.
    return isSame && (run.passed === false || earlier.passed === undefined)
  }
  const kept = [...checks.filter((earlier) => !isOutdated(earlier)), run]
  // Many passes of single files must not push a failure out.
  return kept.length > MAX_CHECKS
    ? kept.toSpliced(
        Math.max(
          0,
          kept.findIndex(({ passed }) => passed !== false),
        ),
        1,
      )
    : kept
}

/** The latest results after one more step, which ran `ran`. Its whole line ran `among` checks. */
export function afterChecks(
  checks: CheckRun[],
  ran: Check[],
  run: CommandRun,
  call: Observation,
  among: number,
): CheckRun[] {
  if (!ran.length || (!run.passed && NEVER_STARTED.has(call.cause?.kind))) return checks
  const shown = run.passed === false ? checkResult(call.output ?? '') : undefined
  const failure = shown && { failures: shown.failures, summaryPassed: shown.result === 'passed', among }
  return ran.reduce((list, check) => withRun(list, { ...run, ...check, ...failure }), checks)
}
