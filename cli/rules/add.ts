import { type Command, Option } from 'commander'
import { shellOwner } from '../../agents/index.js'
import { connect } from '../../client/connect.js'
import { CHECK_FLAGS, CHECK_OPTIONS } from '../../rules/requests/check-options.js'
import { CHECK_HELP } from '../../rules/requests/help.js'
import { optionName, statedBy } from '../../rules/requests/options.js'
import type { Explained } from '../../rules/schemas.js'
import { DISK } from '../../settings/disk.js'
import { isWaiting } from '../../toolcall/instruction.js'
import { describeInstruction, limitsOf } from '../instructions.js'
import { parseProject } from '../options.js'
import { type JsonFlag, jsonOption, report } from '../output.js'

interface Options extends JsonFlag {
  project?: string
  global?: boolean
  check: boolean
  propose?: boolean
  dryRun?: boolean
}

const HELP = `
Without a check option, the check is read from the text if all of it is plain, as in 'Never use npm, use pnpm'.

${CHECK_HELP}`

function ending(rule: Explained, { dryRun }: Options): string[] {
  if (dryRun) return ['Nothing was added.']
  return isWaiting(rule) ? [`It is not in force until the user confirms it: advisor rules accept ${rule.id}`] : []
}

const repeated = (flags: string, help: string) =>
  new Option(flags, help).argParser((one, earlier: string[] = []) => [...earlier, one])

export function asAdd(command: Command): Command {
  const options = [
    ...Object.entries(CHECK_OPTIONS).map(([key, [value, help]]) => repeated(`--${optionName(key)} <${value}>`, help)),
    ...Object.entries(CHECK_FLAGS).map(([key, help]) => new Option(`--${optionName(key)}`, help)),
    repeated('--stops <example>', "a command, or 'PATH: TEXT' for a write, that the check has to stop"),
    repeated('--allows <example>', 'one that it has to let through'),
    repeated('--from <file:lines>', 'hold only while these lines stay, as in CLAUDE.md:12-13'),
    repeated('--persistence <level>', 'HIGH denies, MEDIUM asks, LOW notes and lapses (default: by its wording)'),
  ]
  for (const option of options) command.addOption(option)
  const valueFor = (name: string) =>
    command.getOptionValue(options.find((option) => option.name() === name)?.attributeName() ?? name)
  return command
    .argument('<text...>', 'the rule, as one sentence')
    .option('--no-check', 'read no check from the text: only remind')
    .option('--project <project>', 'default: the one that this folder lies in', parseProject)
    .addOption(new Option('--global', 'hold in every project').conflicts('project'))
    .option('--propose', 'leave it for the user to accept')
    .option('--dry-run', 'show what it would stop, and add nothing')
    .addOption(jsonOption())
    .addHelpText('after', HELP)
    .action(async (words: string[], given: Options) => {
      const stated = statedBy(words, {
        values: (name) => valueFor(name) ?? [],
        has: (name) => (name === 'no-check' ? !given.check : Boolean(valueFor(name))),
        project: given.global ? undefined : (given.project ?? parseProject('.')),
        cwd: process.cwd(),
        disk: DISK,
      })
      const body = { ...stated, propose: given.propose, dry_run: given.dryRun, shell: shellOwner(process.env) }
      const rule = await (await connect()).post<Explained>('/instructions', body)
      report(given, rule, () => [...describeInstruction(rule), ...limitsOf([rule]), ...ending(rule, given)])
    })
}
