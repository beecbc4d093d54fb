import type { Instruction } from '../toolcall/instruction.js'
import { oneLine } from '../toolcall/quote.js'
import { checksOf } from './wording/read.js'

/** Of a briefing's 2,000 characters. Lessons get what the rules leave. */
const ROOM = 1400
const LINE_LENGTH = 400
const HEADING = "advisor: the user's standing rules. Keep to them."

export const hasNoCheck = (rule: Instruction): boolean => !checksOf(rule).length

/** Rules that no gate holds come first. Among equals, those that had to be repeated, and then the newest. */
const byNeed = (rules: Instruction[]): Instruction[] =>
  rules
    .toReversed()
    .sort((a, b) => Number(hasNoCheck(b)) - Number(hasNoCheck(a)) || (b.repeats ?? 0) - (a.repeats ?? 0))

/** As many of the rules in force as fit in a briefing. */
export function ruleBriefing(rules: Instruction[]): { text: string; told: Instruction[] } {
  const told: Instruction[] = []
  let text = HEADING
  for (const rule of byNeed(rules)) {
    const line = `\n- ${oneLine(rule.text, LINE_LENGTH)}`
    if (text.length + line.length > ROOM) continue
    text += line
    told.push(rule)
  }
  return { text: told.length ? text : '', told }
}
