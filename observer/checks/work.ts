import { hash } from 'node:crypto'
import { checksRunBy, mayFix } from '../../commands/checks.js'
import { onlyChecks, onlyReads } from '../../commands/harmless.js'
import { toolOnlyLooks } from '../../commands/opaque.js'
import { valuesOf } from '../../commands/options.js'
import { hasTrait } from '../../commands/programs.js'
import { commandOf } from '../../toolcall/parameters.js'
import { type PlannedCall, plannedSteps } from '../steps/index.js'

/**
 * What a call does besides looking. `checks` is the same for two lines that run the same checks in the same way,
 * whatever becomes of their output: `npm test | tail` and `npm test 2>&1 | grep FAIL`.
 * `setting` is the same where their folders and variables are.
 */
export type Work = 'none' | 'changes' | { checks: string; setting: string }

const keyOf = (value: unknown): string => hash('sha1', JSON.stringify(value)).slice(0, 16)

export function workOf(call: PlannedCall): Work {
  if (commandOf(call) === undefined) return toolOnlyLooks(call.tool) ? 'none' : 'changes'
  const steps = plannedSteps(call).filter(({ command }) => command.joiner !== '|' || checksRunBy(command).length)
  const working = steps.filter(({ command }) => !onlyReads(command))
  if (!working.length) return 'none'
  const checks = working.filter(({ command }) => !hasTrait(command.program, 'setsUpShell'))
  if (!checks.length || !checks.every(({ command }) => onlyChecks(command) && !checksRunBy(command).some(mayFix)))
    return 'changes'
  const ways = working.map(({ command, folder, variables }) => [
    command.path,
    valuesOf(command.argv),
    folder,
    variables,
  ])
  const settings = checks.map(({ folder, variables, activations }) =>
    [folder, variables, activations.length].map(keyOf).join(),
  )
  return { checks: keyOf(ways), setting: keyOf([...new Set(settings)]) }
}
