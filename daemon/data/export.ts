import { setImmediate } from 'node:timers/promises'
import { withChecks } from '../../observer/checks/index.js'
import { serialiseRecord } from '../../store/records.js'
import { rowsByTime, rowsInOrder } from '../../store/select.js'
import type { Store } from '../../store/store.js'
import { printableJson } from '../../toolcall/quote.js'
import type { Daemon } from '../state/daemon.js'

const CHUNK_LENGTH = 200_000

/** An observation as it stands after amendments. With `all`, also the journal's own line wherever that says more. */
function linesFor(store: Store, row: number, all: boolean): string {
  const isCurrent = Boolean(store.catalog.columns.outcome[row])
  // A backup holds the moves too, and so the ids that they lead from.
  const record = all ? store.readAsWritten(row) : isCurrent && store.read(row)
  if (!record) return ''
  if (record.type !== 'observation' || !isCurrent) return serialiseRecord(record)
  // When a call was amended or learned, and who blocked it, cannot be read from its output again.
  const saysMore = all && (record.amends || record.seen || record.data.outcome === 'BLOCKED')
  return `${saysMore ? serialiseRecord(record) : ''}${JSON.stringify(withChecks(record.data))}\n`
}

/** JSON Lines, oldest first. If the journal has lines that cannot be read, the last line is an error that says so. */
export async function* exportChunks(daemon: Daemon, all: boolean): AsyncGenerator<string> {
  let chunk = ''
  // A backup is in the order of a replay, so that it gives the same lessons.
  for (const row of (all ? rowsInOrder : rowsByTime)(daemon.store.catalog)) {
    chunk += linesFor(daemon.store, row, all)
    if (chunk.length < CHUNK_LENGTH) continue
    yield printableJson(chunk)
    chunk = ''
    await setImmediate()
  }
  yield printableJson(chunk)
  const message = daemon.damage && `The export is incomplete: ${daemon.damage}`
  if (message) yield `${JSON.stringify({ error: { code: 'damaged_journal', message } })}\n`
}
