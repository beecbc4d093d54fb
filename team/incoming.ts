import { isMistake } from '../advisor/index.js'
import type { RedactedReport } from '../observer/from-report.js'
import { observe } from '../observer/observe.js'
import { orElse } from '../platform/or-else.js'
import { sanitiseReport } from '../secrets/sanitise.js'
import { parseJson } from '../toolcall/json.js'
import type { Observation } from '../toolcall/observation.js'
import { type IncomingRow, MAX_RECORD_LENGTH, sharedCallSchema, TABLE_NAME } from './exchange-format.js'

const PREFIX = 'team:'
const ROW_ID = /^[\w+-]{1,64}$/
/** A clock may be this far ahead. A call from further in the future could never be retired. */
const MAX_CLOCK_LEAD_MS = 86_400_000

/** Every name from a table is kept apart from the user's own and from other members'. */
export const receivedId = (table: string, id: string): string => `${PREFIX}${table}:${id}`

export const isReceived = (id: string): boolean => id.startsWith(PREFIX)

const callIn = (record: string) =>
  orElse(undefined, () =>
    record.length <= MAX_RECORD_LENGTH ? sharedCallSchema.safeParse(parseJson(record)).data : undefined,
  )

/** A member's call on its way in: redacted, and then judged anew. Nothing if no member should have shared it. */
export type Incoming = { report: RedactedReport } | { observation?: Observation }

/** An untrusted row, checked and redacted. */
export function received({ table, id, project, record }: IncomingRow, now: number): Incoming {
  const call = ROW_ID.test(id) ? callIn(record) : undefined
  if (!call || Date.parse(call.timestamp) > now + MAX_CLOCK_LEAD_MS) return {}
  const { session = '', thread, ...stated } = call
  const report = sanitiseReport({
    ...stated,
    id: receivedId(table, id),
    project,
    root: '.',
    session_id: receivedId(table, session),
    agent_id: thread || undefined,
    origin: TABLE_NAME.exec(table)?.[1] ?? table,
  })
  return { report }
}

/** Only mistakes and successes are shared. */
export function judged(incoming: Incoming): { observation?: Observation } {
  if (!('report' in incoming)) return incoming
  const observation = observe(incoming.report)
  return observation.outcome === 'SUCCESS' || isMistake(observation) ? { observation } : {}
}
