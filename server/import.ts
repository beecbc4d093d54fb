import { hash } from 'node:crypto'
import { isDeepStrictEqual } from 'node:util'
import { typeCode } from '../store/catalog.js'
import { paced } from '../store/pace.js'
import type { ExtraRecord, ImportRequest, ImportResult } from '../toolcall/maintenance.js'
import { redact } from '../toolcall/redact.js'
import { sanitiseCall } from '../toolcall/sanitise.js'
import type { Daemon } from './daemon.js'
import { forget } from './forget.js'
import { record } from './record.js'

/** Parallel calls end out of order all the time, and lessons bear that. */
const DISORDER_MS = 60_000

function latestCallTime({ store: { catalog } }: Daemon): number {
  const { type, at } = catalog.columns
  const observation = typeCode('observation')
  let latest = -Infinity
  for (let row = 0; row < catalog.rows; row++) if (type[row] === observation) latest = Math.max(latest, at[row] ?? 0)
  return latest
}

function cleaned(extra: ExtraRecord): ExtraRecord {
  if (extra.type === 'instruction') return { ...extra, data: { ...extra.data, text: redact(extra.data.text) } }
  if (extra.type === 'forgotten') return extra
  const { note, call } = extra.data
  return {
    ...extra,
    data: { ...extra.data, ...(note && { note: redact(note) }), ...(call && { call: sanitiseCall(call) }) },
  }
}

async function importExtras(daemon: Daemon, extras: ExtraRecord[]): Promise<number> {
  const stored = [...new Set(extras.map(({ type }) => type))].flatMap((type) => [...daemon.store.select({ type })])
  const isStored = ({ type, at, data }: ExtraRecord) =>
    stored.some((known) => (type === 'forgotten' || known.at === at) && isDeepStrictEqual(known.data, data))
  const fresh = extras.map(cleaned).filter((extra) => !isStored(extra))
  const tombstones = fresh.flatMap((extra) => (extra.type === 'forgotten' ? [extra.data] : []))
  daemon.append(fresh.filter(({ type }) => type !== 'forgotten'))
  if (tombstones.length) await forget(daemon, tombstones)
  return fresh.length
}

/** Adds what is not stored yet. A report without an id is known by its content, so that a second import adds nothing. */
export async function importBatch(daemon: Daemon, { reports, records }: ImportRequest): Promise<ImportResult> {
  const added = await importExtras(daemon, records)
  const result = { added, known: records.length - added, skipped: 0 }
  let latest = latestCallTime(daemon)
  let disordered = added > 0
  await paced(reports, (report) => {
    const id = report.id ?? hash('sha1', JSON.stringify(report))
    const { recorded } = record(daemon, { ...report, id }, { secondHand: true })
    result[recorded === 'amended' ? 'known' : recorded]++
    if (recorded !== 'added' || !report.timestamp) return
    disordered ||= Date.parse(report.timestamp) < latest - DISORDER_MS
    latest = Math.max(latest, Date.parse(report.timestamp))
  })
  if (disordered) daemon.memory.markStale()
  return result
}
