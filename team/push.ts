import type { Outgoing } from './exchange-format.js'
import type { SyncContext } from './sync-context.js'
import { contentsOf, isFragmented, openTable, publish, sweep } from './tables.js'

/** What the member's table should gain and lose. The table itself says what it holds, so no crash can repeat a row. */
export async function planPush({ store, daemon, ownTable }: SyncContext, listed: string[]) {
  const table = ownTable && listed.includes(ownTable) ? await openTable(store, ownTable) : undefined
  const { shared, seq } = await contentsOf(table)
  const changes: Outgoing = ownTable ? await daemon.post('/team/outgoing', { shared }) : { rows: [], withdrawn: [] }
  return { table, seq, changes }
}

export async function push(context: SyncContext, listed: string[]): Promise<{ sent: number; withdrawn: number }> {
  const { store, location, state, ownTable, save } = context
  const { table, seq, changes } = await planPush(context, listed)
  const { rows, withdrawn } = changes
  // This machine's table under an earlier name, or one whose first write was killed.
  for (const name of listed) if (context.isOwn(name) && name !== table?.name) await store.dropTable(name)
  // A sweep spares files that are newer than the last commit, so one that follows a killed write needs a commit first.
  const anew = table !== undefined && (withdrawn.length > 0 || state.unswept)
  if (ownTable && (anew || rows.length > 0)) {
    save({ unswept: true })
    const written = await publish(store, { name: ownTable, table, seq, anew }, changes)
    if (anew || (await isFragmented(written))) await sweep(written, location)
    save({ unswept: false })
  }
  return { sent: rows.length, withdrawn: withdrawn.length }
}
