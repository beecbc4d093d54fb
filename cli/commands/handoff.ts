import type { Command } from 'commander'
import { connectCaughtUp } from '../../client/connect.js'
import type { Handoff } from '../../toolcall/lesson.js'
import { parseProject } from '../options.js'
import { type JsonFlag, jsonOption, remark, report } from '../output.js'

export function register(program: Command): void {
  program
    .command('handoff')
    .description('print what failed in a session and what came of it, as Markdown')
    .option('--session <id>', "default: the project's latest")
    .option('--project <project>', 'default: the one that this folder lies in, or else any', parseProject)
    .addOption(jsonOption())
    .action(async ({ json, session, project }: JsonFlag & { session?: string; project?: string }) => {
      const client = await connectCaughtUp()
      const ask = (within?: string) => client.get<Handoff>('/handoff', { session_id: session, project: within })
      const here = await ask(project ?? parseProject('.'))
      const found = here.session_id || here.text || project ? here : await ask()
      if (!found.text && !json) remark(found.session_id ? 'Nothing failed in that session.' : 'No session is recorded.')
      report({ json }, found, ({ text }) => text)
    })
}
