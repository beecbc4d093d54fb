import type { Client } from '../client/connect.js'
import { observeRedacted, type RedactedReport, redactedFrom, type StatedReport } from '../observer/from-report.js'
import { rememberSecretsIn } from '../secrets/seen.js'
import { sendInBatches } from '../store/batches.js'
import { callRecord, cleanRecord } from '../store/clean-record.js'
import { addImportResult, type ExtraRecord, emptyImportResult, type ImportResult } from '../toolcall/maintenance.js'
import { requireConsent } from './consent.js'

/** In this process alone and in order, since a secret that one call names is also taken out of the later ones. */
async function* redacted(
  items: AsyncIterable<StatedReport | ExtraRecord>,
): AsyncIterable<RedactedReport | ExtraRecord> {
  let isAllowed = false
  for await (const item of items) {
    if (!isAllowed && !('tool' in item) && item.type !== 'observation' && item.type !== 'decision') {
      requireConsent('import', 'would take mutes, rules or erasures from this export')
      isAllowed = true
    }
    if ('tool' in item) yield redactedFrom(item)
    else yield item.type === 'observation' ? cleanRecord(item) : item
  }
}

/** Sends past calls to the daemon, best in order of time. With `isBulk`, it learns from them afterwards. */
export async function sendImport(
  client: Client,
  items: AsyncIterable<StatedReport | ExtraRecord>,
  isBulk = false,
): Promise<ImportResult> {
  rememberSecretsIn(client.paths.home)
  const total = emptyImportResult()
  await sendInBatches(redacted(items), {
    send: async (batch) => addImportResult(total, await client.post('/import/redacted', { items: batch, isBulk })),
    prepare: (item) => ('tool' in item ? callRecord(observeRedacted(item)) : item),
  })
  return total
}
