import type { FinishedCall } from '../../toolcall/hook-event.js'

/** What is waiting is sorted only after this many more calls, or many long sessions would make that quadratic. */
const CALLS_BETWEEN_SORTS = 500

const timeOf = (call: FinishedCall) => call.timestamp ?? ''
const compare = (a: string, b: string) => Number(a > b) - Number(a < b)

/**
 * The calls of many sessions, merged by time, since lessons depend on order. No session has a call from before its
 * `start`, so whatever is older than the next one's can go, and memory holds only the sessions that overlap.
 */
export async function* inTimeOrder<Session extends { start: string }>(
  sessions: Session[],
  callsOf: (session: Session) => Promise<FinishedCall[]>,
): AsyncGenerator<FinishedCall> {
  const ordered = sessions.toSorted((a, b) => compare(a.start, b.start))
  const waiting: FinishedCall[] = []
  let held = 0
  for (const [index, session] of ordered.entries()) {
    for (const call of await callsOf(session)) waiting.push(call)
    const next = ordered[index + 1]?.start
    if (next !== undefined && waiting.length < held + CALLS_BETWEEN_SORTS) continue
    waiting.sort((a, b) => compare(timeOf(a), timeOf(b)))
    yield* waiting.splice(0, waiting.findLastIndex((call) => next === undefined || timeOf(call) <= next) + 1)
    held = waiting.length
  }
}
