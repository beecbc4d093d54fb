import type { Command } from 'commander'
import { connect } from '../../client/connect.js'
import { loadSettings } from '../../settings/load.js'
import { pathsFor } from '../../settings/paths.js'
import { Fault } from '../../toolcall/fault.js'
import { parseMoment, parseProject } from '../options.js'
import { type JsonFlag, jsonOption, plural, remark, report } from '../output.js'

export function register(program: Command): void {
  program
    .command('forget')
    .description('erase calls from the journal, the index and the disk; no import brings them back')
    .argument('[id...]', 'observations, or lessons with all of their evidence')
    .option('--project <project>', 'all calls of a project so far, by id or folder (`.` is this one)', parseProject)
    .option('--older-than <age>', 'calls older than an age such as 90d, or than a date', parseMoment)
    .addOption(jsonOption())
    .action(async (ids: string[], options: JsonFlag & { project?: string; olderThan?: string }) => {
      const { project, olderThan: before } = options
      if (!ids.length && !project && !before)
        throw new Fault('no_target', 'Say what to forget: an id, --project or --older-than.')
      if (ids.length && (project || before))
        throw new Fault('two_targets', 'Give ids, or --project and --older-than, but not both.')
      const result = await (await connect()).post<{ forgotten: number }>(
        '/forget',
        ids.length ? { ids } : { project, before },
      )
      report(options, result, ({ forgotten }) => `Erased ${plural(forgotten, 'observation')}.`)
      if (loadSettings(pathsFor()).settings.team.member)
        remark("Run `advisor sync` to erase it from the team's store too.")
    })
}
