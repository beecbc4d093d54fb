import type { Command } from 'commander'
import { type JsonFlag, jsonOption, report } from '../output.js'
import { ALL_HELP, describeRules, listRules } from '../rules/list.js'
import { retire } from '../rules/retire.js'

export function register(program: Command): void {
  const instructions = program
    .command('instructions')
    .description('the same as `rules list` and `rules retire`')
    .option('--all', ALL_HELP)
    .addOption(jsonOption())
  instructions.command('list', { isDefault: true, hidden: true }).action(async () => {
    const options = instructions.opts<JsonFlag & { all?: boolean }>()
    report(options, { instructions: await listRules(options.all) }, (found) => describeRules(found.instructions))
  })
  instructions
    .command('retire')
    .description('end an instruction')
    .argument('<id>')
    .action((id: string) => retire(id, instructions.opts()))
}
