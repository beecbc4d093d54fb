import { existsSync } from 'node:fs'
import type { Command } from 'commander'
import { AGENTS } from '../../agents/registry.js'
import { hookStatus } from '../../agents/settings/status.js'
import { stopDaemon } from '../../client/stop.js'
import { isAdvisorCommand } from '../../hook/command.js'
import { type Paths, pathsFor } from '../../settings/paths.js'
import { jsonOption, report } from '../output.js'
import { diffOf } from '../setup/describe.js'
import { gitHookRemoval, gitHooks } from '../setup/git-hook.js'
import { here, holdingHooks, removalFrom, removeHooks } from '../setup/hook-files.js'
import { agentOption, agentsFor, dryRunOption, type SetupOptions, scopeOption } from '../setup/options.js'

async function uninstall(paths: Paths, options: SetupOptions): Promise<void> {
  const targets = holdingHooks(paths, agentsFor(options)).filter(
    ({ scope }) => !options.scope || scope === options.scope,
  )
  const inGit = options.agent || options.scope ? [] : gitHooks(paths, here().root)
  const changes = [...targets.map((target) => removalFrom(paths, target)), ...inGit.map(gitHookRemoval)].filter(
    ({ before, after }) => before !== after,
  )
  const files = changes.map(({ file }) => file)
  if (options.dryRun)
    return report(options, { dryRun: true, files }, () => changes.map(diffOf).join('\n') || 'Found no hooks to remove.')

  for (const change of changes) removeHooks(paths, change)
  const plugin = AGENTS.find((agent) => hookStatus(agent, here(), isAdvisorCommand).plugin)?.setup.plugin
  const isUnused = !plugin && holdingHooks(paths, AGENTS).length === 0
  const stopped = isUnused && (await stopDaemon(paths)) !== undefined
  report(options, { files, plugin: plugin !== undefined, stopped, home: paths.home }, () => [
    ...(files.length > 0 ? files.map((file) => `Removed the hooks from ${file}.`) : ['Found no hooks to remove.']),
    ...inGit.flatMap(({ file, state }) => (state === 'by-hand' ? `${file} still runs \`advisor pre-commit\`.` : [])),
    ...(plugin ? [`The plugin is still enabled. To remove it, run \`${plugin.uninstall}\`.`] : []),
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
