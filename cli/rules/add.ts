import { type Command, Option } from 'commander'
import { shellOwner } from '../../agents/index.js'
import { connect } from '../../client/connect.js'
import { CHECK_OPTIONS } from '../../rules/requests/check-options.js'
import { optionName, statedBy } from '../../rules/requests/options.js'
import type { Explained } from '../../rules/schemas.js'
import { isWaiting } from '../../toolcall/instruction.js'
import { describeInstruction } from '../instructions.js'
import { parseProject } from '../options.js'
import { type JsonFlag, jsonOption, report } from '../output.js'

interface Options extends JsonFlag {
  persistence?: string
  project?: string
  global?: boolean
  check: boolean
  propose?: boolean
  dryRun?: boolean
}

const HELP = `
A check is read from the text where that is plain, as in 'Never use npm, use pnpm'. Without one,
sessions are reminded of the rule. Give only checks that mean the rule. Each can be given more than once.

A command pattern matches one command of a line, behind any launcher, with * for any text. Further
arguments may follow, unless it ends in $. A glob is as in .gitignore. A regex has no look-aheads or
back-references, and starts with (?i) to ignore case.

Examples:
  advisor rules add 'Add packages with pnpm' --forbid-command 'npm install *' --forbid-command 'yarn add *'
  advisor rules add 'No any in the API' --forbid-text ':\\s*any\\b' --in 'src/api/**/*.ts'
  advisor rules add 'Verify before a pull request' --before 'gh pr create *' --require 'bun verify'
  advisor rules add 'Never commit or push to main'
  advisor rules add 'Keep answers short' --global`

function ending(rule: Explained, { dryRun }: Options): string[] {
  if (dryRun) return ['Nothing was added.']
  return isWaiting(rule) ? [`It is not in force until the user confirms it: advisor rules accept ${rule.id}`] : []
}

export function asAdd(command: Command): Command {
  const options = Object.entries(CHECK_OPTIONS).map(([key, [value, help]]) =>
    new Option(`--${optionName(key)} <${value}>`, help).argParser((one, earlier: string[] = []) => [...earlier, one]),
  )
  for (const option of options) command.addOption(option)
  const patterns = (name: string) =>
    command.getOptionValue(options.find((option) => option.name() === name)?.attributeName() ?? name)
  return command
    .argument('<text...>', 'the rule, as one sentence')
    .option('--no-check', 'read no check from the text: only remind')
    .option('--persistence <level>', 'HIGH denies, MEDIUM asks, LOW notes and lapses (default: by its wording)')
    .option('--project <project>', 'default: the one that this folder lies in', parseProject)
    .addOption(new Option('--global', 'hold in every project').conflicts('project'))
    .option('--propose', 'leave it for the user to accept')
    .option('--dry-run', 'show what it would stop, and add nothing')
    .addOption(jsonOption())
    .addHelpText('after', HELP)
    .action(async (words: string[], given: Options) => {
      const { check, persistence, propose, dryRun } = given
      const project = given.global ? undefined : (given.project ?? parseProject('.'))
      const stated = statedBy(words, { patterns, unchecked: !check, persistence, project })
      const body = { ...stated, propose, dry_run: dryRun, shell: shellOwner(process.env) }
      const rule = await (await connect()).post<Explained>('/instructions', body)
      report(given, rule, () => [...describeInstruction(rule), ...ending(rule, given)])
    })
}
