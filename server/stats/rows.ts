import { keyOf } from '../../store/key.js'
import { findRow } from '../../store/key-table.js'
import { paced } from '../../store/pace.js'
import type { Books } from './bookkeeper.js'
import { FATES, type Fate, type Remark } from './facts.js'
import { SOURCE } from './ledger.js'

/** Looking at the clock costs more than a row does. */
const ROWS_AT_ONCE = 1000

/** Visits the user's own decisions and latest observations, in one project or in all, without holding up hooks. */
export function eachRow(
  { ledger, catalog }: Books,
  project: string | undefined,
  visit: (row: number, time: number, source: number) => void,
): Promise<void> {
  const { rows, columns } = ledger
  const key = project ? keyOf(project) : 0
  const starts = Array.from({ length: Math.ceil(rows / ROWS_AT_ONCE) }, (_, index) => index * ROWS_AT_ONCE)
  return paced(starts, (start) => {
    const { type, outcome, project: projects } = catalog.columns
    const end = Math.min(rows, start + ROWS_AT_ONCE)
    for (let row = start; row < end; row++) {
      const source = columns.source[row]
      const stands = source === SOURCE.decision ? type[row] : outcome[row]
      if (source && stands && (!key || projects[row] === key)) visit(row, columns.time[row] ?? 0, source)
    }
  })
}

/** The rows of the call that a row is about, or -1. Of several decisions with one id, the last led to the outcome. */
export function callAt({ ledger, catalog }: Books, row: number): { observation: number; decision: number } {
  const { id } = catalog.columns
  const decision = findRow(catalog.decisionById, id, id[row] ?? 0)
  if (ledger.columns.source[row] !== SOURCE.decision) return { observation: row, decision }
  return { observation: decision === row ? findRow(catalog.observationById, id, id[row] ?? 0) : -1, decision: row }
}

export const fateAt = ({ ledger }: Books, row: number): Fate => FATES[ledger.columns.fate[row] ?? 0] ?? 'unknown'

/** What was said before a call, and how the call ended. An observation's account counts only without a decision. */
export function remarkAt(books: Books, row: number): (Remark & { fate: Fate }) | undefined {
  const remark = books.ledger.remarks.get(row)
  if (!remark) return undefined
  const { observation, decision } = callAt(books, row)
  return decision < 0 || decision === row ? { ...remark, fate: fateAt(books, observation) } : undefined
}

export const startOf = (since: string | undefined): number => (since ? Date.parse(since) : -Infinity)
