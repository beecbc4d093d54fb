import type { Catalog } from '../store/catalog.js'
import { keyOf } from '../store/key.js'
import { findRow } from '../store/key-table.js'
import { paced } from '../store/pace.js'
import type { Store } from '../store/store.js'
import { CHECK_STATES } from '../toolcall/check.js'
import type { Decision } from '../toolcall/decision.js'
import { ENDINGS, type Ending, type Intervention } from './classify.js'
import type { Warnings } from './schema.js'
import type { StatsData } from './table.js'
import { SOURCE } from './table.js'

/** `paced` reads the clock after each item, which costs more than visiting a row. */
const ROWS_AT_ONCE = 1000

/** Visits the user's own decisions and latest observations, in one project or in all, without holding up hooks. */
export function eachRow(
  { table, catalog }: StatsData,
  project: string | undefined,
  visit: (row: number, time: number, source: number) => void,
): Promise<void> {
  const { rows, columns } = table
  const key = project ? keyOf(project) : 0
  const starts = Array.from({ length: Math.ceil(rows / ROWS_AT_ONCE) }, (_, index) => index * ROWS_AT_ONCE)
  return paced(starts, (start) => {
    const { type, outcome, project: projects } = catalog.columns
    const end = Math.min(rows, start + ROWS_AT_ONCE)
    for (let row = start; row < end; row++) {
      const source = columns.source[row] ?? 0
      const stands = source >= SOURCE.decision ? type[row] : outcome[row]
      if (source && stands && (!key || projects[row] === key)) visit(row, columns.time[row] ?? 0, source)
    }
  })
}

/** The rows of the call that a row is about, or -1. Of several decisions with one id, the last led to the outcome. */
export function callAt({ table, catalog }: StatsData, row: number): { observation: number; decision: number } {
  const { id } = catalog.columns
  const decision = findRow(catalog.decisionById, id, id[row] ?? 0)
  if ((table.columns.source[row] ?? 0) < SOURCE.decision) return { observation: row, decision }
  return { observation: decision === row ? findRow(catalog.observationById, id, id[row] ?? 0) : -1, decision: row }
}

/** The row of the call whose id has this key: its observation, or else its decision. -1 if it has neither. */
export function rowOfKey({ observationById, decisionById, columns }: Catalog, key: number): number {
  const observation = findRow(observationById, columns.id, key)
  const row = observation >= 0 ? observation : findRow(decisionById, columns.id, key)
  return columns.type[row] ? row : -1
}

/**
 * Whether a call is counted at this row. Every count of calls goes through here.
 * A call that was denied or is still running has no observation, and counts at its decision.
 */
export const isCall = ({ catalog }: StatsData, row: number, source: number): boolean =>
  source < SOURCE.decision || (source === SOURCE.decision && rowOfKey(catalog, catalog.columns.id[row] ?? 0) === row)

export function decisionAt(store: Store, row: number): Decision | undefined {
  const record = store.read(row)
  return record?.type === 'decision' ? record.data : undefined
}

export const endingAt = ({ table }: StatsData, row: number): Ending =>
  ENDINGS[table.columns.ending[row] ?? 0] ?? 'unknown'

/** Also where the call exited 0, as behind `| tail`. */
export const isRedAt = ({ table }: StatsData, row: number): boolean =>
  CHECK_STATES[(table.columns.checked[row] ?? 0) - 1] === 'red'

const WARNING_RESULTS: Record<Ending, keyof Warnings> = {
  failed: 'right',
  worked: 'wrong',
  refused: 'stopped',
  stopped: 'stopped',
  ran: 'unknown',
  unknown: 'unknown',
}

/** A warning is tested only by the call that it was about: neither a fix that works nor one that fails tells of it. */
function warningResult({ decision, corrected }: Intervention, ending: Ending): keyof Warnings {
  const result = WARNING_RESULTS[decision === 'deny' && ending === 'unknown' ? 'stopped' : ending]
  return corrected && result !== 'stopped' ? 'corrected' : result
}

/** The row of the call that tested a row's warning: after a pause, its unchanged repeat, unless that has a warning of its own. */
export function testedAt({ table, catalog }: StatsData, row: number): number {
  const answer = table.stops.get(row)?.action === 'pause' && table.answers.get(catalog.columns.id[row] ?? 0)
  const isTest =
    answer &&
    answer.as === 'repeat' &&
    catalog.columns.type[answer.row] &&
    !table.interventions.get(answer.row)?.warning
  return isTest ? answer.row : row
}

export interface EndedIntervention extends Intervention {
  ending: Ending
  /** What became of its warning, if it has one. */
  proved: keyof Warnings
}

/** What was said before a call, and how the call ended. An observation's account counts only without a decision. */
export function interventionAt(data: StatsData, row: number): EndedIntervention | undefined {
  const intervention = data.table.interventions.get(row)
  if (!intervention) return undefined
  const { observation, decision } = callAt(data, row)
  if (decision >= 0 && decision !== row) return undefined
  const tested = endingAt(data, callAt(data, testedAt(data, row)).observation)
  return { ...intervention, ending: endingAt(data, observation), proved: warningResult(intervention, tested) }
}

export const startOf = (since: string | undefined): number => (since ? Date.parse(since) : -Infinity)
