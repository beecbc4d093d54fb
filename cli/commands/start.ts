import type { Command } from 'commander'
import { connect } from '../../client/connect.js'
import { portFrom } from '../../settings/port.js'
import type { Status } from '../../toolcall/status.js'
import { type JsonFlag, jsonOption, report } from '../output.js'

export function register(program: Command): void {
  program
    .command('start')
    .description('start the daemon in the background, with its loopback port')
    .option('--port <port>', 'default: ADVISOR_PORT, else 5001; 0 takes a free one')
    .addOption(jsonOption())
    .action(async (options: JsonFlag & { port?: string }) => {
      const wanted = { port: portFrom(options.port), token: process.env.ADVISOR_TOKEN || undefined }
      const client = await connect()
      await client.post('/listen', wanted)
      report(
        options,
        await client.get<Status>('/status'),
        ({ pid, port }) => `Running on http://127.0.0.1:${port} (pid ${pid}).`,
      )
    })
}
