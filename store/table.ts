import { type Connection, Index, MatchQuery, Operator, type Table } from '@lancedb/lancedb'
import {
  Table as ArrowTable,
  Field,
  FixedSizeList,
  Float32,
  Float64,
  makeData,
  makeVector,
  Schema,
  Utf8,
  vectorFromArray,
} from 'apache-arrow'

/** Below this many rows an exact scan is as quick as a vector index. */
const VECTOR_INDEX_FROM_ROWS = 8000
/** Partitions that a query visits, and how many times its limit it re-ranks by exact distance. */
const PROBES = 96
const REFINE = 4
/** For a filter so narrow that those partitions do not hold enough rows. */
const ALL_PROBES = 10_000
/** How far past its limit a keyword query looks for equal scores: at first, and where that was not enough. */
const TIES = { few: 10, many: 1000 }

/** What both tables hold of a document. Keys are whole numbers below 2^52. */
export interface Entry {
  key: number
  /** The identical calls that it stands for. */
  fold: number
  project: string
  tool: string
  outcome: string
}
/** One of the two texts is null. A row with `detail` stands for one call, and has the key of its id. */
export type KeywordRow = Entry & Record<(typeof TEXT_COLUMNS)[number], string | null>
export type VectorRow = Entry & { text_key: number; vector: Float32Array }

export interface TableFilter extends Partial<Pick<Entry, 'project' | 'tool' | 'outcome'>> {
  folds?: number[]
}

/** `score` is BM25 from the keyword table and cosine similarity from the vector table. */
export interface Hit {
  fold: number
  score: number
}

const FILTER_COLUMNS = ['project', 'tool', 'outcome'] as const

const TEXT_COLUMNS = ['terms', 'detail'] as const

/** A call that is amended to another outcome keeps its key, in another fold. */
export const identify = ({ fold, key }: Pick<Entry, 'fold' | 'key'>): string => `${fold} ${key}`

const vectorType = (dimensions: number) => new FixedSizeList(dimensions, new Field('item', new Float32(), true))

/** The schema of a vector table, or of the keyword table when there are no dimensions. */
function schemaOf(dimensions?: number): Schema {
  const own = dimensions
    ? [new Field('text_key', new Float64(), true), new Field('vector', vectorType(dimensions), true)]
    : TEXT_COLUMNS.map((name) => new Field(name, new Utf8(), true))
  const keys = ['key', 'fold'].map((name) => new Field(name, new Float64(), true))
  return new Schema([...keys, ...FILTER_COLUMNS.map((name) => new Field(name, new Utf8(), true)), ...own])
}

const numbers = (values: number[]) => makeVector(Float64Array.from(values))

const textColumns = <Name extends string>(rows: Record<Name, string | null>[], names: readonly Name[]) =>
  Object.fromEntries(
    names.map((name) => [
      name,
      vectorFromArray(
        rows.map((row) => row[name]),
        new Utf8(),
      ),
    ]),
  )

/** Batches are built column by column: LanceDB's conversion from objects handles each value alone. */
const entryColumns = (rows: Entry[]) => ({
  key: numbers(rows.map(({ key }) => key)),
  fold: numbers(rows.map(({ fold }) => fold)),
  ...textColumns(rows, FILTER_COLUMNS),
})

export const keywordBatch = (rows: KeywordRow[]): ArrowTable =>
  new ArrowTable({ ...entryColumns(rows), ...textColumns(rows, TEXT_COLUMNS) })

export function vectorBatch(rows: VectorRow[]): ArrowTable {
  const dimensions = rows[0]?.vector.length ?? 0
  const data = new Float32Array(rows.length * dimensions)
  for (const [index, { vector }] of rows.entries()) data.set(vector, index * dimensions)
  const child = makeData({ type: new Float32(), data })
  return new ArrowTable({
    ...entryColumns(rows),
    text_key: numbers(rows.map(({ text_key }) => text_key)),
    vector: makeVector(makeData({ type: vectorType(dimensions), length: rows.length, child })),
  })
}

/** No key is -1, which keeps an empty list valid. */
const among = (column: string, keys: number[]): string => `${column} IN (${[-1, ...keys].map((key) => `${key}.0`)})`

/** LanceDB binds no parameters, so text enters a condition only here, with its quotes doubled. */
function conditionOf(filter: TableFilter): string | undefined {
  const conditions = FILTER_COLUMNS.flatMap((column) =>
    filter[column] ? [`${column} = '${filter[column].replaceAll("'", "''")}'`] : [],
  )
  if (filter.folds) conditions.push(among('fold', filter.folds))
  return conditions.join(' AND ') || undefined
}

const isVectorTable = async (table: Table) => (await table.schema()).fields.some(({ name }) => name === 'vector')

// Terms arrive already split and stemmed: the default tokeniser would lose `--no-verify`.
const keywordIndex = () =>
  Index.fts({
    baseTokenizer: 'whitespace',
    stem: false,
    removeStopWords: false,
    asciiFolding: false,
    withPosition: false,
  })

export async function createTable(database: Connection, name: string, dimensions?: number): Promise<Table> {
  const table = await database.createEmptyTable(name, schemaOf(dimensions), { mode: 'overwrite' })
  for (const column of dimensions ? [] : TEXT_COLUMNS) await table.createIndex(column, { config: keywordIndex() })
  return table
}

/** Merges fragments, brings the indices up to date and frees the disk. Tells whether it trained new indices. */
export async function compact(table: Table, retrain: boolean): Promise<boolean> {
  const rows = await table.countRows()
  const trained = retrain && rows >= VECTOR_INDEX_FROM_ROWS
  if (trained) {
    const vectors = await isVectorTable(table)
    for (const column of ['fold', ...(vectors ? ['text_key'] : [])])
      await table.createIndex(column, { config: Index.btree() })
    for (const column of FILTER_COLUMNS) await table.createIndex(column, { config: Index.bitmap() })
    const numPartitions = Math.ceil(Math.sqrt(rows) / 4)
    if (vectors) await table.createIndex('vector', { config: Index.ivfRq({ distanceType: 'cosine', numPartitions }) })
  }
  // Safe because one process alone writes here.
  await table.optimize({ cleanupOlderThan: new Date(), deleteUnverified: true })
  return trained
}

/** LanceDB orders equal scores anew each time, which would put a call on two pages. So ties are fetched too, and sorted. */
async function matching(table: Table, match: MatchQuery, columns: (keyof Entry)[], filter: TableFilter, limit: number) {
  const condition = conditionOf(filter)
  async function best(count: number) {
    const query = table
      .query()
      .fullTextSearch(match)
      .select([...columns, '_score'])
      .limit(count)
    const rows = await (condition ? query.where(condition) : query).toArray()
    return rows.map(({ fold, key = 0, _score }) => ({ fold, key, _score }))
  }
  const first = await best(limit + TIES.few)
  const isTieCut = first.length === limit + TIES.few && first.at(-1)?._score === first[limit - 1]?._score
  const rows = isTieCut ? await best(limit + TIES.many) : first
  return rows.sort((a, b) => b._score - a._score || a.fold - b.fold || a.key - b.key).slice(0, limit)
}

export async function matchKeywords(table: Table, terms: string, filter: TableFilter, limit: number): Promise<Hit[]> {
  const rows = await matching(table, new MatchQuery(terms, 'terms'), ['fold'], filter, limit)
  return rows.map(({ fold, _score }) => ({ fold, score: _score }))
}

/** The keys of the calls whose detail has all of these terms. */
export async function holding(
  table: Table,
  terms: string,
  filter: TableFilter,
  limit: number,
): Promise<Pick<Entry, 'fold' | 'key'>[]> {
  const match = new MatchQuery(terms, 'detail', { operator: Operator.And })
  return (await matching(table, match, ['fold', 'key'], filter, limit)).map(({ fold, key }) => ({ fold, key }))
}

export async function nearest(table: Table, vector: Float32Array, filter: TableFilter, limit: number): Promise<Hit[]> {
  const condition = conditionOf(filter)
  // Given a least and a most number of partitions, LanceDB visits the most.
  const probing = (partitions: number) => {
    const query = table.vectorSearch(vector).distanceType('cosine').nprobes(partitions).refineFactor(REFINE)
    return (condition ? query.where(condition) : query).select(['fold', '_distance']).limit(limit).toArray()
  }
  const near = filter.folds ? [] : await probing(PROBES)
  const rows = near.length < limit && condition ? await probing(ALL_PROBES) : near
  return rows
    .map(({ fold, _distance }) => ({ fold, score: 1 - _distance }))
    .sort((a, b) => b.score - a.score || a.fold - b.fold)
}

/** Which of these entries the table does not hold yet. */
export async function missingFrom<Row extends Entry>(table: Table, entries: Row[]): Promise<Row[]> {
  const held = await table
    .query()
    .where(
      among(
        'fold',
        entries.map(({ fold }) => fold),
      ),
    )
    .select(['fold', 'key'])
    .toArray()
  const known = new Set(held.map(identify))
  return entries.filter((entry) => !known.has(identify(entry)))
}

/** The vectors that the table already holds for any of these texts. */
export async function knownVectors(table: Table, textKeys: number[]): Promise<Map<number, Float32Array>> {
  const held = await table.query().where(among('text_key', textKeys)).select(['text_key']).withRowId().toArray()
  // Thousands of rows may share a text, and one is enough.
  const rowIds = [...new Map(held.map((row) => [row.text_key, row._rowid])).values()]
  const rows = rowIds.length ? await table.takeRowIds(rowIds).select(['text_key', 'vector']).toArray() : []
  return new Map(rows.map((row) => [row.text_key, row.vector.toArray()]))
}

/** Reads every row and runs a search, so that a damaged file shows. */
export async function verify(table: Table): Promise<void> {
  let vector: Float32Array | undefined
  for await (const batch of table.query()) vector ??= batch.getChild('vector')?.get(0)?.toArray()
  if (vector)
    await nearest(table, vector, { folds: [1], project: 'any', tool: 'any', outcome: 'any' }, 1).then(() =>
      nearest(table, vector, {}, 1),
    )
  else if (!(await isVectorTable(table)))
    await Promise.all([matchKeywords(table, 'bash', {}, 1), holding(table, 'bash', {}, 1)])
}
