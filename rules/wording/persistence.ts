import type { GivenCheck, Persistence } from '../../toolcall/instruction.js'
import { ASKING_FIRST } from './clauses.js'

/** How long a LOW instruction holds. */
export const LOW_HOURS = 24

const PASSING =
  /\b(for now|for the moment|right now|today|tonight|temporarily|this (session|time|once|task)|for a while)\b/i
const ASK_BEFORE = /\b(ask|check with)( me)?( first)? before\b/i
const FIRM = /\b(never|always|must|under no circumstances)\b/i
const SOFT =
  /\b(prefer\w*|avoid|should(n['’]t)?|try (not )?to|ideally|usually|generally|rather not|(if|where|when) possible)\b/i

/** Whether the rule is there to have the person asked, as against one that only prefers. */
export const asksFirst = ({ text, check }: { text: string; check?: GivenCheck }): boolean =>
  Boolean(check?.ask) || text.search(ASKING_FIRST) >= 0 || ASK_BEFORE.test(text)

/**
 * How binding an instruction is, by its wording. A plain order or fact is HIGH.
 * So is any rule with a check of its own, unless it says to ask: "avoid" or "today" in its text softens nothing.
 */
export function persistenceOf(text: string, check?: GivenCheck): Persistence {
  const asks = asksFirst({ text, check })
  if (check && Object.keys(check).length) return asks ? 'MEDIUM' : 'HIGH'
  if (PASSING.test(text)) return 'LOW'
  return asks || (SOFT.test(text) && !FIRM.test(text)) ? 'MEDIUM' : 'HIGH'
}
