import { isMistake } from '../advisor/index.js'
import { checkOf } from '../observer/checks/index.js'
import type { Catalog } from '../store/catalog.js'
import { keyOf } from '../store/key.js'
import type { Projection } from '../store/projection.js'
import type { JournalRecord } from '../store/records.js'
import { CHECK_STATES } from '../toolcall/check.js'
import type { Decision } from '../toolcall/decision.js'
import type { Observation } from '../toolcall/observation.js'
import { ENDINGS, endingOf, type Intervention, interventionOf, mistakeKeyOf, timeLostBy } from './classify.js'
import { END_OF_TURN, type Stop, stopOf } from './stops.js'

/** Where a row comes from. Zero is a record that is not about the user's own calls. `claim` is the end of a turn. */
export const SOURCE = { watched: 1, imported: 2, decision: 3, claim: 4 } as const

const emptyColumns = (rows: number) => ({
  source: new Uint8Array(rows),
  /** A position in `ENDINGS`. */
  ending: new Uint8Array(rows),
  /** The worst state of a call's checks, as its position in `CHECK_STATES` plus one. Zero if it ran none. */
  checked: new Uint8Array(rows),
  /** When the call was made; the catalog has the time of its amendment. */
  time: new Float64Array(rows),
  /** The time that a failed call took, or NaN. */
  lost: new Float32Array(rows),
  /** The time that a decision took, or NaN. */
  deciding: new Float32Array(rows),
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
  stops: Map<number, Stop>
  /** The decision on the call that answered a pause, by the key of the paused call's id. */
  answers: Map<number, { row: number; as: 'fix' | 'repeat' }>
  /** Pauses without a fix or an answer, by session and call. No record says that it repeats a gate's, or one of format 1. */
  openPauses: Map<number, number>
  /** When each session that had a pause last made a call, by its key. */
  latestInSession: Map<number, number>
}

const emptyTable = (): StatsTable => ({
  rows: 0,
  columns: emptyColumns(1024),
  mistakes: new Map(),
  interventions: new Map(),
  stops: new Map(),
  answers: new Map(),
  openPauses: new Map(),
  latestInSession: new Map(),
})

function grow(table: StatsTable): void {
  const larger = emptyColumns(Math.ceil(table.rows * 1.25))
  for (const name of Object.keys(larger) as (keyof typeof larger)[]) larger[name].set(table.columns[name])
  table.columns = larger
}

/** Joins a call to the pause that it answers, and notes that its session went on. */
function followPauses(table: StatsTable, row: number, { id, session_id, summary, after, advice }: Decision): void {
  const isPause = table.stops.get(row)?.once
  const session = keyOf(session_id ?? '')
  if (!isPause && !after && !table.latestInSession.has(session)) return
  table.latestInSession.set(session, table.columns.time[row] ?? 0)
  const call = keyOf(`${session_id} ${summary}`)
  const paused = table.openPauses.get(call)
  if (paused) table.answers.set(paused, { row, as: 'repeat' })
  if (after) table.answers.set(keyOf(after.id), { row, as: after.as })
  table.openPauses.delete(call)
  if (isPause && !advice?.fix) table.openPauses.set(call, keyOf(id))
}

function addDecision(table: StatsTable, row: number, decision: Decision): Intervention | undefined {
  const isCall = decision.tool !== END_OF_TURN
  table.columns.source[row] = isCall ? SOURCE.decision : SOURCE.claim
  table.columns.deciding[row] = decision.duration_ms ?? Number.NaN
  const stop = stopOf(decision)
  if (stop) table.stops.set(row, stop)
  if (isCall) followPauses(table, row, decision)
  return interventionOf(decision.decision, decision.advice, decision)
}

function addObservation(table: StatsTable, row: number, observation: Observation): Intervention | undefined {
  const { source, ending, lost, checked } = table.columns
  lost[row] = timeLostBy(observation) ?? Number.NaN
  if (observation.origin) return undefined
  source[row] = observation.imported ? SOURCE.imported : SOURCE.watched
  ending[row] = ENDINGS.indexOf(endingOf(observation))
  const check = checkOf(observation)
  if (check) checked[row] = CHECK_STATES.indexOf(check.state) + 1
  if (isMistake(observation)) table.mistakes.set(row, mistakeKeyOf(observation))
  return interventionOf(observation.governance_decision, observation.advice)
}

function addRow(table: StatsTable, record: JournalRecord, row: number): void {
  if (record.type !== 'decision' && record.type !== 'observation') return
  table.rows = Math.max(table.rows, row + 1)
  if (table.rows > table.columns.source.length) grow(table)
  const time = Date.parse(record.data.timestamp)
  if (Number.isNaN(time)) return
  table.columns.time[row] = time
  table.columns.lost[row] = Number.NaN
  const intervention =
    record.type === 'decision' ? addDecision(table, row, record.data) : addObservation(table, row, record.data)
  if (intervention) table.interventions.set(row, intervention)
}

export const statsTable: Projection<StatsTable> = {
  name: 'stats',
  reads: ['observation', 'decision'],
  empty: emptyTable,
  take: addRow,
}

/** A table with the catalog whose rows it describes. */
export interface StatsData {
  table: StatsTable
  catalog: Catalog
}
