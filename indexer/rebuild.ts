import type { Projection } from '../store/projection.js'
import { messageOf } from '../toolcall/fault.js'
import type { Indexer } from './indexer.js'
import { advance, compactLane, createLane, type Lane, type LaneKind, pendingIn } from './lane.js'
import { KINDS, type Tables } from './tables.js'

/** Builds new tables beside the old ones, which stay in use until all are done. Says why it skipped any. */
export function rebuildTables(
  indexer: Indexer,
  onProgress: (kind: LaneKind, done: number) => void,
  signal: AbortSignal,
): Promise<string[]> {
  const { store, tables } = indexer
  return indexer.exclusively(async () => {
    const built: Lane[] = []
    const skipped = new Set<string>()
    for (const kind of indexer.kinds) {
      const model = await tables.prepare(kind).catch(messageOf)
      if (typeof model === 'string') {
        skipped.add(model)
        continue
      }
      const lane = await createLane(tables, kind, model)
      for (let atEnd = false; !atEnd; signal.throwIfAborted()) {
        atEnd = await advance(tables, lane)
        onProgress(kind, store.catalog.observations - pendingIn(store, lane))
      }
      built.push(lane)
    }
    for (const lane of built) tables.use(lane.kind, lane)
    return [...skipped]
  })
}

async function copyWithout(tables: Tables, lane: Lane, folds: number[]): Promise<Lane> {
  const copy = await createLane(tables, lane.kind, lane.model)
  await tables.worker.run('copyWithout', lane.table, copy.table, folds)
  copy.rows = await tables.worker.run('count', copy.table)
  await compactLane(tables.worker, copy)
  return copy
}

/** The search tables. They read the journal in the background, from a mark of their own. */
export const searchIndex = (indexer: Indexer): Projection<void> => ({
  name: 'search index',
  reads: ['observation'],
  empty() {},
  take: () => indexer.wake(),
  // Call it inside `indexer.exclusively`. The other calls of these rows' folds are indexed again afterwards.
  async forget(_, rows) {
    const { store, tables } = indexer
    const folds = rows.flatMap((row) => store.catalog.columns.fold[row] || [])
    for (const kind of rows.length ? KINDS : []) {
      const lane = tables.lanes[kind]
      // A table that cannot be copied is dropped whole.
      tables.use(kind, lane && (await copyWithout(tables, lane, folds).catch(() => undefined)))
    }
  },
})
