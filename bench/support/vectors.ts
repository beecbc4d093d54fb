import { connect } from '@lancedb/lancedb'
import { meaningsOf } from '../../indexer/documents.js'
import { loadLanes, saveLanes } from '../../indexer/lane-file.js'
import { keyOf } from '../../store/key.js'
import { Store } from '../../store/store.js'
import { compact, createTable, vectorBatch } from '../../store/table.js'

/** Leaves a copy at a cosine of about 0.95 from its original: as near as two related commands are. */
const NOISE = 0.057
const BATCH_ROWS = 50_000

export async function openVectors(paths) {
  const store = await Store.open(paths, 'read')
  return (await connect(paths.tables)).openTable(loadLanes(paths.tables, store.journal).vectors.table)
}

function withNoise(vector) {
  const moved = vector.map((value) => value + (Math.random() - 0.5) * NOISE)
  const length = Math.hypot(...moved)
  return moved.map((value) => value / length)
}

/** Gives a stopped store a vector table made from another store's real vectors, with noise. Embedding it would take hours. */
export async function borrowVectors(from, to) {
  const real = new Map()
  for await (const batch of (await openVectors(from)).query().select(['text_key', 'vector'])) {
    for (const row of batch) real.set(row.text_key, row.vector.toArray().slice())
  }
  const { model, ...lane } = loadLanes(from.tables, (await Store.open(from, 'read')).journal).vectors
  const store = await Store.open(to, 'read')
  const table = await createTable(await connect(to.tables), lane.table, model.dimensions)
  const seen = new Set()
  let rows = []
  for (const { data } of store.select({ type: 'observation' })) {
    for (const { meaning, ...entry } of meaningsOf(data)) {
      const vector = real.get(keyOf(meaning))
      if (!vector || seen.has(entry.key)) continue
      seen.add(entry.key)
      rows.push({ ...entry, text_key: keyOf(meaning), vector: withNoise(vector) })
    }
    if (rows.length < BATCH_ROWS) continue
    await table.add(vectorBatch(rows))
    rows = []
  }
  if (rows.length) await table.add(vectorBatch(rows))
  await compact(table, true)
  const mark = store.journal.markAt(store.journal.size)
  const vectors = { ...lane, model, mark, rows: seen.size, trainedRows: seen.size, commits: 0, unindexed: 0 }
  saveLanes(to.tables, { ...loadLanes(to.tables, store.journal), vectors })
}
