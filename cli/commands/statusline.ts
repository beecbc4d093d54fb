import { text as textOf } from 'node:stream/consumers'
import type { Command } from 'commander'
import { parseFields } from '../../agents/fields.js'
import { originOf } from '../../agents/payload.js'
import { clientOf } from '../../client/connect.js'
import { answers } from '../../client/transport.js'
import { pathsFor } from '../../settings/paths.js'
import type { Prevented } from '../../stats/schema.js'

const WAIT_MS = 300

export function register(program: Command): void {
  program
    .command('statusline')
    .description("print what was prevented in the session on stdin, for an agent's status line")
    .action(async () => {
      const { session_id } = originOf('', parseFields(process.stdin.isTTY ? '' : await textOf(process.stdin)) ?? {})
      // A status line is no reason to start the daemon.
      if (!(await answers(pathsFor(), WAIT_MS))) return
      const { line } = await clientOf(pathsFor()).get<Prevented>('/stats/prevented', { session_id })
      if (line) console.log(line)
    })
}
