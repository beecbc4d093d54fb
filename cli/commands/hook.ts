import type { Command } from 'commander'

/** Only for the help: `entry.ts` hands `advisor hook` to the hook client before any of this loads. */
export function register(program: Command): void {
  program.command('hook').description("answer an agent's hook event on stdin; always exits 0")
}
