import type { Instruction } from '../toolcall/instruction.js'
import { code } from '../toolcall/quote.js'
import { describeCheck, isReminder } from './checks/check.js'
import type { Explained, Trial } from './schemas.js'
import { type Checked, checksOf } from './wording/read.js'

const EFFECTS = { HIGH: 'denies', MEDIUM: 'asks before', LOW: 'notes' }

export const explained = (rule: Instruction): Explained => ({ ...rule, checks: checksOf(rule).map(describeCheck) })

/** What the gate does about a rule, a sentence for each check. */
export function effectsOf(rule: Checked & Pick<Instruction, 'persistence'>): string[] {
  const effects = checksOf(rule).map(
    (check) => `It ${isReminder(check) ? 'pauses' : EFFECTS[rule.persistence]} ${describeCheck(check)}.`,
  )
  return effects.length ? effects : ['Nothing in it can be checked, so sessions are reminded of it.']
}

export function describeTrial({ calls, rightly, wrongly, unclear, stopped }: Trial): string[] {
  if (!calls) return []
  const count = rightly + wrongly + unclear
  const lead = `Of ${calls.toLocaleString('en')} past ${calls === 1 ? 'call' : 'calls'} it would have stopped`
  if (!count) return [`${lead} none.`]
  return [`${lead} ${count.toLocaleString('en')}, such as:`, ...stopped.map(({ summary }) => `  ${code(summary, 100)}`)]
}
