import type { Command } from 'commander'
import { sendFeedback } from '../feedback.js'
import { type JsonFlag, jsonOption } from '../output.js'

export function register(program: Command): void {
  program
    .command('mute')
    .description('silence a lesson or a recipe, in warnings and in briefings')
    .argument('<id>', 'a recipe, a lesson, or a call that a lesson was learned from')
    .addOption(jsonOption())
    .action((target: string, options: JsonFlag) => sendFeedback({ action: 'mute', target }, options))
}
