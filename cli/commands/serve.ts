import type { Command } from 'commander'
import { stopDaemon } from '../../client/stop.js'
import { pathsFor } from '../../settings/paths.js'
import { portFrom } from '../../settings/port.js'
import { Fault } from '../../toolcall/fault.js'
import { type JsonFlag, jsonOption, report } from '../output.js'

export function register(program: Command): void {
  program
    .command('serve')
    .description('run the daemon in the foreground, in place of any that is running')
    .option('--port <port>', 'default: ADVISOR_PORT, else 5001; 0 takes a free one')
    .addOption(jsonOption())
    .action(async (options: JsonFlag & { port?: string }) => {
      const wanted = portFrom(options.port)
      const paths = pathsFor()
      const { runDaemon } = await import('../../daemon/process/process.js')
      const daemon = (await runDaemon(paths)) ?? (await stopDaemon(paths).then(() => runDaemon(paths)))
      if (!daemon) throw new Fault('running', 'Another daemon took over meanwhile. Try again.')
      const port = await daemon.listen({ port: wanted })
      report(options, { pid: process.pid, port }, () => `Listening on http://127.0.0.1:${port} (pid ${process.pid}).`)
    })
}
