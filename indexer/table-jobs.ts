import { mkdirSync } from 'node:fs'
import { connect, Session, type Table } from '@lancedb/lancedb'
import { keyOf } from '../store/key.js'
import { paced } from '../store/pace.js'
import { parseRecord } from '../store/records.js'
import * as tables from '../store/table.js'
import type { Observation } from '../toolcall/observation.js'
import { keywordRowsOf, meaningsOf } from './documents.js'
import type { Embedder } from './embedder.js'

/** LanceDB's own defaults are gigabytes. */
const INDEX_CACHE_BYTES = 256n << 20n
const METADATA_CACHE_BYTES = 16n << 20n
const COPY_BATCH_ROWS = 20_000

/** The rows for the observations on these journal lines that the table does not hold yet. */
async function newRows<Row extends tables.Entry>(
  table: Table,
  lines: Uint8Array,
  rowsOf: (observation: Observation) => Row[],
): Promise<Row[]> {
  const rows = new Map<string, Row>()
  await paced(new TextDecoder().decode(lines).split('\n'), (line) => {
    const record = parseRecord(line)
    for (const row of record?.type === 'observation' ? rowsOf(record.data) : [])
      if (!rows.has(tables.identify(row))) rows.set(tables.identify(row), row)
  })
  return tables.missingFrom(table, [...rows.values()])
}

/** What the worker does with the tables in one folder, each named by the daemon. */
export async function tableJobs(folder: string, embedder: () => Embedder) {
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  const database = await connect(folder, {}, new Session(INDEX_CACHE_BYTES, METADATA_CACHE_BYTES))
  const opened = new Map<string, Table>()

  async function open(name: string): Promise<Table> {
    const table = opened.get(name) ?? (await database.openTable(name))
    opened.set(name, table)
    return table
  }

  return {
    async create(name: string, dimensions?: number): Promise<void> {
      opened.set(name, await tables.createTable(database, name, dimensions))
    },

    /** Adds what is new among these journal lines, and tells how many rows that made. Safe to repeat. */
    async addKeywords(name: string, lines: Uint8Array): Promise<number> {
      const table = await open(name)
      const rows = await newRows(table, lines, keywordRowsOf)
      if (rows.length) await table.add(tables.keywordBatch(rows))
      return rows.length
    },

    /** The same for the vector table. A text that it already holds is not embedded again. */
    async addVectors(name: string, lines: Uint8Array): Promise<number> {
      const table = await open(name)
      const texts = await newRows(table, lines, meaningsOf)
      const known = await tables.knownVectors(
        table,
        texts.map(({ meaning }) => keyOf(meaning)),
      )
      const rows: tables.VectorRow[] = []
      for (const { meaning, ...entry } of texts) {
        const text_key = keyOf(meaning)
        const vector = known.get(text_key) ?? (await embedder().embed(meaning))
        known.set(text_key, vector)
        rows.push({ ...entry, text_key, vector })
      }
      if (rows.length) await table.add(tables.vectorBatch(rows))
      return rows.length
    },

    compact: async (name: string, retrain: boolean) => tables.compact(await open(name), retrain),

    count: async (name: string) => (await open(name)).countRows(),

    /** Opens the table afresh and reads all of it: throws if it is damaged. */
    async verify(name: string): Promise<void> {
      opened.delete(name)
      await tables.verify(await open(name))
    },

    /** Deleting rows leaves their bytes on disk, so forgetting copies the others into a new table. */
    async copyWithout(from: string, to: string, folds: number[]): Promise<void> {
      const [source, target, unwanted] = [await open(from), await open(to), new Set(folds)]
      const rows = await source.countRows()
      for (let offset = 0; offset < rows; offset += COPY_BATCH_ROWS) {
        const held: number[] = (
          await source.query().select(['fold']).offset(offset).limit(COPY_BATCH_ROWS).toArray()
        ).map(({ fold }) => fold)
        const kept = held.flatMap((fold, index) => (unwanted.has(fold) ? [] : [offset + index]))
        if (kept.length) await target.add(await source.takeOffsets(kept).toArrow())
      }
    },

    async close(name: string): Promise<void> {
      opened.delete(name)
    },

    matchKeywords: async (name: string, terms: string, filter: tables.TableFilter, limit: number) =>
      tables.matchKeywords(await open(name), terms, filter, limit),

    holding: async (name: string, terms: string, filter: tables.TableFilter, limit: number) =>
      tables.holding(await open(name), terms, filter, limit),

    nearest: async (name: string, vector: Float32Array, filter: tables.TableFilter, limit: number) =>
      tables.nearest(await open(name), vector, filter, limit),
  }
}

export type TableJobs = Awaited<ReturnType<typeof tableJobs>>
