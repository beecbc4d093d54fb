import { existsSync, rmSync, writeFileSync } from 'node:fs'
import { emptyLearnedState, evidenceOf, learn } from '../advisor/index.js'
import { purgeTables } from '../indexer/rebuild.js'
import { DAY_MS, retentionCutoff } from '../settings/retention.js'
import { type Catalog, hideRows, isCallRow } from '../store/catalog.js'
import { paced } from '../store/pace.js'
import type { Forgotten } from '../store/records.js'
import { rowsByTime } from '../store/select.js'
import { Tombstones } from '../store/tombstones.js'
import { Fault } from '../toolcall/fault.js'
import type { Daemon } from './daemon.js'

/** How many calls these rows are of. A call that was denied has only a decision. */
const callsIn = (catalog: Catalog, rows: number[]): number =>
  new Set(rows.filter((row) => isCallRow(catalog, row)).map((row) => catalog.columns.id[row])).size

async function takeOffDisk({ store, indexer }: Daemon, rows: number[]): Promise<void> {
  const folds = rows.flatMap((row) => store.catalog.columns.fold[row] || [])
  if (rows.length) await purgeTables(indexer, folds, () => store.erase(rows))
}

function relearn({ memory }: Daemon): Promise<void> {
  memory.dropSnapshot()
  return memory.relearn()
}

function announce(daemon: Daemon): void {
  daemon.saveSnapshots()
  daemon.guarded('A listener', () => daemon.emit('rebuilt'))
}

/** Takes rows, given in order, out of the index, the journal and the lessons. Call it inside `daemon.maintain`. */
export async function eraseRows(daemon: Daemon, rows: number[]): Promise<number> {
  const calls = callsIn(daemon.store.catalog, rows)
  await takeOffDisk(daemon, rows)
  await relearn(daemon)
  announce(daemon)
  return calls
}

/**
 * Erases all that the tombstones cover. The rows are hidden first, since the rewrite can take minutes or fail.
 * Each step can be repeated, so a daemon that is killed leaves it to the next.
 */
async function erase(daemon: Daemon): Promise<number> {
  const { catalog } = daemon.store
  const rows = daemon.tombstones.rowsToErase(catalog)
  const calls = callsIn(catalog, rows)
  hideRows(catalog, rows)
  await relearn(daemon)
  await takeOffDisk(daemon, rows)
  announce(daemon)
  rmSync(daemon.paths.erasing, { force: true })
  return calls
}

/** The calls that an id stands for: itself, or all that a lesson was learned from. */
export async function callsMeantBy({ store, memory, tombstones }: Daemon, id: string): Promise<string[]> {
  if (store.observation(id) || store.decision(id) || tombstones.hasId(id)) return [id]
  await memory.settled()
  const evidence = evidenceOf(memory.learned, id)
  if (!evidence)
    throw new Fault(
      'not_found',
      `No call or lesson has the id ${id}. \`advisor search\` and \`advisor lessons\` show ids.`,
      404,
    )
  // A lesson names only its latest evidence, so the rest is watched going by in a replay.
  const calls = new Set(evidence)
  const replayed = emptyLearnedState()
  await paced(rowsByTime(store.catalog), (row) => {
    const record = store.read(row)
    if (record) learn(replayed, record)
    if (record?.type !== 'observation' || record.data.outcome === 'SUCCESS') return
    if (evidenceOf(replayed, id)?.includes(record.data.id)) calls.add(record.data.id)
  })
  return [...calls]
}

/** Journals tombstones, without erasing anything. */
export function bury(daemon: Daemon, tombstones: Forgotten[]): void {
  const at = new Date().toISOString()
  daemon.append(tombstones.map((data) => ({ type: 'forgotten', at, data })))
  daemon.store.journal.sync()
}

/** Forgets for good. Resolves, to the number of calls erased, once they are off the disk. */
export function forget(daemon: Daemon, tombstones: Forgotten[]): Promise<number> {
  return daemon.maintain(() => {
    writeFileSync(daemon.paths.erasing, '')
    // Before the tombstones, or a daemon killed in between would start with the lessons of forgotten calls.
    daemon.memory.dropSnapshot()
    bury(daemon, tombstones)
    return erase(daemon)
  })
}

/** Leaves no cutoff behind, since that would outlast the setting. */
async function applyRetention(daemon: Daemon): Promise<void> {
  const cutoff = retentionCutoff(daemon.settings())
  // Erasing rewrites the store, so it is done once a day at most.
  if (cutoff === -Infinity || cutoff - daemon.tombstones.expired < DAY_MS) return
  const expired = new Date(cutoff).toISOString()
  await daemon.maintain(async () => {
    const rows = Tombstones.of([{ before: expired }]).rowsToErase(daemon.store.catalog)
    if (!rows.length) return
    writeFileSync(daemon.paths.erasing, '')
    await eraseRows(daemon, rows)
    rmSync(daemon.paths.erasing, { force: true })
    bury(daemon, [{ expired }])
  })
}

/** Finishes an erasure that was interrupted, and applies the retention setting now and daily. */
export function startForgetting(daemon: Daemon): void {
  if (existsSync(daemon.paths.erasing)) daemon.guarded('Erasing', () => daemon.maintain(() => erase(daemon)))
  const retain = () => daemon.guarded('Applying retention', () => applyRetention(daemon))
  retain()
  setInterval(retain, DAY_MS / 4)
}
