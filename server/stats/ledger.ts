import { isMistake } from '../../advisor/index.js'
import type { JournalRecord } from '../../store/records.js'
import { FATES, fateOf, mistakeKeyOf, type Remark, remarkOf, timeLostBy } from './facts.js'

/** Where a row comes from. Zero is a record that is not about a call of the user's own. */
export const SOURCE = { watched: 1, imported: 2, decision: 3 } as const

const emptyColumns = (rows: number) => ({
  source: new Uint8Array(rows),
  /** A position in `FATES`. */
  fate: new Uint8Array(rows),
  /** When the call was made; the catalog has the time of its amendment. */
  time: new Float64Array(rows),
  /** The time that a failed call or a decision took, or NaN. */
  ms: new Float32Array(rows),
})

/**
 * What the figures need to know of each row of the catalog, beyond what the catalog does.
 * The catalog says which rows are amended or erased, so nothing ever has to be subtracted here.
 */
export interface Ledger {
  rows: number
  columns: ReturnType<typeof emptyColumns>
  /** The key of each mistake, by row. */
  mistakes: Map<number, number>
  remarks: Map<number, Remark>
}

export const emptyLedger = (): Ledger => ({
  rows: 0,
  columns: emptyColumns(1024),
  mistakes: new Map(),
  remarks: new Map(),
})

function grow(ledger: Ledger): void {
  const larger = emptyColumns(Math.ceil(ledger.rows * 1.25))
  for (const name of Object.keys(larger) as (keyof typeof larger)[]) larger[name].set(ledger.columns[name])
  ledger.columns = larger
}

/** Enters the record of the catalog's next row, which is missing if that row was erased. */
export function enter(ledger: Ledger, record: JournalRecord | undefined): void {
  if (ledger.rows === ledger.columns.source.length) grow(ledger)
  const row = ledger.rows++
  if (record?.type !== 'decision' && record?.type !== 'observation') return
  const { source, fate, time, ms } = ledger.columns
  time[row] = Date.parse(record.data.timestamp)
  if (Number.isNaN(time[row])) return

  let remark: Remark | undefined
  if (record.type === 'decision') {
    const { decision, advice, verdicts, duration_ms } = record.data
    source[row] = SOURCE.decision
    ms[row] = duration_ms ?? Number.NaN
    remark = remarkOf(decision, advice, verdicts)
  } else if (!record.data.origin) {
    const { imported, governance_decision, advice } = record.data
    source[row] = imported ? SOURCE.imported : SOURCE.watched
    fate[row] = FATES.indexOf(fateOf(record.data))
    ms[row] = timeLostBy(record.data) ?? Number.NaN
    if (isMistake(record.data)) ledger.mistakes.set(row, mistakeKeyOf(record.data))
    remark = remarkOf(governance_decision, advice)
  }
  if (remark) ledger.remarks.set(row, remark)
}
