import { pressureSchema } from '../toolcall/call.js'
import { OUTCOMES } from '../toolcall/observation.js'
import type { Span } from './journal.js'
import { foldOf, keyOf } from './key.js'
import { emptyKeyTable, type KeyTable, putRow } from './key-table.js'
import { idsToday, type TimedMove } from './moves.js'
import { type JournalRecord, RECORD_TYPES, type RecordType } from './records.js'

/** Raise it when the columns or their keys change: old snapshots are then rebuilt. */
export const CATALOG_FORMAT = 'catalog-2'

/** A string is stored as its hash (`keyOf`), and an enum value as its index plus one. Zero means absent. */
const emptyColumns = (rows: number) => ({
  offset: new Float64Array(rows),
  length: new Uint32Array(rows),
  at: new Float64Array(rows),
  /** Where the record comes in a replay: its `seen`, or else its `at`. Moves come first, as they bear on all before them. */
  order: new Float64Array(rows),
  /** Zero once the record is hidden or erased. */
  type: new Uint8Array(rows),
  /** Zero once a later record amends the observation. */
  outcome: new Uint8Array(rows),
  pressure: new Uint8Array(rows),
  id: new Float64Array(rows),
  project: new Float64Array(rows),
  session: new Float64Array(rows),
  tool: new Float64Array(rows),
  fold: new Float64Array(rows),
  earlierInFold: new Int32Array(rows),
})

/** A row for each record in the journal: where it lies, and enough to filter on without reading it. */
export interface Catalog {
  rows: number
  /** The greatest `order`. */
  latest: number
  /** Observations that no later record amends. */
  observations: number
  /** Offsets of lines that are not records. */
  damaged: number[]
  moves: TimedMove[]
  columns: ReturnType<typeof emptyColumns>
  observationById: KeyTable
  decisionById: KeyTable
  latestInFold: KeyTable
}

export const emptyCatalog = (): Catalog => ({
  rows: 0,
  latest: 0,
  observations: 0,
  damaged: [],
  moves: [],
  columns: emptyColumns(1024),
  observationById: emptyKeyTable(),
  decisionById: emptyKeyTable(),
  latestInFold: emptyKeyTable(),
})

/** A snapshot from beside a journal of format 2 lacks these. Reading a large journal again for them would delay the first advice by seconds. */
export function upgraded(catalog: Catalog): Catalog {
  catalog.moves ??= []
  catalog.columns.order ??= catalog.columns.at.slice()
  catalog.latest ??= catalog.columns.order.reduce((latest, order) => Math.max(latest, order || 0), 0)
  return catalog
}

export const typeCode = (type: RecordType): number => RECORD_TYPES.indexOf(type) + 1
export const outcomeCode = (outcome: string): number => (OUTCOMES as readonly string[]).indexOf(outcome) + 1
export const pressureCode = (level = ''): number => (pressureSchema.options as string[]).indexOf(level) + 1

/** Whether the row is an observation or a decision, hidden or not. Only those have a tool. */
export const isCallRow = ({ columns }: Catalog, row: number): boolean => Boolean(columns.tool[row])

function grow(catalog: Catalog): void {
  const larger = emptyColumns(Math.ceil(catalog.rows * 1.25))
  for (const name of Object.keys(larger) as (keyof typeof larger)[]) larger[name].set(catalog.columns[name])
  catalog.columns = larger
}

function link(catalog: Catalog, row: number): void {
  const { columns } = catalog
  if (columns.type[row] === typeCode('decision')) putRow(catalog.decisionById, columns.id, row)
  if (columns.type[row] !== typeCode('observation')) return
  const amended = putRow(catalog.observationById, columns.id, row)
  if (amended >= 0) columns.outcome[amended] = 0
  else catalog.observations++
  columns.earlierInFold[row] = putRow(catalog.latestInFold, columns.fold, row)
}

function addMove({ moves, columns, rows }: Catalog, move: TimedMove): void {
  moves.push(move)
  const [from, to] = [keyOf(move.from), keyOf(move.to)]
  for (let row = 0; row < rows && !move.shared; row++)
    if (columns.project[row] === from && (columns.at[row] ?? 0) <= move.at) columns.project[row] = to
}

export function addRow(catalog: Catalog, record: JournalRecord, { offset, length }: Span): void {
  if (catalog.rows === catalog.columns.offset.length) grow(catalog)
  const { columns } = catalog
  const row = catalog.rows++
  columns.offset[row] = offset
  columns.length[row] = length
  columns.at[row] = Date.parse(record.at)
  columns.order[row] = record.type === 'moved' ? 0 : Date.parse(record.seen ?? record.at) || 0
  catalog.latest = Math.max(catalog.latest, columns.order[row])
  columns.type[row] = typeCode(record.type)
  if (record.type === 'moved') addMove(catalog, { ...record.data, at: columns.at[row] })
  if (record.type === 'feedback') columns.id[row] = keyOf(String(record.data.target))
  if (record.type !== 'observation' && record.type !== 'decision') return
  const { id, project, session_id, tool, context } = record.data
  columns.id[row] = keyOf(id)
  columns.project[row] = keyOf(idsToday(catalog.moves, project, columns.at[row])[0] ?? project)
  columns.session[row] = session_id ? keyOf(String(session_id)) : 0
  columns.tool[row] = keyOf(tool.toLowerCase())
  columns.pressure[row] = pressureCode(context?.pressure_level)
  if (record.type === 'observation') {
    columns.outcome[row] = outcomeCode(record.data.outcome)
    columns.fold[row] = foldOf(record.data)
  }
  link(catalog, row)
}

export const spanOf = ({ columns }: Catalog, row: number): Span => ({
  offset: columns.offset[row] ?? 0,
  length: columns.length[row] ?? 0,
})

/** Takes rows out of every answer at once. Their spans and keys stay, for the rewrite that erases them. */
export function hideRows(catalog: Catalog, rows: number[]): void {
  const { type, outcome } = catalog.columns
  for (const row of rows) {
    if (outcome[row]) catalog.observations--
    type[row] = 0
    outcome[row] = 0
  }
}

/** Follows a rewrite of the journal that left these rows out. Rows keep their numbers, so readers can go on. */
export function eraseRows(catalog: Catalog, erased: Set<number>): void {
  const { observationById, decisionById, latestInFold, observations } = emptyCatalog()
  Object.assign(catalog, { observationById, decisionById, latestInFold, observations })
  const columns = Object.values(catalog.columns)
  const erasedOffsets = new Set([...erased].map((row) => catalog.columns.offset[row]))
  const damaged = catalog.damaged
    .splice(0)
    .filter((offset) => !erasedOffsets.has(offset))
    .sort((a, b) => a - b)
  let removed = 0
  for (let row = 0; row < catalog.rows; row++) {
    const { offset, length } = spanOf(catalog, row)
    while ((damaged[0] ?? offset) < offset) catalog.damaged.push((damaged.shift() ?? 0) - removed)
    if (erased.has(row)) for (const column of columns) column[row] = 0
    catalog.columns.offset[row] = offset - removed
    if (erased.has(row)) removed += length
    link(catalog, row)
  }
  catalog.damaged.push(...damaged.map((offset) => offset - removed))
}

/** The first row that starts at or after a byte of the journal. */
export function rowAtOffset({ columns, rows }: Catalog, offset: number): number {
  let [low, high] = [0, rows]
  while (low < high) {
    const middle = (low + high) >> 1
    if ((columns.offset[middle] ?? 0) < offset) low = middle + 1
    else high = middle
  }
  return low
}
