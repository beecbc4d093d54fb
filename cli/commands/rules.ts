import type { Command } from 'commander'
import { connect } from '../../client/connect.js'
import type { Consolidation } from '../../rules/schemas.js'
import { here } from '../here.js'
import { parseCount, parseProject } from '../options.js'
import { type JsonFlag, jsonOption, report } from '../output.js'
import { accept } from '../rules/accept.js'
import { asAdd } from '../rules/add.js'
import { importRules } from '../rules/import.js'
import { ALL_HELP, describeRules, listRules } from '../rules/list.js'
import { retire } from '../rules/retire.js'
import { share } from '../rules/share.js'
import { describeConsolidation } from '../rules/suggestions.js'

export function register(program: Command): void {
  const rules = program
    .command('rules')
    .description('add, import, list, suggest, accept, retire and share standing rules')
  asAdd(rules.command('add').description('add a rule, and show what it stops and would have stopped'))
  rules
    .command('list')
    .description('list the rules in force here')
    .option('--all', ALL_HELP)
    .addOption(jsonOption())
    .action(async (options: JsonFlag & { all?: boolean }) => {
      report(options, { rules: await listRules(options.all) }, (found) => describeRules(found.rules))
    })
  rules
    .command('suggest', { isDefault: true })
    .description('show the rules that wait for your word, tried on your history; changes nothing')
    .option('--project <project>', 'only what holds in this project, by id or folder', parseProject)
    .option('--limit <count>', 'at most this many suggestions (default: 20)', parseCount)
    .addOption(jsonOption())
    .action(async (options: JsonFlag & { project?: string; limit?: number }) => {
      const query = { project: options.project, limit: options.limit, root: here().root }
      report(options, await (await connect()).get<Consolidation>('/rules', query), describeConsolidation)
    })
  rules
    .command('accept')
    .description('put suggestions in force, or write them into a file')
    .argument('[id...]', 'without any, you are asked about each')
    .option('--all', 'all that wait in this project')
    .option('--to <file>', 'a marked block of this file, such as CLAUDE.md or AGENTS.md, instead of the gate')
    .addOption(jsonOption())
    .action(accept)
  rules
    .command('retire')
    .description('end a rule, or decline a suggestion')
    .argument('<id>')
    .addOption(jsonOption())
    .action(retire)
  rules
    .command('share')
    .description("write rules into the project's own file, for the team to trust")
    .argument('[id...]', "default: all of this project's")
    .addOption(jsonOption())
    .action(share)
  rules
    .command('import')
    .description('for your agent: turn CLAUDE.md, AGENTS.md and nested ones into checks for you to review')
    .argument('[file]', 'only this file')
    .option('--batch', 'take the rules back from standard input, as proposals')
    .addOption(jsonOption())
    .action(importRules)
}
