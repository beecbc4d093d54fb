import type { Command } from 'commander'
import { placesOf } from '../../commands/places.js'
import { isRepository } from '../../commands/repository/files.js'
import { inspectCommit } from '../../gates/commit/inspect.js'
import { verdictsOf } from '../../gates/verdicts.js'
import { viewsOf } from '../../gates/views.js'
import { Fault } from '../../toolcall/fault.js'
import { here } from '../here.js'
import { type JsonFlag, jsonOption, remark, report } from '../output.js'
import { installGitHook } from '../setup/git-hook.js'

/** Git waits for its hook without a limit. */
const TIME_LIMIT_MS = 3_600_000

export function register(program: Command): void {
  program
    .command('pre-commit')
    .description('scan and lint what is staged, as a git hook; exits 1 to abort the commit')
    .option('--install', "make it this repository's pre-commit hook")
    .addOption(jsonOption())
    .action(async (options: JsonFlag & { install?: boolean }) => {
      const { root, cwd, loaded, paths } = here()
      const settings = loaded.settings.gates
      const places = placesOf({ cwd, root }, process.env)
      const runner = { env: process.env, place: 'client', deadline: Date.now() + TIME_LIMIT_MS } as const
      const inspector = { ...runner, ...viewsOf({ ...runner, paths }), settings, places }
      if (!isRepository(inspector.git(root))) {
        throw new Fault(
          'no_repository',
          'This folder is not in a git repository that git will open. Run it inside one.',
        )
      }
      if (options.install)
        return report(options, { hook: installGitHook(paths, root) }, ({ hook }) => `Installed ${hook}`)

      const findings = await inspectCommit(root, { fromTree: new Set(), dropped: () => false }, inspector)
      const verdicts = verdictsOf('pre-commit', findings, settings, places)
      const passed = verdicts.every(({ action }) => action === 'note')
      if (!options.json) for (const { reason } of verdicts) remark(reason)
      report(options, { passed, verdicts }, () => '')
      process.exitCode = passed ? 0 : 1
    })
}
