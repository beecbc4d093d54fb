import { lessonsBehind, storedCallsAt } from '../../stats/calls.js'
import { callAt, eachRow, endingAt, interventionAt, isCall, isRedAt } from '../../stats/rows.js'
import type { Timeline, TimelineQuery } from '../../stats/schema.js'
import { sessionOf } from '../../stats/sessions.js'
import type { StatsData } from '../../stats/table.js'
import { SOURCE } from '../../stats/table.js'
import { outcomeCode } from '../../store/catalog.js'
import { keyOf } from '../../store/key.js'
import type { Daemon } from '../state/daemon.js'

interface Entry {
  row: number
  time: number
  observation: number
  decision: number
}

const FILTERS = {
  /** Whatever did not simply work, or was warned about or stopped. */
  notable: (data: StatsData, { row, observation, decision }: Entry) =>
    endingAt(data, observation) !== 'worked' ||
    isRedAt(data, observation) ||
    interventionAt(data, decision < 0 ? row : decision),
  failures: (data: StatsData, { observation }: Entry) =>
    endingAt(data, observation) === 'failed' ||
    isRedAt(data, observation) ||
    data.catalog.columns.outcome[observation] === outcomeCode('FAILURE'),
}

/** A session's calls and judged claims in order of time. A call stands where it began, also once it has ended. */
async function entriesOf(data: StatsData, sessionId: string): Promise<Entry[]> {
  const session = keyOf(sessionId)
  const entries: Entry[] = []
  await eachRow(data, undefined, (row, time, source) => {
    if (data.catalog.columns.session[row] !== session || !(source === SOURCE.claim || isCall(data, row, source))) return
    const call = callAt(data, row)
    entries.push({ row, ...call, time: data.table.columns.time[call.decision] || time })
  })
  return entries.sort((a, b) => a.time - b.time)
}

/** One page of a session: the one at `offset`, the one that holds `call`, or the last. */
export async function timelineOf(data: StatsData, { store, memory }: Daemon, query: TimelineQuery): Promise<Timeline> {
  const { session_id, only, call, last, limit } = query
  const entries = (await entriesOf(data, session_id)).filter((entry) => !only || FILTERS[only](data, entry))
  const key = call && keyOf(call)
  const wanted = entries.findIndex(({ row }) => data.catalog.columns.id[row] === key)
  const pageAt = (index: number) => Math.max(0, index - (index % limit))
  const offset = wanted >= 0 ? pageAt(wanted) : last ? pageAt(entries.length - 1) : query.offset
  const rows = entries.slice(offset, offset + limit).map(({ row }) => row)
  const calls = await storedCallsAt(data, store, rows)
  return {
    session: await sessionOf(data, store, session_id),
    total: entries.length,
    claims: entries.filter(({ row }) => data.table.columns.source[row] === SOURCE.claim).length,
    offset,
    calls,
    lessons: lessonsBehind(memory.learned, calls),
  }
}
