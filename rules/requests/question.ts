// What a person is asked before an agent's rule comes into force.

import type { Decision } from '../../toolcall/decision.js'
import { type Instruction, MAX_INSTRUCTION_LENGTH } from '../../toolcall/instruction.js'
import { projectName } from '../../toolcall/project-name.js'
import { oneLine, quoted } from '../../toolcall/quote.js'
import { describeTrial, effectsOf } from '../describe.js'
import type { Trial } from '../schemas.js'
import { describeOrigin } from '../sources/origin.js'
import { checksOf } from '../wording/read.js'

/** The name of the question among the rules of the `instructions` gate. */
export const CONFIRM = 'confirm'

/** The rules that a call asks for and that the daemon has on record, each tried on the latest calls. */
export type KnownRules = (Instruction & { trial?: Trial })[]

/** The rules in force that end when this one begins. */
export const replacedBy = (rule: Instruction, inForce: Instruction[]): Instruction[] =>
  inForce.filter(
    ({ text, project, folder }) => text === rule.text && project === rule.project && folder === rule.folder,
  )

/** What protection ends when this rule begins, in words. */
export function endings(rule: Instruction, inForce: Instruction[]): string[] {
  const effects = (one: Instruction) => effectsOf({ ...one, examples: undefined, folder: undefined })
  return replacedBy(rule, inForce).flatMap((old) => {
    const lost = checksOf(old).length ? effects(old).filter((effect) => !effects(rule).includes(effect)) : []
    if (lost.length) return [`It replaces ${old.id}, and so this protection ends:`, ...lost.map((line) => `  ${line}`)]
    return rule.origin && !old.origin ? [`It replaces ${old.id}, and ends when those lines change.`] : []
  })
}

function describe(rule: KnownRules[number], inForce: Instruction[], isListed: boolean): string[] {
  const { id, text, project, origin, trial } = rule
  const scope = project === undefined ? 'in all projects' : `in ${oneLine(projectName(project))}`
  const details = [...effectsOf(rule), ...(trial ? describeTrial(trial) : []), ...endings(rule, inForce)]
  const notes = `${scope}${origin ? `, from ${describeOrigin(origin)}` : ''}`
  const head = `${isListed ? `${id} ` : ''}${quoted(text, MAX_INSTRUCTION_LENGTH)} (${notes})`
  return [head, ...details.map((line) => `  ${line}`)]
}

export const question = (rules: KnownRules, inForce: Instruction[]): string =>
  [
    `Keep ${rules.map(({ id }) => id).join(', ')} as ${rules.length === 1 ? 'a standing rule' : 'standing rules'}?`,
    ...rules.flatMap((rule) => describe(rule, inForce, rules.length > 1)),
  ].join('\n')

/** The ids that the person was asked about before a call. */
export function idsAskedIn({ decision, verdicts }: Decision): string[] {
  const asked = verdicts.find(({ name, rule }) => name === 'instructions' && rule === CONFIRM)
  return (decision === 'ask' && asked?.action === 'ask' && /Keep (.+?) as /.exec(asked.reason)?.[1]?.split(', ')) || []
}
