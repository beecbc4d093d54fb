import type { Command } from 'commander'
import { connectCaughtUp } from '../../client/connect.js'
import type { Briefing } from '../../toolcall/assessment.js'
import { here } from '../here.js'
import { parseProject } from '../options.js'
import { type JsonFlag, jsonOption, remark, report } from '../output.js'
import { projectNames } from '../projects.js'

export function register(program: Command): void {
  program
    .command('brief')
    .description('print what a new session in this folder would be told')
    .option('--project <project>', 'a session at the top of another project, by name, id or folder', parseProject)
    .addOption(jsonOption())
    .action(async ({ json, project }: JsonFlag & { project?: string }) => {
      const { cwd, loaded } = here()
      const client = await connectCaughtUp()
      const place = project ? { project: (await projectNames(client)).idOf(project) } : { cwd }
      const briefing = await client.get<Briefing>('/briefing', place)
      if (!loaded.settings.advice.briefing) remark('Sessions are not told this: the setting `advice.briefing` is off.')
      else if (!briefing.text && !json)
        remark('A new session would be told nothing. `advisor recipes` shows what is left out, and why.')
      report({ json }, briefing, ({ text }) => text)
    })
}
