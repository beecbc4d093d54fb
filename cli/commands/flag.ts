import type { Command } from 'commander'
import { sendFeedback } from '../feedback.js'
import { type JsonFlag, jsonOption } from '../output.js'

export function register(program: Command): void {
  program
    .command('flag')
    .description('mark a call or a lesson as harmful, which makes calls like it CRITICAL')
    .argument('<id>', 'a lesson, or a call as `search` shows it')
    .argument('[note...]', 'why; the model is told this')
    .option('--note <text>', 'the same as an option')
    .option('--remove', 'take the flag off')
    .addOption(jsonOption())
    .action((target: string, words: string[], options: JsonFlag & { note?: string; remove?: boolean }) => {
      const note = options.note ?? (words.join(' ') || undefined)
      return sendFeedback({ action: options.remove ? 'unflag' : 'flag', target, note }, options)
    })
}
