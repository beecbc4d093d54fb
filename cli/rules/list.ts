import { connect } from '../../client/connect.js'
import type { Explained } from '../../rules/schemas.js'
import { holdsIn } from '../../rules/sources/in-force.js'
import { isInForce } from '../../toolcall/instruction.js'
import { here } from '../here.js'
import { describeInstruction, limitsOf } from '../instructions.js'

export const ALL_HELP = 'also those of other projects, and those retired or lapsed'

/** The user's rules and those of projects' files: all, or those in force here. */
export async function listRules(all?: boolean): Promise<Explained[]> {
  const { project, cwd, root } = here()
  const { instructions } = await (await connect()).get<{ instructions: Explained[] }>('/instructions', { root })
  const now = new Date().toISOString()
  return instructions.filter((each) => all || (isInForce(each, now) && holdsIn(each, { project, cwd })))
}

export const describeRules = (rules: Explained[]): string[] =>
  rules.length
    ? [...rules.flatMap((each) => describeInstruction(each, each.file)), ...limitsOf(rules)]
    : ['No rules are in force here. Add one with `advisor rules add`, or see `advisor rules suggest`.']
