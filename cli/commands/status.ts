import type { Command } from 'commander'
import { pathsFor } from '../../settings/paths.js'
import type { Status } from '../../toolcall/status.js'
import { plural } from '../../toolcall/text.js'
import { type JsonFlag, jsonOption, report } from '../output.js'
import { readStatus } from '../status.js'

function describe({ running, pid, port, version, home, observations, pending, model, problems }: Status): string[] {
  const listening = port === null ? 'its private socket' : `http://127.0.0.1:${port}`
  return [
    `Daemon   ${running ? `${version}, pid ${pid}, on ${listening}` : 'not running; the next hook starts it'}`,
    `Store    ${plural(observations, 'observation')} in ${home}`,
    `Index    ${pending ? `${plural(pending, 'observation')} to go` : 'up to date'}`,
    ...(model ? [`Model    ${model}`] : []),
    ...problems.map((problem) => `Problem  ${problem}`),
  ]
}

export function register(program: Command): void {
  program
    .command('status')
    .description('show the daemon, the store and the index')
    .addOption(jsonOption())
    .action(async (options: JsonFlag) => report(options, await readStatus(pathsFor()), describe))
}
