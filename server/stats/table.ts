import { isMistake } from '../../advisor/index.js'
import type { JournalRecord } from '../../store/records.js'
import { ENDINGS, endingOf, type Intervention, interventionOf, mistakeKeyOf, timeLostBy } from './classify.js'

/** Where a row comes from. Zero is a record that is not about a call of the user's own. */
export const SOURCE = { watched: 1, imported: 2, decision: 3 } as const

const emptyColumns = (rows: number) => ({
  source: new Uint8Array(rows),
  /** A position in `ENDINGS`. */
  ending: new Uint8Array(rows),
  /** When the call was made; the catalog has the time of its amendment. */
  time: new Float64Array(rows),
  /** The time that a failed call or a decision took, or NaN. */
  ms: new Float32Array(rows),
})

/**
 * What the figures need to know of each row of the catalog, beyond what the catalog does.
 * The catalog says which rows are amended or erased, so nothing ever has to be subtracted here.
 */
export interface StatsTable {
  rows: number
  columns: ReturnType<typeof emptyColumns>
  /** The key of each mistake, by row. */
  mistakes: Map<number, number>
  interventions: Map<number, Intervention>
}

export const emptyTable = (): StatsTable => ({
  rows: 0,
  columns: emptyColumns(1024),
  mistakes: new Map(),
  interventions: new Map(),
})

function grow(table: StatsTable): void {
  const larger = emptyColumns(Math.ceil(table.rows * 1.25))
  for (const name of Object.keys(larger) as (keyof typeof larger)[]) larger[name].set(table.columns[name])
  table.columns = larger
}

/** Adds the record of the catalog's next row, which is missing if that row was erased. */
export function addRow(table: StatsTable, record: JournalRecord | undefined): void {
  if (table.rows === table.columns.source.length) grow(table)
  const row = table.rows++
  if (record?.type !== 'decision' && record?.type !== 'observation') return
  const { source, ending, time, ms } = table.columns
  time[row] = Date.parse(record.data.timestamp)
  if (Number.isNaN(time[row])) return

  let intervention: Intervention | undefined
  if (record.type === 'decision') {
    const { decision, advice, verdicts, duration_ms } = record.data
    source[row] = SOURCE.decision
    ms[row] = duration_ms ?? Number.NaN
    intervention = interventionOf(decision, advice, verdicts)
  } else if (!record.data.origin) {
    const { imported, governance_decision, advice } = record.data
    source[row] = imported ? SOURCE.imported : SOURCE.watched
    ending[row] = ENDINGS.indexOf(endingOf(record.data))
    ms[row] = timeLostBy(record.data) ?? Number.NaN
    if (isMistake(record.data)) table.mistakes.set(row, mistakeKeyOf(record.data))
    intervention = interventionOf(governance_decision, advice)
  }
  if (intervention) table.interventions.set(row, intervention)
}
