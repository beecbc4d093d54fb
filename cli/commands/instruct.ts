import { type Command, Option } from 'commander'
import { connect } from '../../client/connect.js'
import { Fault } from '../../toolcall/fault.js'
import type { Instruction } from '../../toolcall/instruction.js'
import { describeInstruction } from '../instructions.js'
import { parseProject } from '../options.js'
import { type JsonFlag, jsonOption, report } from '../output.js'

interface Options extends JsonFlag {
  persistence?: string
  project?: string
  global?: boolean
}

export function register(program: Command): void {
  program
    .command('instruct')
    .description('add a standing instruction, and show what the gate will check for it')
    .argument('<text...>', 'such as "never use npm, use pnpm"')
    .option('--persistence <level>', 'HIGH denies, MEDIUM asks, LOW notes and lapses (default: by its wording)')
    .option('--project <project>', 'default: the one that this folder lies in', parseProject)
    .addOption(new Option('--global', 'hold in every project').conflicts('project'))
    .addOption(jsonOption())
    .action(async (words: string[], options: Options) => {
      const text = words.join(' ').trim()
      if (!/\s/.test(text) || /^retire \S+$/.test(text)) {
        throw new Fault(
          'no_instruction',
          'Give the instruction as a sentence. `advisor instructions` lists and retires them.',
        )
      }
      const project = options.global ? undefined : (options.project ?? parseProject('.'))
      const stated = { text, project, persistence: options.persistence?.toUpperCase() }
      report(options, await (await connect()).post<Instruction>('/instructions', stated), describeInstruction)
    })
}
