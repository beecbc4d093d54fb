// A project's id is its remote, so it changes with `git remote add` or `set-url`. The journal is not rewritten for that:
// a `moved` record says so, and the calls from before it are read under the new id.
import type { Move } from '../toolcall/maintenance.js'
import type { JournalRecord } from './records.js'

export type TimedMove = Move & { at: number }

/** The ids that a call of this project and time has today. The first is its own; the others share its past. */
export function idsToday(moves: TimedMove[], project: string, time: number): string[] {
  let ids = [project]
  for (const { from, to, shared, at } of moves) {
    if (time > at || !ids.includes(from)) continue
    ids = [...new Set(shared ? [...ids, to] : ids.map((id) => (id === from ? to : id)))]
  }
  return ids
}

/** A record as it is read today, then a copy for each project that shares it. */
export function asOfToday(moves: TimedMove[], record: JournalRecord): JournalRecord[] {
  if (!moves.length) return [record]
  const inEach = <Call extends { project: string; session_id?: string }>(call: Call): Call[] =>
    idsToday(moves, call.project, Date.parse(record.at)).map((project, index) => ({
      ...call,
      project,
      // What is learned of a session is about one project, so a copy needs a session of its own.
      ...(index > 0 && call.session_id && { session_id: `${call.session_id} ${project}` }),
    }))
  if (record.type === 'observation') return inEach(record.data).map((data) => ({ ...record, data }))
  if (record.type === 'decision') return inEach(record.data).map((data) => ({ ...record, data }))
  if (record.type !== 'feedback' || !record.data.call) return [record]
  return inEach(record.data.call).map((call) => ({ ...record, data: { ...record.data, call } }))
}
