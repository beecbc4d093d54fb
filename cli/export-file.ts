import { createReadStream, statSync } from 'node:fs'
import type { Damage } from '../agents/agent.js'
import type { Client } from '../client/connect.js'
import type { StatedReport } from '../observer/from-report.js'
import { JOURNAL_VERSION } from '../store/records.js'
import { messageOf } from '../toolcall/fault.js'
import { describeIssues } from '../toolcall/issues.js'
import { isRecord, parseJson, withoutNulls } from '../toolcall/json.js'
import { MAX_BODY_BYTES } from '../toolcall/limits.js'
import { byteLinesOf } from '../toolcall/lines.js'
import {
  type ExtraRecord,
  extraRecordSchema,
  type ImportResult,
  importedReportSchema,
} from '../toolcall/maintenance.js'
import { decodeUtf8 } from '../toolcall/utf8.js'
import { sendImport } from './send-import.js'

/** About 10,000 calls, which take seconds to learn from. */
const BULK_BYTES = 10 << 20

/** Whether a parsed line is of the kind that `advisor export` prints. */
export const isExportLine = (line: unknown): boolean =>
  isRecord(line) && (('tool' in line && 'outcome' in line) || ('v' in line && 'type' in line && 'data' in line))

function itemOn(bytes: Buffer): StatedReport | ExtraRecord | undefined {
  if (bytes.length > MAX_BODY_BYTES) throw new Error(`the line is over ${MAX_BODY_BYTES >> 20} MB`)
  const text = decodeUtf8(bytes).trim()
  if (!text) return undefined
  const line = parseJson(text)
  // A journal's own lines are read too, so that a copy of one can be imported.
  const isOfJournal = isRecord(line) && 'data' in line
  if (isOfJournal && Number(line.v) > JOURNAL_VERSION) throw new Error('it is from a newer advisor. Upgrade this one')
  const item = isOfJournal ? extraRecordSchema.safeParse(line) : importedReportSchema.safeParse(withoutNulls(line))
  if (!item.success) throw new Error(describeIssues(item.error))
  return item.data
}

/** Sends an export to the daemon. Damaged lines are named, and the rest is kept. */
export async function importExportFile(client: Client, file: string): Promise<ImportResult & { damage: Damage[] }> {
  const damage: Damage[] = []
  async function* items() {
    let line = 0
    let journaledId: string | undefined
    for await (const lines of byteLinesOf(createReadStream(file))) {
      for (const bytes of lines) {
        line++
        try {
          const item = itemOn(bytes)
          // `export --all` follows the journal's line for a call with the plain one.
          if (!item || ('tool' in item && journaledId && item.id === journaledId)) continue
          journaledId = 'type' in item && item.type === 'observation' ? item.data.id : undefined
          yield item
        } catch (error) {
          damage.push({ file, line, reason: messageOf(error) })
        }
      }
    }
  }
  return { ...(await sendImport(client, items(), statSync(file).size > BULK_BYTES)), damage }
}
