import type { Command } from 'commander'
import { connect } from '../../client/connect.js'
import { describeCheck } from '../../instructions/checks/check.js'
import { holdsIn } from '../../instructions/sources/in-force.js'
import { checksOf } from '../../instructions/wording/read.js'
import { INSTRUCTION_FILE } from '../../settings/trust.js'
import { Fault } from '../../toolcall/fault.js'
import { type Instruction, isInForce } from '../../toolcall/instruction.js'
import { here } from '../here.js'
import { describeInstruction } from '../instructions.js'
import { type JsonFlag, jsonOption, report } from '../output.js'

type Listed = Instruction & { file?: string }

async function list(all: boolean | undefined): Promise<{ instructions: Listed[] }> {
  const { loaded, project, cwd } = here()
  const own = (await (await connect()).get<{ instructions: Instruction[] }>('/instructions')).instructions
  const filed = (loaded.project?.instructions ?? []).map((each) => ({
    ...each,
    file: INSTRUCTION_FILE,
    checks: checksOf(each).map(describeCheck),
  }))
  const now = new Date().toISOString()
  return {
    instructions: [...own, ...filed].filter((each) => all || (isInForce(each, now) && holdsIn(each, { project, cwd }))),
  }
}

export function register(program: Command): void {
  const instructions = program
    .command('instructions')
    .description('list the standing instructions in force here')
    .option('--all', 'also those of other projects, and those retired or lapsed')
    .addOption(jsonOption())
  instructions.command('list', { isDefault: true, hidden: true }).action(async () => {
    const options = instructions.opts<JsonFlag & { all?: boolean }>()
    report(options, await list(options.all), (found) =>
      found.instructions.length
        ? found.instructions.flatMap((each) => describeInstruction(each, each.file))
        : 'No instructions are in force here. Add one with `advisor instruct`.',
    )
  })
  instructions
    .command('retire')
    .description('end an instruction')
    .argument('<id>')
    .action(async (id: string) => {
      if (here().loaded.project?.instructions.some((filed) => filed.id === id)) {
        throw new Fault(
          'in_file',
          `That one is in ${INSTRUCTION_FILE}. Set its "active" to false there, then run \`advisor trust\`.`,
        )
      }
      const retired = await (await connect()).post<Instruction>(`/instructions/${encodeURIComponent(id)}/retire`)
      report(instructions.opts(), retired, (each) => describeInstruction(each).slice(0, 1))
    })
}
