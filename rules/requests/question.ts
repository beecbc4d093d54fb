// What a person is asked before an agent's rule comes into force.

import type { Decision } from '../../toolcall/decision.js'
import { type Instruction, MAX_INSTRUCTION_LENGTH } from '../../toolcall/instruction.js'
import { projectName } from '../../toolcall/project-name.js'
import { oneLine, quoted } from '../../toolcall/quote.js'
import { describeTrial, effectsOf } from '../describe.js'
import type { Trial } from '../schemas.js'

/** The name of the question among the rules of the `instructions` gate. */
export const CONFIRM = 'confirm'

/** The rules that a call asks for and that the daemon has on record, each tried on the latest calls. */
export type KnownRules = (Instruction & { trial?: Trial })[]

function describe(rule: KnownRules[number]): string[] {
  const scope = rule.project === undefined ? 'in all projects' : `in ${oneLine(projectName(rule.project))}`
  const details = [...effectsOf(rule), ...(rule.trial ? describeTrial(rule.trial) : [])]
  return [`${quoted(rule.text, MAX_INSTRUCTION_LENGTH)} (${scope})`, ...details.map((line) => `  ${line}`)]
}

export const question = (rules: KnownRules): string =>
  [
    `Keep ${rules.map(({ id }) => id).join(', ')} as ${rules.length === 1 ? 'a standing rule' : 'standing rules'}?`,
    ...rules.flatMap(describe),
  ].join('\n')

/** The ids that the person was asked about before a call. */
export function idsAskedIn({ decision, verdicts }: Decision): string[] {
  const asked = verdicts.find(({ name, rule }) => name === 'instructions' && rule === CONFIRM)
  return (decision === 'ask' && asked?.action === 'ask' && /Keep (.+?) as /.exec(asked.reason)?.[1]?.split(', ')) || []
}
