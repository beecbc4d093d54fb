import { existsSync, rmSync, writeFileSync } from 'node:fs'
import { typeCode } from '../store/catalog.js'
import type { Forgotten } from '../store/records.js'
import type { Daemon } from './daemon.js'

export const DAY_MS = 86_400_000

/** Erases all that the tombstones cover. Each step can be repeated, so a daemon that is killed leaves it to the next. */
async function erase(daemon: Daemon): Promise<number> {
  const { store, memory, paths } = daemon
  const rows = daemon.tombstones.rowsToErase(store.catalog)
  const { type, fold, outcome } = store.catalog.columns
  const observations = rows.filter((row) => type[row] === typeCode('observation'))
  const calls = observations.filter((row) => outcome[row]).length
  if (rows.length) {
    await daemon.indexer.purge(
      observations.map((row) => fold[row] ?? 0),
      async () => {
        await store.erase(rows)
        memory.dropSnapshot()
      },
    )
    await memory.relearn()
    daemon.saveSnapshots()
  }
  daemon.guarded('A listener', () => daemon.emit('rebuilt'))
  rmSync(paths.erasing, { force: true })
  return calls
}

/** Forgets for good. Resolves, to the number of calls erased, once they are off the disk. */
export function forget(daemon: Daemon, tombstones: Forgotten[]): Promise<number> {
  return daemon.maintain(() => {
    writeFileSync(daemon.paths.erasing, '')
    const at = new Date().toISOString()
    daemon.append(tombstones.map((data) => ({ type: 'forgotten', at, data })))
    daemon.store.journal.sync()
    return erase(daemon)
  })
}

async function applyRetention(daemon: Daemon): Promise<void> {
  const days = daemon.settings().retentionDays
  const cutoff = Date.now() - (days ?? Infinity) * DAY_MS
  // Erasing rewrites the store, so it is done once a day at most.
  if (!days || cutoff - daemon.tombstones.cutoff() < DAY_MS) return
  await forget(daemon, [{ before: new Date(cutoff).toISOString() }])
}

/** Finishes an erasure that was interrupted, and applies the retention setting now and daily. */
export function startForgetting(daemon: Daemon): void {
  if (existsSync(daemon.paths.erasing)) daemon.guarded('Erasing', () => daemon.maintain(() => erase(daemon)))
  const retain = () => daemon.guarded('Applying retention', () => applyRetention(daemon))
  retain()
  setInterval(retain, DAY_MS / 4)
}
