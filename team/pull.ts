import { sendInBatches } from '../store/batches.js'
import type { IncomingRow, Withdrawal } from './exchange-format.js'
import { type Incoming, judged, received } from './incoming.js'
import type { Cursor } from './state.js'
import type { SyncContext } from './sync-context.js'
import { openTable, readAfter } from './tables.js'

const PARALLEL_TABLES = 16
/** From more than this, the daemon learns after the sync. */
const BULK_ROWS = 10_000
const START: Cursor = { seq: 0, stamp: '' }

export interface Taken {
  received: number
  /** Rows that were malformed, or neither a mistake nor a success. */
  rejected: number
}

export type Pulled = Taken & { erased: number }

async function readTables(
  { store, projects, reportProblem }: SyncContext,
  cursors: Record<string, Cursor>,
): Promise<IncomingRow[]> {
  const waiting = Object.entries(cursors)
  const found: IncomingRow[][] = []
  const read = async (name: string, from: Cursor) => {
    const table = await openTable(store, name)
    if (!table) return
    const { rows, cursor } = await readAfter(table, from, projects)
    // Of a row that was withdrawn and shared again, the latest version counts.
    found.push([...new Map(rows.map(({ seq: _seq, ...row }) => [row.id, { ...row, table: name }])).values()])
    cursors[name] = cursor
  }
  const work = async () => {
    for (let next = waiting.pop(); next; next = waiting.pop()) {
      const [name, from] = next
      // The second try is for a table whose owner swept it during the first.
      await read(name, from)
        .catch(() => read(name, from))
        .catch((error) => reportProblem(`read the table ${name}`, error))
    }
  }
  await Promise.all(Array.from({ length: PARALLEL_TABLES }, work))
  return found.flat()
}

/** Lessons are learned in order of time. The records are checked later; this only sorts them. */
const byTime = (rows: IncomingRow[]): IncomingRow[] =>
  rows
    .map((row) => ({ row, at: Date.parse(/"timestamp":"([^"]{1,40})"/.exec(row.record)?.[1] ?? '') || 0 }))
    .sort((a, b) => a.at - b.at)
    .map(({ row }) => row)

async function sendToDaemon(daemon: SyncContext['daemon'], rows: IncomingRow[]): Promise<Taken> {
  const total = { received: 0, rejected: 0 }
  async function* checked() {
    for (const row of rows) yield received(row, Date.now())
  }
  async function send(calls: Incoming[]): Promise<void> {
    const taken = await daemon.post<Taken>('/team/incoming', { calls, isBulk: rows.length > BULK_ROWS })
    total.received += taken.received
    total.rejected += taken.rejected
  }
  if (rows.length) await sendInBatches(checked(), { send, prepare: judged })
  return total
}

/** Takes in what the other members wrote since the last sync. The cursors move only once the daemon has it all. */
export async function pull(context: SyncContext, listed: string[]): Promise<Pulled> {
  const { daemon, state, projects, save } = context
  const others = listed.filter((name) => !context.isOwn(name))
  const widened = projects.some((project) => !state.projects.includes(project))
  const cursors = Object.fromEntries(others.map((name) => [name, (!widened && state.cursors[name]) || START]))
  const gone = Object.keys(state.cursors).filter((name) => !listed.includes(name))
  const rows = await readTables(context, cursors)

  const withdrawal: Withdrawal = {
    rows: rows.filter(({ record }) => !record).map(({ table, id }) => ({ table, id })),
    tables: gone,
    projects: state.projects.filter((project) => !projects.includes(project)),
  }
  const { erased } = await daemon.post<Pulled>('/team/withdrawals', withdrawal)
  const taken = await sendToDaemon(daemon, byTime(rows.filter(({ record }) => record)))
  save({ cursors, projects })
  return { ...taken, erased }
}
