import type { Instruction } from '../../toolcall/instruction.js'
import { contradict, covers } from '../checks/overlap.js'
import { type Compare, closestRule } from '../similarity.js'
import { checksOf } from '../wording/read.js'

const SAYS_THE_SAME = { cosine: 0.7, overlap: 0.75 }
const MAX_SENTENCES = 3

/** The rule in force that these sentences state again, if there is one. */
export async function repeatedRule(
  sentences: string[],
  rules: Instruction[],
  compare?: Compare,
): Promise<Instruction | undefined> {
  const asSaid = (text: string, { project }: Instruction): Instruction => ({
    id: '',
    text,
    project,
    persistence: 'HIGH',
    active: true,
  })
  const said = sentences.slice(0, MAX_SENTENCES)
  const covering = rules.find((rule) => said.some((text) => covers(rule, asSaid(text, rule))))
  if (covering) return covering
  const close = await closestRule(said, rules, SAYS_THE_SAME, compare)
  // "Never use yarn" is close to "Never use npm", and "Always use npm" closer still.
  const differs = (text: string, rule: Instruction) =>
    contradict(rule, asSaid(text, rule)) || (checksOf({ text }).length > 0 && !rule.check && checksOf(rule).length > 0)
  return close && !said.some((text) => differs(text, close)) ? close : undefined
}
