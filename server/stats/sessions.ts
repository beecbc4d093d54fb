import { findLesson, summarise } from '../../advisor/index.js'
import { keyOf } from '../../store/key.js'
import type { Store } from '../../store/store.js'
import type { Decision } from '../../toolcall/decision.js'
import type { Daemon } from '../daemon.js'
import { callAt, eachRow, endingAt, interventionAt, startOf } from './rows.js'
import type { Page, Projects, Scope, Sessions, Timeline } from './schema.js'
import { SOURCE } from './table.js'
import type { StatsData } from './table-cache.js'

function decisionAt(store: Store, row: number): Decision | undefined {
  const record = store.read(row)
  return record?.type === 'decision' ? record.data : undefined
}

/** Calls summed up by project or by session, latest first. The catalog has keys only, so `row` is kept for the name. */
async function groupsOf(data: StatsData, column: 'project' | 'session', { project, since }: Scope) {
  const empty = { calls: 0, mistakes: 0, remarks: 0, from: Infinity, to: -Infinity, row: 0, imported: true }
  const groups = new Map<number, typeof empty>()
  const keys = data.catalog.columns[column]
  let [lastKey, group] = [0, { ...empty }]
  await eachRow(data, project, (row, time, source) => {
    const key = keys[row]
    if (!key) return
    // Calls come in runs, and looking a key up is the dearest step here.
    if (key !== lastKey) {
      lastKey = key
      group = groups.get(key) ?? { ...empty }
      groups.set(key, group)
    }
    if (source !== SOURCE.decision) group.calls++
    if (data.table.mistakes.has(row)) group.mistakes++
    if (interventionAt(data, row)) group.remarks++
    group.imported &&= source === SOURCE.imported
    group.from = Math.min(group.from, time)
    if (time < group.to) return
    group.to = time
    group.row = row
  })
  const start = startOf(since)
  return [...groups.values()].filter(({ to }) => to >= start).sort((a, b) => b.to - a.to)
}

export async function projectsOf(data: StatsData, store: Store): Promise<Projects> {
  const groups = await groupsOf(data, 'project', {})
  return {
    projects: groups.flatMap(({ row, calls }) => {
      const latest = store.observationAt(row) ?? decisionAt(store, row)
      return latest ? [{ id: latest.project, calls }] : []
    }),
  }
}

export async function sessionsOf(data: StatsData, store: Store, query: Scope & Page): Promise<Sessions> {
  const groups = await groupsOf(data, 'session', query)
  const sessions = groups.slice(query.offset, query.offset + query.limit).flatMap(({ row, from, to, ...counts }) => {
    const observation = store.observationAt(row)
    const { session_id: id, project = '' } = observation ?? decisionAt(store, row) ?? {}
    const span = { from: new Date(from).toISOString(), to: new Date(to).toISOString() }
    return id ? [{ id, project, branch: observation?.branch, ...span, ...counts }] : []
  })
  return { total: groups.length, sessions }
}

/** A session's calls in order of time. `notable` ones did not simply work, or were remarked on. */
export async function timelineOf(
  data: StatsData,
  { store, memory }: Daemon,
  { session_id, only, offset, limit }: Page & { session_id: string; only?: 'notable' },
): Promise<Timeline> {
  const session = keyOf(session_id)
  const found: (ReturnType<typeof callAt> & { time: number })[] = []
  await eachRow(data, undefined, (row, time) => {
    if (data.catalog.columns.session[row] !== session) return
    const { observation, decision } = callAt(data, row)
    // A call with both rows is taken at its observation.
    if (observation >= 0 && observation !== row) return
    const isNotable = endingAt(data, observation) !== 'worked' || interventionAt(data, decision < 0 ? row : decision)
    if (!only || isNotable) found.push({ observation, decision, time })
  })
  const calls = found
    .sort((a, b) => a.time - b.time)
    .slice(offset, offset + limit)
    .map((call) => ({ observation: store.observationAt(call.observation), decision: decisionAt(store, call.decision) }))
  const ids = new Set(calls.flatMap(({ observation, decision }) => (decision ?? observation)?.advice?.lessons ?? []))
  const now = new Date().toISOString()
  const lessons = [...ids]
    .flatMap((id) => findLesson(memory.learned, id) ?? [])
    .map((lesson) => summarise(memory.learned, lesson, now))
  return { total: found.length, calls, lessons }
}
