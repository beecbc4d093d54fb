import type { Examples, Instruction } from '../toolcall/instruction.js'
import { code } from '../toolcall/quote.js'
import { plural } from '../toolcall/text.js'
import { type Check, describeCheck, isReminder } from './checks/check.js'
import type { Explained, Trial } from './schemas.js'
import { type Checked, checksOf } from './wording/read.js'

const EFFECTS = { HIGH: 'denies', MEDIUM: 'asks before', LOW: 'notes' }

type Described = Checked & Pick<Instruction, 'persistence' | 'examples'>

export const explained = (rule: Instruction): Explained => ({ ...rule, checks: checksOf(rule).map(describeCheck) })

function effectOf(check: Check, { persistence }: Described): string {
  if (check.kind === 'touch') return 'is said at'
  if (check.kind === 'finish') return 'sends back'
  return isReminder(check) ? 'pauses' : EFFECTS[persistence]
}

export function describeExamples({ stops = [], allows = [] }: Partial<Examples> = {}): string[] {
  const shown = (label: string, list: string[]) =>
    list.length ? [`${label}: ${list.map((example) => code(example, 120)).join(', ')}.`] : []
  return [...shown('Stops', stops), ...shown('Allows', allows)]
}

/** What the gate does about a rule: a sentence for each check, then its examples. */
export function effectsOf(rule: Described): string[] {
  const { folder, check, examples } = rule
  const effects = checksOf(rule).map((one) => `It ${effectOf(one, rule)} ${describeCheck(one)}.`)
  const unchecked = check
    ? 'It has no check, so sessions are reminded of it.'
    : 'No check was read from it, as advisor does not understand all of it. Sessions are reminded of it.'
  return [
    ...(effects.length ? effects : [unchecked]),
    ...(folder ? [`It holds in ${code(`${folder}/`)}.`] : []),
    ...describeExamples(examples),
  ]
}

export function describeTrial({ calls, rightly, wrongly, unclear, stopped }: Trial): string[] {
  if (!calls) return []
  const count = rightly + wrongly + unclear
  const lead = `Of ${plural(calls, 'past call')} it would have stopped`
  if (!count) return [`${lead} none.`]
  return [`${lead} ${count.toLocaleString('en')}, such as:`, ...stopped.map(({ summary }) => `  ${code(summary, 100)}`)]
}
