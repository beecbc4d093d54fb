import { isDeepStrictEqual } from 'node:util'
import { observationFrom } from '../observer/from-report.js'
import { typeCode } from '../store/catalog.js'
import { paced } from '../store/pace.js'
import type { ExtraRecord, ImportRequest, ImportResult } from '../toolcall/maintenance.js'
import type { Observation } from '../toolcall/observation.js'
import { redact } from '../toolcall/redact.js'
import { sanitiseCall } from '../toolcall/sanitise.js'
import { type Admission, admission } from './admission.js'
import type { Daemon } from './daemon.js'
import { importTombstones } from './import-tombstones.js'
import { record } from './record.js'

/** Parallel calls end out of order all the time, and lessons bear that. */
const DISORDER_MS = 60_000
/** Observations to a write: few enough that a hook is not kept waiting behind them. */
const WRITE_GROUP = 25

function latestCallTime({ store: { catalog } }: Daemon): number {
  const { type, at } = catalog.columns
  const observation = typeCode('observation')
  let latest = -Infinity
  for (let row = 0; row < catalog.rows; row++) if (type[row] === observation) latest = Math.max(latest, at[row] ?? 0)
  return latest
}

type KeptRecord = Exclude<ExtraRecord, { type: 'forgotten' }>

function cleaned(extra: KeptRecord): KeptRecord {
  if (extra.type === 'instruction') return { ...extra, data: { ...extra.data, text: redact(extra.data.text) } }
  const { note, call } = extra.data
  return {
    ...extra,
    data: { ...extra.data, ...(note && { note: redact(note) }), ...(call && { call: sanitiseCall(call) }) },
  }
}

/** A flag holds a copy of its call, so it would bring back one that may not be stored. */
function mayRestore({ tombstones }: Daemon, extra: KeptRecord, mayStore: Admission): boolean {
  if (extra.type !== 'feedback') return true
  const { target: id, call } = extra.data
  return call ? mayStore({ ...call, id }) : !tombstones.hasId(id)
}

/** Adds the feedback and instructions that are not stored yet. */
function restore(daemon: Daemon, extras: KeptRecord[], mayStore: Admission) {
  const allowed = extras.filter((extra) => mayRestore(daemon, extra, mayStore))
  const stored = [...new Set(allowed.map(({ type }) => type))].flatMap((type) => [...daemon.store.select({ type })])
  const isStored = ({ at, data }: KeptRecord) =>
    stored.some((known) => known.at === at && isDeepStrictEqual(known.data, data))
  const fresh = allowed.map(cleaned).filter((extra) => !isStored(extra))
  daemon.append(fresh)
  return { restored: fresh.length, known: allowed.length - fresh.length, skipped: extras.length - allowed.length }
}

function* inGroups<Item>(items: Item[]): Generator<Item[]> {
  for (let start = 0; start < items.length; start += WRITE_GROUP) yield items.slice(start, start + WRITE_GROUP)
}

/** Adds what is not stored yet. The observations have been through `observationFrom`. */
export async function importObserved(
  daemon: Daemon,
  observations: Observation[],
  records: ExtraRecord[],
): Promise<ImportResult> {
  daemon.indexer.standBack()
  const mayStore = admission(daemon)
  const forgotten = records.flatMap((extra) => (extra.type === 'forgotten' ? [extra.data] : []))
  const extras = records.filter((extra) => extra.type !== 'forgotten')
  // Tombstones go first, as they may cover a flag in the same batch.
  const result = { added: 0, ...(await importTombstones(daemon, forgotten)), ...restore(daemon, extras, mayStore) }
  let latest = latestCallTime(daemon)
  let disordered = result.restored > 0

  await paced(inGroups(observations), (group) => {
    const fresh = new Map<string, Observation>()
    for (const observation of group) {
      const { id, timestamp } = observation
      if (fresh.has(id)) result.known++
      else if (daemon.store.observation(id)) {
        record(daemon, observation, { secondHand: true })
        result.known++
      } else if (!mayStore(observation)) result.skipped++
      else {
        fresh.set(id, observation)
        disordered ||= Date.parse(timestamp) < latest - DISORDER_MS
        latest = Math.max(latest, Date.parse(timestamp))
      }
    }
    daemon.append([...fresh.values()].map((data) => ({ type: 'observation', at: data.timestamp, data })))
    result.added += fresh.size
  })
  if (disordered) daemon.memory.markStale()
  return result
}

export async function importBatch(daemon: Daemon, { reports, records }: ImportRequest): Promise<ImportResult> {
  const observations: Observation[] = []
  await paced(reports, (report) => observations.push(observationFrom(report)))
  return importObserved(daemon, observations, records)
}
