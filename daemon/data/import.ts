import { isDeepStrictEqual } from 'node:util'
import { observeRedacted, type RedactedReport, redactedFrom } from '../../observer/from-report.js'
import { typeCode } from '../../store/catalog.js'
import { callRecord, cleanRecord } from '../../store/clean-record.js'
import { paced } from '../../store/pace.js'
import type { JournalRecord, RecordOf } from '../../store/records.js'
import type { Arrival } from '../../store/store.js'
import {
  type ExtraRecord,
  emptyImportResult,
  type ImportRequest,
  type ImportResult,
} from '../../toolcall/maintenance.js'
import type { Daemon } from '../state/daemon.js'
import { admission } from './admission.js'
import { importTombstones } from './import-tombstones.js'
import { record, withKnownId } from './record.js'

/** Records to a write: few enough that a hook is not kept waiting behind them. */
const WRITE_GROUP = 25

type Item = JournalRecord | RedactedReport

/** A call is known by its id. Any other record is known by its time and content. */
const isCall = (each: JournalRecord): each is RecordOf<'observation'> => each.type === 'observation' && !each.amends

/** A test of whether one of these records is in the store already, or has been tested before. */
function duplicateTest({ store }: Daemon, records: JournalRecord[]): (each: JournalRecord) => boolean {
  const rowsAt = new Map<number, number[]>(records.map(({ at }) => [Date.parse(at), []]))
  const { rows, columns } = store.catalog
  for (let row = 0; row < rows && rowsAt.size; row++) rowsAt.get(columns.at[row] ?? 0)?.push(row)
  // As the journal would hold it: without undefined fields, and cleaned by this release.
  const contentOf = (each: JournalRecord) => JSON.parse(JSON.stringify(cleanRecord(each).data))
  const tested = new Set<string>()
  return (each) =>
    tested.size === tested.add(JSON.stringify(each)).size ||
    (rowsAt.get(Date.parse(each.at)) ?? []).some((row) => {
      const stored = columns.type[row] === typeCode(each.type) && store.readAsWritten(row)
      return stored && isDeepStrictEqual(contentOf(stored), contentOf(each))
    })
}

/** A test of whether a record is neither forgotten, expired, nor from a project that has opted out. */
function storableTest(daemon: Daemon, items: Item[]): (each: JournalRecord) => boolean {
  const { tombstones } = daemon
  const mayStore = admission(daemon)
  // A decision names no folder, so it follows the opt-out of its session's.
  const calls = items.flatMap((each) => ('tool' in each ? each : each.type === 'observation' ? each.data : []))
  const places = new Map(
    calls.flatMap(({ session_id, cwd, root }) => (session_id ? [[session_id, { cwd, root }]] : [])),
  )
  return (each) => {
    switch (each.type) {
      case 'observation':
        return mayStore(each.data)
      case 'decision': {
        const place = places.get(each.data.session_id ?? '') ?? { cwd: each.data.project }
        return mayStore({ ...each.data, parameters: {}, ...place })
      }
      case 'feedback': {
        // A flag holds a copy of its call, and would bring back a forgotten one.
        const { target: id, call } = each.data
        return call
          ? mayStore({ ...call, id })
          : !tombstones.hasId(id) && !tombstones.hasLesson(id, Date.parse(each.at))
      }
      case 'instruction':
      case 'moved':
        return true
      // `importTombstones` takes these.
      case 'forgotten':
        return false
    }
  }
}

/** Adds the records that are not stored yet, in the order given. They hold no secrets. */
async function importRecords(daemon: Daemon, given: Item[], arrival: Arrival) {
  // Which edits a call undid can be told only from all the edits before it.
  await daemon.projections.built()
  daemon.indexer.standBack()
  // Tombstones go first, as they may cover a record of the same batch.
  const stated = given.flatMap((each) => ('tool' in each ? [] : each))
  const forgotten = stated.flatMap((each) => (each.type === 'forgotten' ? [each.data] : []))
  const result: ImportResult = { ...emptyImportResult(), ...(await importTombstones(daemon, forgotten)) }
  const isStorable = storableTest(daemon, given)
  const isDuplicate = duplicateTest(
    daemon,
    stated.filter((each) => !isCall(each)),
  )
  const pending: JournalRecord[] = []
  const flush = () => daemon.append(pending.splice(0), arrival)

  function take(each: JournalRecord): keyof ImportResult | undefined {
    if (each.type === 'forgotten') return undefined
    if (each.type === 'observation') {
      const { id } = each.data
      if (pending.some((other) => other.type === 'observation' && other.data.id === id)) flush()
      // An edit is amended by the call that undid it, which may be pending.
      if (each.amends) flush()
      const stored = daemon.store.observation(id)
      if (stored && !each.amends) {
        record(daemon, each.data, { secondHand: true })
        return 'known'
      }
      if (!isStorable(each)) return each.amends ? undefined : 'skipped'
      if (stored && (stored.outcome !== each.amends || isDuplicate(each))) return undefined
      pending.push({ ...each, amends: stored?.outcome })
      return stored ? undefined : 'added'
    }
    // Counts of known and skipped decisions would only repeat those of their calls.
    const isDecision = each.type === 'decision'
    if (!isStorable(each)) return isDecision ? undefined : 'skipped'
    if (isDuplicate(each)) return isDecision ? undefined : 'known'
    pending.push(each)
    return isDecision ? 'decisions' : 'restored'
  }

  await paced(given, (each) => {
    // Observed just before it is learned, while its parsed command is still at hand.
    const counted = take('tool' in each ? callRecord(observeRedacted(withKnownId(daemon, each))) : each)
    if (counted) result[counted]++
    if (pending.length >= WRITE_GROUP) flush()
  })
  flush()
  return result
}

/** For `advisor import`, which has redacted the calls in its own process. */
export async function importRedacted(daemon: Daemon, items: (ExtraRecord | RedactedReport)[], isBulk = false) {
  const clean: Item[] = []
  await paced(items, (each) => clean.push('tool' in each || each.type === 'observation' ? each : cleanRecord(each)))
  return importRecords(daemon, clean, isBulk ? 'bulk' : 'past')
}

export async function importBatch(daemon: Daemon, { reports, records }: ImportRequest): Promise<ImportResult> {
  const clean: Item[] = []
  await paced(records, (each) => clean.push(cleanRecord(each)))
  await paced(reports, (report) => clean.push(redactedFrom(report)))
  return importRecords(daemon, clean, 'past')
}
