// An edit that a later call undid is amended to ROLLED_BACK in the journal.
import { type EditTrail, emptyTrail, followEdits, undoneBy } from '../../observer/rollbacks.js'
import { paced } from '../../store/pace.js'
import type { JournalRecord, RecordOf } from '../../store/records.js'
import { rowsInOrder } from '../../store/select.js'
import type { Store } from '../../store/store.js'

export type Rollback = RecordOf<'observation'>

/** The amendments that this record calls for and the journal lacks. Ask before the trail takes the record. */
export function rollbacksBy(store: Store, trail: EditTrail, { type, at, seen, data }: JournalRecord): Rollback[] {
  return (type === 'observation' ? undoneBy(trail, data) : []).flatMap((amendment) => {
    const edit = store.observation(amendment.id)
    const isNews = edit && edit.outcome !== amendment.outcome
    return isNews ? [{ type: 'observation', at, seen, data: { ...edit, ...amendment }, amends: edit.outcome }] : []
  })
}

/** Two calls may undo the same edit, and the first of them did. */
export const firstOfEach = (rollbacks: Rollback[]): Rollback[] =>
  rollbacks.filter((one, at) => rollbacks.findIndex(({ data }) => data.id === one.data.id) === at)

/** After calls came out of order, only a pass in order can tell which edit a `git checkout` undid. */
export async function missedRollbacks(store: Store): Promise<Rollback[]> {
  const trail = emptyTrail()
  const found: Rollback[] = []
  await paced(rowsInOrder(store.catalog), (row) => {
    const record = store.catalog.columns.fold[row] ? store.read(row) : undefined
    if (!record) return
    found.push(...rollbacksBy(store, trail, record))
    followEdits(trail, record)
  })
  return firstOfEach(found).filter(({ data, amends }) => store.observation(data.id)?.outcome === amends)
}
