import { createReadStream } from 'node:fs'
import type { Damage } from '../agents/agent.js'
import type { Client } from '../client/connect.js'
import type { StatedReport } from '../observer/from-report.js'
import { messageOf } from '../toolcall/fault.js'
import { describeIssues } from '../toolcall/issues.js'
import { isRecord, parseJson, withoutNulls } from '../toolcall/json.js'
import { MAX_BODY_BYTES } from '../toolcall/limits.js'
import { linesOf } from '../toolcall/lines.js'
import {
  type ExtraRecord,
  extraRecordSchema,
  type ImportResult,
  importedReportSchema,
} from '../toolcall/maintenance.js'
import { sendImport } from './send-import.js'

/** Whether a parsed line is of the kind that `advisor export` prints. */
export const isExportLine = (line: unknown): boolean =>
  isRecord(line) && (('tool' in line && 'outcome' in line) || ('v' in line && 'type' in line && 'data' in line))

function itemOn(text: string): StatedReport | ExtraRecord | undefined {
  if (text.length > MAX_BODY_BYTES) throw new Error(`the line is over ${MAX_BODY_BYTES >> 20} MB`)
  const line = parseJson(text)
  // A journal's own lines are read too, so that a copy of one can be imported.
  const { type, data } = isRecord(line) && 'data' in line ? line : { type: 'observation', data: line }
  if (type === 'decision') return undefined
  const item =
    type === 'observation' ? importedReportSchema.safeParse(withoutNulls(data)) : extraRecordSchema.safeParse(line)
  if (!item.success) throw new Error(describeIssues(item.error))
  return item.data
}

/** Sends an export to the daemon. Damaged lines are named, and the rest is kept. */
export async function importExportFile(client: Client, file: string): Promise<ImportResult & { damage: Damage[] }> {
  const damage: Damage[] = []
  async function* items() {
    let line = 0
    for await (const lines of linesOf(createReadStream(file))) {
      for (const text of lines) {
        line++
        try {
          const item = text.trim() && itemOn(text.trim())
          if (item) yield item
        } catch (error) {
          damage.push({ file, line, reason: messageOf(error) })
        }
      }
    }
  }
  return { ...(await sendImport(client, items())), damage }
}
