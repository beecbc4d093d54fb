import type { Command } from 'commander'
import { sendFeedback } from '../feedback.js'
import { type JsonFlag, jsonOption } from '../output.js'

export function register(program: Command): void {
  program
    .command('unmute')
    .description('let a muted lesson speak again')
    .argument('<id>', 'a lesson, or a call that it was learned from')
    .addOption(jsonOption())
    .action((target: string, options: JsonFlag) => sendFeedback({ action: 'unmute', target }, options))
}
