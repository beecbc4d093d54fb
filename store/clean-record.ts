import { redactChecks } from '../secrets/checks.js'
import { redact } from '../secrets/redact.js'
import { createRedactor } from '../secrets/redactor.js'
import { sanitiseCall, sanitiseReport } from '../secrets/sanitise.js'
import { isRecord } from '../toolcall/json.js'
import type { Observation } from '../toolcall/observation.js'
import type { JournalRecord, RecordOf } from './records.js'

/** Fields that hold words or commands, in a record of any type. An id or a rule's pattern has to stay as it is. */
const FREE_TEXT = /^(text|note|summary|reason|message|subject|name|ran|context)$/

function redactFreeText<Value>(value: Value, isFree = false): Value {
  if (typeof value === 'string') return (isFree ? redact(value) : value) as Value
  if (Array.isArray(value)) return value.map((item) => redactFreeText(item, isFree)) as Value
  if (!isRecord(value)) return value
  const fields = Object.entries(value).map(([key, inner]) => [
    key,
    redactFreeText(inner, isFree || FREE_TEXT.test(key)),
  ])
  return Object.fromEntries(fields)
}

/** A record from another store, without the secrets that its writer may have missed. Its outcome is not judged again. */
export function cleanRecord(record: JournalRecord): JournalRecord {
  if (record.type === 'observation') {
    const { cause, ...call } = record.data
    const redactor = createRedactor()
    const data = { ...sanitiseReport(call, redactor), cause: redactFreeText(cause) }
    if (data.check) [data.check] = redactChecks([data.check], redactor)
    if (data.checks) data.checks = redactChecks(data.checks, redactor)
    return { ...record, data }
  }
  if (record.type !== 'feedback') return redactFreeText(record)
  const { call, ...feedback } = record.data
  return { ...record, data: { ...redactFreeText(feedback), call: call && sanitiseCall(call) } }
}

export const callRecord = (data: Observation): RecordOf<'observation'> => ({
  type: 'observation',
  at: data.timestamp,
  data,
})
