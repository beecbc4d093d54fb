import { keyOf } from '../../store/key.js'
import { findRow } from '../../store/key-table.js'
import { paced } from '../../store/pace.js'
import type { JournalRecord } from '../../store/records.js'
import { selectRows } from '../../store/select.js'
import type { Withdrawal } from '../../team/exchange-format.js'
import { type Incoming, isReceived, judged, receivedId } from '../../team/incoming.js'
import type { Daemon } from '../state/daemon.js'
import { admission } from './admission.js'
import { eraseRows } from './forget.js'

const APPEND_AT_ONCE = 20

/** Stores other members' calls that are new, not forgotten here, and of a project that takes part. Tells how many. */
export async function takeIn(daemon: Daemon, calls: Incoming[], projects: Set<string>, isBulk = false) {
  daemon.indexer.standBack()
  const mayStore = admission(daemon)
  const batch = new Map<string, JournalRecord>()
  const taken = { received: 0, rejected: 0 }
  const flush = () => {
    daemon.append([...batch.values()], isBulk ? 'bulk' : 'past')
    taken.received += batch.size
    batch.clear()
  }
  await paced(calls, (call) => {
    const data = judged(call).observation
    if (!data) taken.rejected++
    if (!data || !projects.has(data.project) || daemon.store.observation(data.id) || !mayStore(data)) return
    if (batch.set(data.id, { type: 'observation', at: data.timestamp, data }).size >= APPEND_AT_ONCE) flush()
  })
  flush()
  daemon.store.journal.sync()
  return taken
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
      const record = store.readAsWritten(row)
      if (record?.type !== 'observation') return
      const { id, project } = record.data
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
