import type { Command } from 'commander'
import { connect } from '../../client/connect.js'
import { loadSettings } from '../../settings/load.js'
import { pathsFor } from '../../settings/paths.js'
import { Fault } from '../../toolcall/fault.js'
import { oneLine } from '../../toolcall/quote.js'
import { parseMoment, parseProjectOrFolder } from '../options.js'
import { type JsonFlag, jsonOption, plural, remark, report } from '../output.js'

const MAX_PATH_LENGTH = 1000

export function register(program: Command): void {
  program
    .command('forget')
    .description('erase calls from the journal, the index and the disk; no import brings them back')
    .argument('[id...]', 'observations, or lessons with all of their evidence')
    .option('--project <project>', 'all calls of a project so far, by id or folder (`.` is this one)')
    .option('--older-than <age>', 'calls older than an age such as 90d, or than a date', parseMoment)
    .addOption(jsonOption())
    .action(async (ids: string[], options: JsonFlag & { project?: string; olderThan?: string }) => {
      const { project, olderThan: before } = options
      if (!ids.length && !project && !before)
        throw new Fault('no_target', 'Say what to forget: an id, --project or --older-than.')
      if (ids.length && (project || before))
        throw new Fault('two_targets', 'Give ids, or --project and --older-than, but not both.')
      const result = await (await connect()).post<{ forgotten: number; kept?: string[] }>(
        '/forget',
        ids.length ? { ids } : { ...(project && parseProjectOrFolder(project)), before },
      )
      report(options, result, ({ forgotten, kept = [] }) => [
        `Erased ${plural(forgotten, 'observation')}.`,
        ...kept.map((root) => `Kept the calls of ${oneLine(root, MAX_PATH_LENGTH)}, which is a repository of its own.`),
      ])
      if (loadSettings(pathsFor()).settings.team.member)
        remark("Run `advisor sync` to erase it from the team's store too.")
    })
}
