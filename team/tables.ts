import { readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { type Connection, connect, type Table } from '@lancedb/lancedb'
import { Table as ArrowTable, makeVector, Utf8, vectorFromArray } from 'apache-arrow'
import { isBucket } from '../settings/team.js'
import { messageOf } from '../toolcall/fault.js'
import { MAX_RECORD_LENGTH, type Outgoing, type SharedRow, TABLE_NAME } from './exchange-format.js'
import type { Location } from './location.js'
import type { Cursor } from './state.js'

/** The most that one sync takes from one table. The rest follows with the next. */
const MAX_ROWS_PER_READ = 50_000
const MAX_NAME_LENGTH = 4096
/** Each append is a file more for every reader, until the table is compacted. */
const COMPACT_EVERY_VERSIONS = 32

/** `seq` rises with every row written, so that a reader can ask for what is new. */
type Row = SharedRow & { seq: number }

export function openStore({ uri, storageOptions, keys }: Location): Promise<Connection> {
  // LanceDB fills gaps from these, and would mix another account's token or endpoint with the team's keys.
  if (keys) for (const name of Object.keys(process.env)) if (name.startsWith('AWS_')) delete process.env[name]
  return connect(uri, { storageOptions })
}

export const memberTables = async (store: Connection): Promise<string[]> =>
  (await store.tableNames()).filter((name) => TABLE_NAME.test(name))

/** Nothing for a table whose first write has not finished. */
export const openTable = (store: Connection, name: string): Promise<Table | undefined> =>
  store.openTable(name).catch((error) => {
    if (!/^Table '.*' was not found|Not found: .*_versions\b(?!\/)/.test(messageOf(error))) throw error
    return undefined
  })

async function rowsOf(query: ReturnType<Table['query']>): Promise<Row[]> {
  const found = await query.select(['seq', 'id', 'project', 'record']).toArrow()
  const column = (name: string): unknown[] => [...(found.getChild(name) ?? [])]
  const [ids, projects, records] = [column('id'), column('project'), column('record')]
  return column('seq').map((seq, index) => ({
    seq: Number(seq),
    id: String(ids[index]),
    project: String(projects[index]),
    record: String(records[index]),
  }))
}

/** The rows of these projects and the tombstones after a cursor, and the cursor after them. */
export async function readAfter(table: Table, cursor: Cursor, projects: string[]) {
  const stamp = `${await table.version()} ${await table.countRows()}`
  if (stamp === cursor.stamp) return { rows: [], cursor }
  const wanted = ['', ...projects].map((project) => `'${project.replaceAll("'", "''")}'`)
  const bounded = `length(record) <= ${MAX_RECORD_LENGTH} AND length(id) <= ${MAX_NAME_LENGTH}`
  const rows = await rowsOf(
    table
      .query()
      .where(`seq > ${cursor.seq} AND seq <= ${Number.MAX_SAFE_INTEGER} AND project IN (${wanted}) AND ${bounded}`)
      .orderBy({ columnName: 'seq', ascending: true })
      .limit(MAX_ROWS_PER_READ),
  )
  return { rows, cursor: { seq: rows.at(-1)?.seq ?? cursor.seq, stamp: rows.length < MAX_ROWS_PER_READ ? stamp : '' } }
}

/** The ids that a member shares now, and the last `seq` that it used. */
export async function contentsOf(table?: Table): Promise<{ shared: string[]; seq: number }> {
  const rows: Row[] = (await table?.query().select(['seq', 'id', 'project']).toArray()) ?? []
  return {
    shared: rows.filter(({ project }) => project).map(({ id }) => id),
    seq: rows.reduce((last, { seq }) => Math.max(last, seq), 0),
  }
}

function batchOf(rows: Row[]): ArrowTable {
  const texts = (name: keyof SharedRow) =>
    vectorFromArray(
      rows.map((row) => row[name]),
      new Utf8(),
    )
  const seq = makeVector(Float64Array.from(rows, (row) => row.seq))
  return new ArrowTable({ seq, id: texts('id'), project: texts('project'), record: texts('record') })
}

/** One commit. `anew` writes the whole table again, which is how rows leave: a delete keeps their bytes. */
export async function publish(
  store: Connection,
  { name, table, seq, anew }: { name: string; table?: Table; seq: number; anew: boolean },
  { rows, withdrawn }: Outgoing,
): Promise<Table> {
  // From the clock, so that a table that was deleted and made again does not start below its readers' cursors.
  const first = Math.max(seq + 1, Date.now() * 1000)
  const tombstones = withdrawn.map((id) => ({ id, project: '', record: '' }))
  const fresh = [...tombstones, ...rows].map((row, index) => ({ ...row, seq: first + index }))
  if (!table) return store.createTable(name, batchOf(fresh), { mode: 'overwrite' })
  if (anew) {
    const replaced = new Set(fresh.map(({ id }) => id))
    const kept = (await rowsOf(table.query())).filter(({ id }) => !replaced.has(id))
    await table.add(batchOf([...kept, ...fresh]), { mode: 'overwrite' })
  } else await table.add(batchOf(fresh))
  return table
}

export const isFragmented = async (table: Table): Promise<boolean> =>
  (await table.version()) % COMPACT_EVERY_VERSIONS === 0

/** Removes older versions and what a killed writer left. Safe only for the table's one writer. */
export async function sweep(table: Table, { uri }: Location): Promise<void> {
  await table.optimize({ cleanupOlderThan: new Date(), deleteUnverified: true })
  if (isBucket(uri)) return
  // In a folder, a data file has a temporary name until it is whole, and LanceDB's cleanup passes over those.
  const data = join(uri, `${table.name}.lance`, 'data')
  for (const file of readdirSync(data)) if (!file.endsWith('.lance')) rmSync(join(data, file), { force: true })
}
