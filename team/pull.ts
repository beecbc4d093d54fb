import { type IncomingRow, MAX_BATCH_ROWS, type Withdrawal } from './exchange-format.js'
import type { Round } from './round.js'
import type { Cursor } from './state.js'
import { openTable, readAfter } from './tables.js'

const PARALLEL_TABLES = 16
const START: Cursor = { seq: 0, stamp: '' }

export interface Pulled {
  received: number
  /** Rows that were malformed, or neither a mistake nor a success. */
  rejected: number
  erased: number
}

async function readTables(
  { store, projects, complain }: Round,
  cursors: Record<string, Cursor>,
): Promise<IncomingRow[]> {
  const waiting = Object.entries(cursors)
  const found: IncomingRow[][] = []
  const read = async (name: string, from: Cursor) => {
    const table = await openTable(store, name)
    if (!table) return
    const { rows, cursor } = await readAfter(table, from, projects)
    // Of a row that was withdrawn and shared again, the last word counts.
    found.push([...new Map(rows.map(({ seq: _seq, ...row }) => [row.id, { ...row, table: name }])).values()])
    cursors[name] = cursor
  }
  const work = async () => {
    for (let next = waiting.pop(); next; next = waiting.pop()) {
      const [name, from] = next
      // The second try is for a table whose owner swept it during the first.
      await read(name, from)
        .catch(() => read(name, from))
        .catch((error) => complain(`read the table ${name}`, error))
    }
  }
  await Promise.all(Array.from({ length: PARALLEL_TABLES }, work))
  return found.flat()
}

/** Lessons are learned in order of time. The daemon checks the records; this only sorts them. */
const byTime = (rows: IncomingRow[]): IncomingRow[] =>
  rows
    .map((row) => ({ row, at: Date.parse(/"timestamp":"([^"]{1,40})"/.exec(row.record)?.[1] ?? '') || 0 }))
    .sort((a, b) => a.at - b.at)
    .map(({ row }) => row)

/** Takes in what the other members wrote since the last sync. The cursors move only once the daemon has it all. */
export async function pull(round: Round, listed: string[]): Promise<Pulled> {
  const { daemon, state, projects, save } = round
  const others = listed.filter((name) => !round.isOwn(name))
  const widened = projects.some((project) => !state.projects.includes(project))
  const cursors = Object.fromEntries(others.map((name) => [name, (!widened && state.cursors[name]) || START]))
  const gone = Object.keys(state.cursors).filter((name) => !listed.includes(name))
  const rows = await readTables(round, cursors)

  const withdrawal: Withdrawal = {
    rows: rows.filter(({ record }) => !record).map(({ table, id }) => ({ table, id })),
    tables: gone,
    projects: state.projects.filter((project) => !projects.includes(project)),
  }
  const { erased } = await daemon.post<Pulled>('/team/withdrawals', withdrawal)
  const pulled = { received: 0, rejected: 0, erased }
  const records = byTime(rows.filter(({ record }) => record))
  for (let start = 0; start < records.length; start += MAX_BATCH_ROWS) {
    const batch = await daemon.post<Pulled>('/team/incoming', { rows: records.slice(start, start + MAX_BATCH_ROWS) })
    pulled.received += batch.received
    pulled.rejected += batch.rejected
  }
  save({ cursors, projects })
  return pulled
}
