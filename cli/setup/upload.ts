import type { Client } from '../../client/connect.js'
import { Fault } from '../../toolcall/fault.js'
import type { FinishedCall } from '../../toolcall/hook-event.js'
import { MAX_BODY_BYTES } from '../../toolcall/limits.js'
import type { ImportResult } from '../../toolcall/maintenance.js'

export const BATCH_CALLS = 500

const NOTHING: ImportResult = { added: 0, known: 0, skipped: 0 }

export const sumOf = (a: ImportResult, b: ImportResult): ImportResult => ({
  added: a.added + b.added,
  known: a.known + b.known,
  skipped: a.skipped + b.skipped,
})

type Refused = (call: FinishedCall, reason: string) => void

/** A batch that is too large, or holds a call that the daemon refuses, is halved until only that call is lost. */
async function post(client: Client, reports: FinishedCall[], refused: Refused): Promise<ImportResult> {
  try {
    // The daemon would hang up on such a body before it had been sent.
    if (Buffer.byteLength(JSON.stringify({ reports })) > MAX_BODY_BYTES) throw new Fault('too_large', 'it is too large')
    return await client.post<ImportResult>('/import', { reports })
  } catch (error) {
    if (!(error instanceof Fault) || error.status >= 500) throw error
    if (reports.length === 1) {
      for (const call of reports) refused(call, error.message)
      return NOTHING
    }
    const half = Math.ceil(reports.length / 2)
    return sumOf(await post(client, reports.slice(0, half), refused), await post(client, reports.slice(half), refused))
  }
}

/** Sends calls in the order given. `send` returns while its last batch is in flight, so that reading can go on. */
export function uploader(client: Client, refused: Refused) {
  let total = Promise.resolve(NOTHING)
  return {
    async send(calls: FinishedCall[]): Promise<void> {
      for (let from = 0; from < calls.length; from += BATCH_CALLS) {
        const before = await total
        total = post(client, calls.slice(from, from + BATCH_CALLS), refused).then((result) => sumOf(before, result))
        // A failure is met at the next `await`, not as an unhandled one before it.
        total.catch(() => {})
      }
    },
    finish: (): Promise<ImportResult> => total,
  }
}
