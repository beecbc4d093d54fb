import { connect } from '../../client/connect.js'
import { explained } from '../../rules/describe.js'
import type { Explained } from '../../rules/schemas.js'
import { holdsIn } from '../../rules/sources/in-force.js'
import { INSTRUCTION_FILE } from '../../settings/trust.js'
import { isInForce } from '../../toolcall/instruction.js'
import { here } from '../here.js'
import { describeInstruction } from '../instructions.js'

export const ALL_HELP = 'also those of other projects, and those retired or lapsed'

type Listed = Explained & { file?: string }

/** The user's rules and those of the project's file: all, or those in force here. */
export async function listRules(all?: boolean): Promise<Listed[]> {
  const { loaded, project, cwd } = here()
  const { instructions: own } = await (await connect()).get<{ instructions: Explained[] }>('/instructions')
  const filed = (loaded.project?.instructions ?? []).map((each) => ({ ...explained(each), file: INSTRUCTION_FILE }))
  const now = new Date().toISOString()
  return [...own, ...filed].filter((each) => all || (isInForce(each, now) && holdsIn(each, { project, cwd })))
}

export const describeRules = (rules: Listed[]): string[] =>
  rules.length
    ? rules.flatMap((each) => describeInstruction(each, each.file))
    : ['No rules are in force here. Add one with `advisor rules add`, or see `advisor rules suggest`.']
