import { existsSync, rmSync, writeFileSync } from 'node:fs'
import { retentionCutoff } from '../../settings/retention.js'
import { hideRows } from '../../store/catalog.js'
import type { Forgotten } from '../../store/records.js'
import { Tombstones } from '../../store/tombstones.js'
import { DAY_MS } from '../../toolcall/time.js'
import type { Daemon } from '../state/daemon.js'
import { callsIn, withFeedback } from './forget-plan.js'

/**
 * Takes rows, given in order, out of every projection and the journal. Call it inside `daemon.maintain`. They are hidden
 * first, since the rewrite can take minutes or fail. Each step can be repeated, so a killed daemon leaves it to the next.
 */
export async function eraseRows(daemon: Daemon, rows: number[]): Promise<number> {
  const { store, indexer, projections } = daemon
  const calls = callsIn(store.catalog, rows).calls.length
  hideRows(store.catalog, rows)
  await indexer.exclusively(async () => {
    await projections.forget(rows)
    if (rows.length) await store.erase(rows)
  })
  daemon.saveSnapshots()
  daemon.guarded('A listener', () => daemon.emit('rebuilt'))
  return calls
}

/** Erases all that the tombstones cover. */
async function erase(daemon: Daemon): Promise<number> {
  const calls = await eraseRows(daemon, daemon.tombstones.rowsToErase(daemon.store.catalog))
  rmSync(daemon.paths.erasing, { force: true })
  return calls
}

/** Journals tombstones, without erasing anything. */
export function bury(daemon: Daemon, tombstones: Forgotten[]): void {
  const at = new Date().toISOString()
  daemon.append(tombstones.map((data) => ({ type: 'forgotten', at, data })))
  daemon.store.journal.sync()
}

/** Forgets for good. Resolves, to the number of calls erased, once they are off the disk. */
export function forget(daemon: Daemon, tombstones: Forgotten[]): Promise<number> {
  return daemon.maintain(async () => {
    if (!tombstones.length) return 0
    await daemon.projections.current()
    writeFileSync(daemon.paths.erasing, '')
    // Before the tombstones, or a daemon killed in between would start with the lessons of forgotten calls.
    daemon.projections.dropSnapshot()
    bury(daemon, withFeedback(daemon, tombstones))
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
