import { setImmediate } from 'node:timers/promises'
import type { Client } from '../client/connect.js'
import { type RedactedReport, redactedFrom, type StatedReport } from '../observer/from-report.js'
import { rememberSecretsIn } from '../secrets/seen.js'
import { cleanRecord } from '../store/clean-record.js'
import { addImportResult, type ExtraRecord, emptyImportResult, type ImportResult } from '../toolcall/maintenance.js'
import { requireConsent } from './consent.js'

/** An observation is about 12 KB at most and a tombstone 24 KB, so a batch is always within the limit on bodies. */
const BATCH_SIZE = 1000

/**
 * Sends past calls to the daemon, best in order of time. They are redacted in this process, a batch ahead of the
 * daemon's observing, so that an import uses two cores. With `isBulk`, the daemon learns from them afterwards.
 */
export async function sendImport(
  client: Client,
  items: Iterable<StatedReport | ExtraRecord> | AsyncIterable<StatedReport | ExtraRecord>,
  isBulk = false,
): Promise<ImportResult> {
  rememberSecretsIn(client.paths.home)
  const total = emptyImportResult()
  let batch: (ExtraRecord | RedactedReport)[] = []
  let inFlight = Promise.resolve()
  let count = 0
  let isAllowed = false

  async function send(): Promise<void> {
    await inFlight
    inFlight = client
      .post<ImportResult>('/import/redacted', { items: batch, isBulk })
      .then((result) => addImportResult(total, result))
    // A failure is met at the next `await`, not as an unhandled one before it.
    inFlight.catch(() => {})
    batch = []
  }

  for await (const item of items) {
    if (!isAllowed && !('tool' in item) && item.type !== 'observation' && item.type !== 'decision') {
      requireConsent('import', 'would take mutes, rules or erasures from this export')
      isAllowed = true
    }
    if ('tool' in item) batch.push(redactedFrom(item))
    else batch.push(item.type === 'observation' ? cleanRecord(item) : item)
    if (++count % BATCH_SIZE === 0) await send()
    // The batch in flight is written only while the event loop turns.
    else if (count % 20 === 0) await setImmediate()
  }
  await send()
  await inFlight
  return total
}
