import { keyOf } from '../store/key.js'
import { findRow } from '../store/key-table.js'
import { paced } from '../store/pace.js'
import type { JournalRecord } from '../store/records.js'
import { selectRows } from '../store/select.js'
import type { IncomingRow, Withdrawal } from '../team/exchange-format.js'
import { isReceived, received, receivedId } from '../team/incoming.js'
import type { Daemon } from './daemon.js'
import { eraseRows } from './forget.js'

const APPEND_AT_ONCE = 20

function latestCallTime({ store }: Daemon, projects: Set<string>): number {
  const { rows, columns } = store.catalog
  const keys = new Set([...projects].map(keyOf))
  let latest = -Infinity
  for (let row = 0; row < rows; row++) {
    if (columns.outcome[row] && keys.has(columns.project[row] ?? 0)) latest = Math.max(latest, columns.at[row] ?? 0)
  }
  return latest
}

/** Stores other members' rows that are sound, new, not forgotten here, and of a project that takes part. */
export async function takeIn(daemon: Daemon, rows: IncomingRow[], projects: Set<string>) {
  const result = { received: 0, rejected: 0 }
  const latest = latestCallTime(daemon, projects)
  const batch = new Map<string, JournalRecord>()
  const flush = () => {
    daemon.append([...batch.values()])
    result.received += batch.size
    batch.clear()
  }
  let disordered = false
  await paced(rows, (row) => {
    if (!projects.has(row.project) || daemon.store.observation(receivedId(row.table, row.id))) return
    const data = received(row, Date.now())
    if (!data) result.rejected++
    if (!data || daemon.tombstones.covers(data)) return
    disordered ||= Date.parse(data.timestamp) < latest
    if (batch.set(data.id, { type: 'observation', at: data.timestamp, data }).size >= APPEND_AT_ONCE) flush()
  })
  flush()
  daemon.store.journal.sync()
  if (disordered) daemon.memory.markStale()
  return result
}

/** Erases other members' records from the disk. It leaves no tombstone here, since they may be shared again. */
export async function withdraw(daemon: Daemon, { rows, tables, projects }: Withdrawal): Promise<number> {
  if (!rows.length && !tables.length && !projects.length) return 0
  return daemon.maintain(async () => {
    const { store } = daemon
    const found = new Set<number>()
    await paced(rows, ({ table, id }) => {
      found.add(findRow(store.catalog.observationById, store.catalog.columns.id, keyOf(receivedId(table, id))))
    })
    found.delete(-1)
    const prefixes = tables.map((table) => receivedId(table, ''))
    await paced(tables.length || projects.length ? selectRows(store.catalog, { type: 'observation' }) : [], (row) => {
      const { id = '', project = '' } = store.observationAt(row) ?? {}
      if (isReceived(id) && (projects.includes(project) || prefixes.some((prefix) => id.startsWith(prefix))))
        found.add(row)
    })
    return found.size
      ? eraseRows(
          daemon,
          [...found].sort((a, b) => a - b),
        )
      : 0
  })
}
