import { type Check, checksRunBy } from './checks.js'
import { isInside, type Places } from './places.js'
import { hasTrait } from './programs.js'
import type { ShellCommand } from './shell/command.js'

/** A run of a check, with the folder that it covered. */
export interface CheckScope extends Check {
  folder: string
  /** The program that started it, such as `npx`. */
  program: string
}

export const scoped = (check: Check, step: ShellCommand, places: Places): CheckScope => ({
  ...check,
  program: step.program,
  folder: places.pathOf('.', step.workdir),
})

/** The scope of a stored check. One that was known only by its output, as `./go.sh` is, counts as the whole suite. */
export function scopeOf(read: { name: string; kind: string }, step: ShellCommand, places: Places): CheckScope {
  const kind = read.kind === 'test' ? 'tests' : (read.kind as Check['kind'])
  const named = checksRunBy(step).find(({ name }) => name === read.name)
  return scoped(named ?? { kind, name: read.name, only: [] }, step, places)
}

/** Whether `pass` ran all that `earlier` did. `pytest api` covers `pytest api/test_a.py`, and `pytest -k a` does not cover `pytest`. */
export function covers(pass: CheckScope, earlier: CheckScope): boolean {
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
  const isScript = ({ name, program, only }: CheckScope) => name.startsWith(`${program} `) && !only.length
  const isTool = ({ name }: CheckScope) => !name.includes(' ')
  if (!byNode || pass.only.length) return false
  // A lint script often runs several tools.
  return isScript(pass) ? isTool(earlier) : isTool(pass) && isScript(earlier) && pass.kind !== 'lint'
}
