// Why a rule that is on record does not do what its examples say.
import { checkFault } from '../rules/checks/given.js'
import { callsOf, exampleFaults } from '../rules/examples.js'
import { breachOf, checksOf } from '../rules/index.js'
import { describeOrigin, isOutdated } from '../rules/sources/origin.js'
import { mayHaveLostCheck } from '../rules/wording/read.js'
import type { GatesSettings } from '../settings/gates.js'
import type { Instruction } from '../toolcall/instruction.js'
import { code, quoted } from '../toolcall/quote.js'
import { modeOf, verdictsOf } from './verdicts.js'

interface Setting {
  gates: GatesSettings
  /** The other rules in force in its project. */
  others: Instruction[]
  /** Missing where its project's tree is not known. */
  root?: string
}

function exempted(rule: Instruction, { gates }: Setting): string[] {
  const isExempt = (example: string) =>
    callsOf(example, rule).some((read) => {
      const breach = breachOf(rule, read)
      const objection = { ...breach, rule: rule.id, action: 'deny' as const, reason: '', way: '' }
      return breach && !verdictsOf('instructions', [objection], gates, read.places).length
    })
  return (rule.examples?.stops ?? [])
    .filter(isExempt)
    .map((example) => `--stops ${code(example, 200)} passes, as an allow list of the instructions gate has it.`)
}

const overruled = (rule: Instruction, { others }: Setting): string[] =>
  (rule.examples?.allows ?? []).flatMap((example) => {
    const calls = callsOf(example, rule)
    // A step that another rule wants first, or a question, leaves the example possible.
    const denies = (other: Instruction) =>
      other.persistence === 'HIGH' &&
      calls.every((read) => !/^(step|touch|none)$/.test(breachOf(other, read, others)?.check.kind ?? 'none'))
    const other = others.find((one) => one.id !== rule.id && denies(one))
    return other ? `--allows ${code(example, 200)} is stopped by ${other.id} ${quoted(other.text, 100)}.` : []
  })

/** A sentence for each problem. */
export function problemsOf(rule: Instruction, setting: Setting): string[] {
  const { gates, root } = setting
  const fault = checkFault(rule.check)
  if (fault) return [`It is not enforced: ${fault}`]
  if (rule.origin && root !== undefined && isOutdated(rule, root))
    return [`It is not enforced, as ${describeOrigin(rule.origin)} has changed or gone. Import it again, or retire it.`]
  if (mayHaveLostCheck(rule))
    return [
      'It is not enforced in full, and version 0.1.0 may have read more of it. Add it again with a check such as --forbid-command, or with --no-check.',
    ]
  const mode = modeOf(gates, 'instructions', rule.id)
  if (mode !== 'enforce' && checksOf(rule).length) return [`It stops nothing, as its gate's mode is "${mode}".`]
  return [...exampleFaults(rule), ...exempted(rule, setting), ...overruled(rule, setting)]
}
