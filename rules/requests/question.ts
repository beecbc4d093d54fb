// What a person is asked before an agent's rule comes into force.

import type { Decision } from '../../toolcall/decision.js'
import { type Instruction, MAX_INSTRUCTION_LENGTH } from '../../toolcall/instruction.js'
import { projectName } from '../../toolcall/project-name.js'
import { oneLine, quoted } from '../../toolcall/quote.js'
import { describeExamples, describeTrial, effectsOf } from '../describe.js'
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
    if (lost.length) return `It replaces ${old.id}, and so this protection ends: ${lost.join(' ')}`
    return rule.origin && !old.origin ? `It replaces ${old.id}, and ends when those lines change.` : []
  })
}

function describe(rule: KnownRules[number], inForce: Instruction[]): string[] {
  const { text, project, origin, trial, examples } = rule
  const scope = project === undefined ? 'in all projects' : `in ${oneLine(projectName(project))}`
  const effects = effectsOf({ ...rule, examples: undefined })
  return [
    `${quoted(text, MAX_INSTRUCTION_LENGTH)} (${scope}${origin ? `, from ${describeOrigin(origin)}` : ''})`,
    endings(rule, inForce).join(' '),
    effects.join(' '),
    ...describeExamples(examples),
    trial ? describeTrial(trial).join(' ').replace(/ +/g, ' ') : '',
  ].filter(Boolean)
}

/** A line for each rule, with all that a person needs to judge it. */
export const listOf = (rules: KnownRules, inForce: Instruction[]): string[] =>
  rules.map((rule) => `${rule.id} ${describe(rule, inForce).join(' ')}`)

/** Claude Code shows ten lines and about 2,000 characters of a question, so what matters most comes first. */
const SHOWN = { rules: 7, characters: 1700 }

export function question(rules: KnownRules, inForce: Instruction[]): string {
  const [first] = rules
  if (first && rules.length === 1)
    return [`Keep ${first.id} as a standing rule?`, ...describe(first, inForce)].join('\n  ')
  const head = `Keep these ${rules.length} standing rules? For only some, say no and tell the agent which.`
  const lines = listOf(rules, inForce)
  if (rules.length <= SHOWN.rules && lines.join().length <= SHOWN.characters) return [head, ...lines].join('\n')
  const ending = rules.filter((rule) => endings(rule, inForce).length).map(({ id }) => id)
  return [
    head,
    'They are too many to show whole here: `advisor rules suggest` shows what each stops and allows.',
    ...(ending.length ? [`A protection ends with ${ending.join(', ')}.`] : []),
    rules.map(({ text }) => quoted(text, 200)).join(', '),
  ].join('\n')
}

/** The ids that the person was asked about before a call. */
export const idsAskedIn = ({ decision, verdicts }: Decision): string[] =>
  decision === 'ask' ? verdicts.flatMap(({ action, confirms = [] }) => (action === 'ask' ? confirms : [])) : []
