import { existsSync, rmSync, writeFileSync } from 'node:fs'
import { emptyKnowledge, evidenceOf, learn } from '../advisor/advisor.js'
import { purgeTables } from '../indexer/rebuild.js'
import { typeCode } from '../store/catalog.js'
import { keyOf } from '../store/key.js'
import { paced } from '../store/pace.js'
import type { Forgotten } from '../store/records.js'
import { rowsByTime } from '../store/select.js'
import { Fault } from '../toolcall/fault.js'
import type { Daemon } from './daemon.js'

export const DAY_MS = 86_400_000

/** Takes rows, given in order, out of the index, the journal and the lessons. Call it inside `daemon.maintain`. */
export async function eraseRows(daemon: Daemon, rows: number[]): Promise<number> {
  const { store, memory, indexer } = daemon
  const { type, fold, outcome } = store.catalog.columns
  const observations = rows.filter((row) => type[row] === typeCode('observation'))
  const folds = observations.map((row) => fold[row] ?? 0)
  const calls = observations.filter((row) => outcome[row]).length
  if (rows.length) await purgeTables(indexer, folds, () => store.erase(rows))
  // Also when the journal is clean already: a daemon may have been killed just here.
  memory.dropSnapshot()
  await memory.relearn()
  daemon.saveSnapshots()
  daemon.guarded('A listener', () => daemon.emit('rebuilt'))
  return calls
}

/** Erases all that the tombstones cover. Each step can be repeated, so a daemon that is killed leaves it to the next. */
async function erase(daemon: Daemon): Promise<number> {
  const calls = await eraseRows(daemon, daemon.tombstones.rowsToErase(daemon.store.catalog))
  rmSync(daemon.paths.erasing, { force: true })
  return calls
}

/** The calls that an id stands for: itself, or all that a lesson was learned from. */
export async function callsMeantBy({ store, memory, tombstones }: Daemon, id: string): Promise<string[]> {
  if (store.observation(id) || store.decision(id) || tombstones.hasId(id)) return [id]
  await memory.settled()
  const evidence = evidenceOf(memory.knowledge, id)
  if (!evidence)
    throw new Fault(
      'not_found',
      `No call or lesson has the id ${id}. \`advisor search\` and \`advisor lessons\` show ids.`,
      404,
    )
  // A lesson names only its latest evidence, so the rest is watched going by in a replay.
  const calls = new Set(evidence)
  const replayed = emptyKnowledge()
  await paced(rowsByTime(store.catalog), (row) => {
    const record = store.read(row)
    if (record) learn(replayed, record)
    if (record?.type !== 'observation' || record.data.outcome === 'SUCCESS') return
    if (evidenceOf(replayed, id)?.includes(record.data.id)) calls.add(record.data.id)
  })
  return [...calls]
}

/** Erasing nothing for a mistyped name would pass for success, and leave the calls on disk. */
export function requireProject({ store: { catalog }, tombstones }: Daemon, project: string): void {
  if (catalog.columns.project.includes(keyOf(project)) || tombstones.hasProject(project)) return
  const remedy = 'Give its id as `advisor search` shows it, or its folder as ./name.'
  throw new Fault('not_found', `No calls are stored for the project ${project}. ${remedy}`, 404)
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
  const tombstone = { before: new Date(cutoff).toISOString() }
  const { rows, columns } = daemon.store.catalog
  const isExpired = (at: number, row: number) => at < cutoff && columns.project[row] !== 0
  if (columns.at.subarray(0, rows).some(isExpired)) await forget(daemon, [tombstone])
  else daemon.append([{ type: 'forgotten', at: new Date().toISOString(), data: tombstone }])
}

/** Finishes an erasure that was interrupted, and applies the retention setting now and daily. */
export function startForgetting(daemon: Daemon): void {
  if (existsSync(daemon.paths.erasing)) daemon.guarded('Erasing', () => daemon.maintain(() => erase(daemon)))
  const retain = () => daemon.guarded('Applying retention', () => applyRetention(daemon))
  retain()
  setInterval(retain, DAY_MS / 4)
}
