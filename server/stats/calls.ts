import { keyOf } from '../../store/key.js'
import { findRow } from '../../store/key-table.js'
import { paced } from '../../store/pace.js'
import type { Books } from './bookkeeper.js'
import type { Remark } from './facts.js'
import { SOURCE } from './ledger.js'

/** Looking at the clock costs more than a row does. */
const ROWS_AT_ONCE = 1000

/** One call, by the rows of its latest observation and of its decision. One of them may be -1. */
export interface CallRows {
  /** The observation, or the decision of a call that has none. */
  row: number
  observation: number
  decision: number
  time: number
  /** A caller that reports a call may itself say what was decided. */
  remark?: Remark
}

function callAt({ ledger, catalog }: Books, row: number): CallRows | undefined {
  const { id, type, outcome } = catalog.columns
  const source = ledger.columns.source[row]
  if (!source || !type[row] || (source !== SOURCE.decision && !outcome[row])) return undefined
  const key = id[row] ?? 0
  const latestDecision = findRow(catalog.decisionById, id, key)
  const isDecision = source === SOURCE.decision
  if (isDecision && latestDecision === row && findRow(catalog.observationById, id, key) >= 0) return undefined
  const decision = isDecision ? row : latestDecision
  const remark = ledger.remarks.get(decision < 0 ? row : decision)
  return { row, observation: isDecision ? -1 : row, decision, time: ledger.columns.time[row] ?? 0, remark }
}

/** Visits each of the user's own calls once, in one project or in all, without holding up hooks. */
export function eachCall(books: Books, project: string | undefined, visit: (call: CallRows) => void): Promise<void> {
  const { rows } = books.ledger
  const key = project && keyOf(project)
  const starts = Array.from({ length: Math.ceil(rows / ROWS_AT_ONCE) }, (_, index) => index * ROWS_AT_ONCE)
  return paced(starts, (start) => {
    for (let row = start; row < Math.min(rows, start + ROWS_AT_ONCE); row++) {
      const call = !key || books.catalog.columns.project[row] === key ? callAt(books, row) : undefined
      if (call) visit(call)
    }
  })
}

export const startOf = (since: string | undefined): number => (since ? Date.parse(since) : -Infinity)
