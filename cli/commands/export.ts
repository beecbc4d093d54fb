import { once } from 'node:events'
import type { Command } from 'commander'
import { connectCaughtUp } from '../../client/connect.js'
import { Fault } from '../../toolcall/fault.js'
import { jsonOption } from '../output.js'

export function register(program: Command): void {
  program
    .command('export')
    .description('print every observation as JSON Lines, which `import` reads back')
    .option('--all', 'a backup: add decisions, feedback, rules and what was forgotten')
    .addOption(jsonOption().hideHelp())
    .action(async ({ all }: { all?: boolean }) => {
      const client = await connectCaughtUp()
      for await (const line of client.lines('GET', '/export', { all })) {
        if (line.startsWith('{"error":')) throw new Fault('incomplete', JSON.parse(line).error.message)
        if (!process.stdout.write(`${line}\n`)) await once(process.stdout, 'drain')
      }
    })
}
