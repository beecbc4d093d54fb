import type { Command } from 'commander'
import { stopDaemon } from '../../client/stop.js'
import { pathsFor } from '../../settings/paths.js'
import { type JsonFlag, jsonOption, report } from '../output.js'

export function register(program: Command): void {
  program
    .command('stop')
    .description('stop the daemon; the next hook starts it again')
    .addOption(jsonOption())
    .action(async (options: JsonFlag) => {
      const pid = await stopDaemon(pathsFor())
      report(options, { stopped: pid !== undefined, pid: pid ?? null }, () =>
        pid ? `Stopped (pid ${pid}).` : 'No daemon was running.',
      )
    })
}
