import { randomBytes } from 'node:crypto'
import { rowAtOffset, spanOf } from '../store/catalog.js'
import type { Mark } from '../store/journal.js'
import type { Store } from '../store/store.js'
import { DOCUMENT_FORMAT } from './documents.js'
import type { ModelInfo } from './model.js'
import type { Worker } from './worker-client.js'

export type LaneKind = 'keywords' | 'vectors'

const BATCH_ROWS: Record<LaneKind, number> = { keywords: 2000, vectors: 256 }
/** Each commit leaves a fragment, and each fragment slows every query. */
const COMMITS_BEFORE_COMPACTION = 16
/** Compaction rewrites the table, so it waits longer while there is a backlog. */
const COMMITS_IN_BACKLOG = 100
/** Rows outside the indices are scanned one by one. */
const MAX_UNINDEXED_ROWS = 300
const RETRAIN_AT_GROWTH = 2

/** One table, and how far it has followed the journal. */
export interface Lane {
  kind: LaneKind
  table: string
  format: number
  /** A vector table holds this model's vectors and no other's. */
  model?: ModelInfo
  mark: Mark
  rows: number
  /** Since the last compaction. */
  commits: number
  unindexed: number
  /** The row count when the indices were last trained. */
  trainedRows: number
}

export interface LaneTools {
  store: Store
  worker: Worker
}

export async function createLane({ store, worker }: LaneTools, kind: LaneKind, model?: ModelInfo): Promise<Lane> {
  const table = `${kind}-${randomBytes(4).toString('hex')}`
  await worker.run('create', table, model?.dimensions)
  const mark = store.journal.markAt(0)
  return { kind, table, format: DOCUMENT_FORMAT[kind], model, mark, rows: 0, commits: 0, unindexed: 0, trainedRows: 0 }
}

/** The first row of the catalog that the lane has not taken in. */
export const nextRow = (store: Store, lane?: Lane): number => rowAtOffset(store.catalog, lane?.mark.offset ?? 0)

export function pendingIn(store: Store, lane?: Lane): number {
  const { rows, columns } = store.catalog
  let pending = 0
  for (let row = nextRow(store, lane); row < rows; row++) if (columns.outcome[row]) pending++
  return pending
}

export async function compactLane(worker: Worker, lane: Lane): Promise<void> {
  const retrain = lane.rows >= lane.trainedRows * RETRAIN_AT_GROWTH
  const trained = await worker.run('compact', lane.table, retrain)
  Object.assign(lane, { commits: 0, unindexed: 0, trainedRows: trained ? lane.rows : lane.trainedRows })
}

/** Takes in one batch. Tells whether it reached what was then the end of the journal. */
export async function advance({ store, worker }: LaneTools, lane: Lane): Promise<boolean> {
  const { catalog, journal } = store
  const lines: Buffer[] = []
  let row = nextRow(store, lane)
  for (; row < catalog.rows && lines.length < BATCH_ROWS[lane.kind]; row++) {
    if (catalog.columns.outcome[row]) lines.push(journal.bytes(spanOf(catalog, row)))
  }
  const atEnd = row === catalog.rows
  const mark = journal.markAt(atEnd ? journal.size : spanOf(catalog, row).offset)
  const added =
    lines.length &&
    (await worker.run(lane.kind === 'vectors' ? 'addVectors' : 'addKeywords', lane.table, Buffer.concat(lines)))
  lane.rows += added
  lane.unindexed += added
  lane.commits += Math.sign(added)
  const due = atEnd
    ? lane.commits >= COMMITS_BEFORE_COMPACTION || lane.unindexed > MAX_UNINDEXED_ROWS
    : lane.commits >= COMMITS_IN_BACKLOG
  if (due) await compactLane(worker, lane)
  lane.mark = mark
  return atEnd
}
