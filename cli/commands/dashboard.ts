import type { Command } from 'commander'
import { connect } from '../../client/connect.js'
import { CODE_MINUTES } from '../../daemon/routes/sign-in.js'
import { openBrowser } from '../../platform/processes.js'
import { portFrom } from '../../settings/port.js'
import type { Status } from '../../toolcall/status.js'
import { parseProject } from '../options.js'
import { type JsonFlag, jsonOption, report } from '../output.js'
import { projectNames } from '../projects.js'

export function register(program: Command): void {
  program
    .command('dashboard')
    .description('see what advisor has learned, and whether it helps, in a browser')
    .option('--project <project>', 'start at this project, by name, id or folder (`.` is this one)', parseProject)
    .option('--port <port>', 'default: ADVISOR_PORT, else 5001; 0 takes a free one')
    .option('--no-open', 'only print the address')
    .addOption(jsonOption())
    .action(async (options: JsonFlag & { project?: string; port?: string; open: boolean }) => {
      const client = await connect()
      const project = options.project && (await projectNames(client)).idOf(options.project)
      // A port that is open already stays as it is, since others may be using it.
      const running = options.port ? null : (await client.get<Status>('/status')).port
      const wanted = { port: running ?? portFrom(options.port), token: process.env.ADVISOR_TOKEN || undefined }
      const { port } = await client.post<{ port: number }>('/listen', wanted)
      const { code } = await client.post<{ code: string }>('/dashboard/code')
      const url = `http://127.0.0.1:${port}/#${new URLSearchParams({ code, ...(project && { project }) })}`
      report(options, { url, port }, () => [url, `This link signs in one browser, within ${CODE_MINUTES} minutes.`])
      if (options.open && !options.json) openBrowser(url)
    })
}
