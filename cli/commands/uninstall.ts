import { existsSync } from 'node:fs'
import type { Command } from 'commander'
import { SETUPS } from '../../agents/setups.js'
import { hookStatus } from '../../agents/status.js'
import { stopDaemon } from '../../client/stop.js'
import { isAdvisorCommand } from '../../hook/launcher.js'
import { type Paths, pathsFor } from '../../settings/paths.js'
import { jsonOption, report } from '../output.js'
import { diffOf } from '../setup/describe.js'
import { here, holdingHooks, removalFrom, removeHooks } from '../setup/hook-files.js'
import { agentOption, dryRunOption, type SetupOptions, scopeOption, setupsFor } from '../setup/options.js'

async function uninstall(paths: Paths, options: SetupOptions): Promise<void> {
  const targets = holdingHooks(paths, setupsFor(options)).filter(
    ({ scope }) => !options.scope || scope === options.scope,
  )
  const changes = targets.map((target) => removalFrom(paths, target)).filter(({ before, after }) => before !== after)
  const files = changes.map(({ file }) => file)
  if (options.dryRun)
    return report(options, { dryRun: true, files }, () => changes.map(diffOf).join('\n') || 'Found no hooks to remove.')

  for (const change of changes) removeHooks(paths, change)
  const plugin = SETUPS.some((setup) => hookStatus(setup, here(), isAdvisorCommand).plugin)
  const isUnused = !plugin && holdingHooks(paths, SETUPS).length === 0
  const stopped = isUnused && (await stopDaemon(paths)) !== undefined
  report(options, { files, plugin, stopped, home: paths.home }, () => [
    ...(files.length > 0 ? files.map((file) => `Removed the hooks from ${file}.`) : ['Found no hooks to remove.']),
    ...(plugin ? ['The plugin is still enabled. To remove it, run `claude plugin uninstall advisor@advisor`.'] : []),
    ...(stopped ? ['Stopped the daemon.'] : []),
    ...(isUnused && existsSync(paths.journal)
      ? [`The history is kept in ${paths.home}. Delete that folder to erase it.`]
      : []),
  ])
}

export function register(program: Command): void {
  program
    .command('uninstall')
    .description("remove advisor's hooks from the agents' settings, and keep the history")
    .addOption(agentOption())
    .addOption(scopeOption())
    .addOption(dryRunOption())
    .option('-y, --yes', 'accepted for scripts; uninstall does not ask')
    .addOption(jsonOption())
    .action((options: SetupOptions) => uninstall(pathsFor(), options))
}
