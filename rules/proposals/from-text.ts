// Proposals from what the person has written already: in CLAUDE.md and its like, or in a prompt of an imported session.
import type { Instruction } from '../../toolcall/instruction.js'
import { isLasting, nominatedIn } from '../corrections/cues.js'
import { explained } from '../describe.js'
import type { Draft } from '../schemas.js'
import { holdsAlways, proseIn, type Statement } from '../sources/statements.js'
import { persistenceOf } from '../wording/persistence.js'
import { checksOf, isWhollyChecked } from '../wording/read.js'

const MAX_SENTENCE_LENGTH = 240
const OUTRIGHT = /\b(always|never|from now on|going forward)\b/i
const LEAD_IN = /^(?:(?:ok|okay|no(?=[,.!])|yes|and|also|but|btw|oh|please)\b[,.!\s]*)+/i

/** The agent reads the file anyway, so only a line that can be checked is worth proposing. */
export const rulesInFile = (markdown: string): Statement[] =>
  proseIn(markdown).filter((statement) => holdsAlways(statement) && isWhollyChecked(statement.text))

/** No model reads these, so a sentence has to say outright that it lasts. "Don't push" is mostly for one task. */
export const rulesInPrompt = (prompt: string): string[] =>
  nominatedIn(prompt)
    .map((sentence) => sentence.replace(LEAD_IN, ''))
    .filter((text) => text.length <= MAX_SENTENCE_LENGTH && !text.endsWith('?') && text.split(' ').length > 2)
    .filter((text) => persistenceOf(text) !== 'LOW')
    .filter((text) => {
      const checks = checksOf({ text })
      const namesReplacement = checks.some((check) => 'instead' in check)
      return namesReplacement || (isLasting(text) && (checks.length > 0 || OUTRIGHT.test(text)))
    })

/** A rule that no lesson stands behind. */
export function draftFrom(rule: Instruction, more: Partial<Draft> = {}): Draft {
  const {
    id,
    text,
    project,
    check,
    examples,
    origin,
    folder,
    persistence,
    source = 'person',
    checks,
    created = '',
  } = explained(rule)
  const counts = { occurrences: 1, sessions: source === 'file' ? 0 : 1, last_occurrence: created }
  return {
    id,
    text,
    project,
    source,
    check,
    examples,
    origin,
    folder,
    persistence,
    checks,
    ruled_out: false,
    ...counts,
    message: '',
    lessons: [],
    evidence: [],
    ...more,
  }
}
