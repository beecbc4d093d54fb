import type { Persistence } from '../../toolcall/instruction.js'

/** How long a LOW instruction holds. */
export const LOW_HOURS = 24

const PASSING =
  /\b(for now|for the moment|right now|today|tonight|temporarily|this (session|time|once|task)|for a while)\b/i
const ASK_FIRST =
  /\b(without|unless you) (first )?(ask|permission|approval|confirm|check(ing)? with)|\b(ask|check with)( me)?( first)? before\b/i
const FIRM = /\b(never|always|must|under no circumstances)\b/i
const SOFT =
  /\b(prefer\w*|avoid|should(n['’]t)?|try (not )?to|ideally|usually|generally|rather not|(if|where|when) possible)\b/i

/** How binding an instruction is, by its wording. A plain order or fact is HIGH. */
export function persistenceOf(text: string): Persistence {
  if (PASSING.test(text)) return 'LOW'
  return ASK_FIRST.test(text) || (SOFT.test(text) && !FIRM.test(text)) ? 'MEDIUM' : 'HIGH'
}
