import { setImmediate } from 'node:timers/promises'
import { withChecks } from '../../observer/checks/index.js'
import { serialiseRecord } from '../../store/records.js'
import { rowsByTime } from '../../store/select.js'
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
  // Neither when a call was amended nor who blocked it can be read from its output again.
  const saysMore = all && (record.amends || record.data.outcome === 'BLOCKED')
  return `${saysMore ? serialiseRecord(record) : ''}${JSON.stringify(withChecks(record.data))}\n`
}

/** JSON Lines, oldest first. If the journal has lines that cannot be read, the last line is an error that says so. */
export async function* exportChunks(daemon: Daemon, all: boolean): AsyncGenerator<string> {
  let chunk = ''
  for (const row of rowsByTime(daemon.store.catalog)) {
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
