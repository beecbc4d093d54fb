import { randomUUID } from 'node:crypto'
import { hookIdsOf } from '../../agents/index.js'
import { observationFrom, type StatedReport } from '../../observer/from-report.js'
import { keyOf } from '../../store/key.js'
import type { Observation, Outcome } from '../../toolcall/observation.js'
import type { Daemon } from '../state/daemon.js'
import { edits } from '../state/projections.js'
import { admission } from './admission.js'
import { withSpared } from './untracked.js'

/** `skipped`: forgotten, or from a project that has opted out. */
export type Recorded = 'added' | 'amended' | 'known' | 'skipped'

export interface RecordOptions {
  /** A second account of a call, such as a transcript's: it replaces only an outcome that was not known. */
  secondHand?: boolean
  /** Has the last word on the observation, after the observer. */
  adjust?(observation: Observation): Observation
}

export const definedFields = <Fields extends object>(fields: Fields): Partial<Fields> =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Partial<Fields>

/** Whether a second account of this call has nothing to add. */
export const isSettled = (stored?: Observation): boolean => stored !== undefined && stored.outcome !== 'UNKNOWN'

/** A transcript's call with the id under which it is already stored, or has been forgotten. */
export function withKnownId<Report extends { id?: string; agent?: string }>(
  { store, tombstones }: Daemon,
  report: Report,
): Report {
  const others = report.id && report.agent ? hookIdsOf(report.agent, report.id) : []
  const id =
    others.length && [report.id ?? '', ...others].find((one) => store.holds(keyOf(one)) || tombstones.hasId(one))
  return id ? { ...report, id } : report
}

/** An agent says SUCCESS of an edit however often it is asked, also after the edit was undone. */
const changes = (stored: Outcome, stated: Outcome): boolean =>
  stated !== stored && stated !== 'UNKNOWN' && !(stored === 'ROLLED_BACK' && stated === 'SUCCESS')

/** An amendment may leave out what was said the first time, but its result is its own. */
function amended(stored: Observation, report: StatedReport): StatedReport {
  const { output, exit_code, cause, check, checks, blocked_by, rolled_back_by, ...kept } = stored
  return { ...kept, ...report, ...definedFields(kept), ...definedFields(report), timestamp: stored.timestamp }
}

/** Takes a finished call through redaction and the observer into the journal, once. */
export function record(
  daemon: Daemon,
  report: StatedReport,
  options: RecordOptions = {},
): { id: string; recorded: Recorded } {
  const id = report.id ?? randomUUID()
  const stored = report.id === undefined ? undefined : daemon.store.observation(id)
  if (options.secondHand && isSettled(stored)) return { id, recorded: 'known' }

  const observed = observationFrom({ ...(stored ? amended(stored, report) : report), id })
  const mayStore = admission(daemon)
  if (!mayStore(observed)) return { id, recorded: 'skipped' }
  const data = withSpared(options.adjust?.(observed) ?? observed, daemon.projections.get(edits))
  if (stored && !changes(stored.outcome, data.outcome)) return { id, recorded: 'known' }

  const at = stored ? (report.timestamp ?? new Date().toISOString()) : data.timestamp
  daemon.append([{ type: 'observation', at, data, amends: stored?.outcome }])
  return { id, recorded: stored ? 'amended' : 'added' }
}
