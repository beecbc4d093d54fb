import { open } from 'node:fs/promises'
import type { Damage } from '../agents/agent.js'
import type { Client } from '../client/connect.js'
import { messageOf } from '../toolcall/fault.js'
import { describeIssues } from '../toolcall/issues.js'
import { isRecord, parseJson } from '../toolcall/json.js'
import { MAX_BODY_BYTES } from '../toolcall/limits.js'
import {
  extraRecordSchema,
  type ImportRequest,
  type ImportResult,
  importedReportSchema,
} from '../toolcall/maintenance.js'

const BATCH_LINES = 500
const BATCH_CHARACTERS = MAX_BODY_BYTES / 8

/** Whether a parsed line is of the kind that `advisor export` prints. */
export const isExportLine = (line: unknown): boolean =>
  isRecord(line) && (('tool' in line && 'outcome' in line) || ('v' in line && 'type' in line && 'data' in line))

function addLine(batch: ImportRequest, text: string): void {
  if (Buffer.byteLength(text) > MAX_BODY_BYTES / 2) throw new Error(`the line is over ${MAX_BODY_BYTES >> 21} MB`)
  const line = parseJson(text)
  // A journal's own lines are read too, so that a copy of one can be imported.
  const type = isRecord(line) && 'data' in line ? line.type : undefined
  if (type === 'decision') return
  if (type === undefined || type === 'observation') {
    const report = importedReportSchema.safeParse(isRecord(line) && type ? line.data : line)
    if (!report.success) throw new Error(describeIssues(report.error))
    batch.reports.push(report.data)
    return
  }
  const record = extraRecordSchema.safeParse(line)
  if (!record.success) throw new Error(describeIssues(record.error))
  batch.records.push(record.data)
}

/** Sends an export to the daemon. Damaged lines are named, and the rest is kept. */
export async function importExportFile(client: Client, file: string): Promise<ImportResult & { damage: Damage[] }> {
  const total = { added: 0, known: 0, skipped: 0, damage: [] as Damage[] }
  let batch: ImportRequest = { reports: [], records: [] }
  let characters = 0
  let inFlight = Promise.resolve()

  async function send(): Promise<void> {
    await inFlight
    inFlight = client.post<ImportResult>('/import', batch).then((result) => {
      for (const count of ['added', 'known', 'skipped'] as const) total[count] += result[count]
    })
    // A failure is met at the next `await`, not as an unhandled one before it.
    inFlight.catch(() => {})
    batch = { reports: [], records: [] }
    characters = 0
  }

  let line = 0
  for await (const text of (await open(file)).readLines()) {
    line++
    try {
      if (text.trim()) addLine(batch, text.trim())
    } catch (error) {
      total.damage.push({ file, line, reason: messageOf(error) })
    }
    characters += text.length
    if (line % BATCH_LINES === 0 || characters > BATCH_CHARACTERS) await send()
  }
  await send()
  await inFlight
  return total
}
