import { keyOf } from '../store/key.js'
import type { Store } from '../store/store.js'
import { decisionAt, eachRow, interventionAt, isCall, startOf } from './rows.js'
import type { Page, Projects, Scope, Session, Sessions } from './schema.js'
import type { StatsData } from './table.js'
import { SOURCE } from './table.js'

const emptyGroup = () => ({ calls: 0, mistakes: 0, remarks: 0, from: Infinity, to: -Infinity, row: 0, imported: true })
type Group = ReturnType<typeof emptyGroup>

/** Calls summed up by project or by session, latest first. The catalog has keys only, so `row` is kept for the name. */
async function groupsOf(data: StatsData, column: 'project' | 'session', { project, since }: Scope, only?: number) {
  const groups = new Map<number, Group>()
  const keys = data.catalog.columns[column]
  let [lastKey, group] = [0, emptyGroup()]
  await eachRow(data, project, (row, time, source) => {
    const key = keys[row]
    if (!key || (only && key !== only)) return
    // Calls come in runs, and looking a key up is the dearest step here.
    if (key !== lastKey) {
      lastKey = key
      group = groups.get(key) ?? emptyGroup()
      groups.set(key, group)
    }
    if (isCall(data, row, source)) group.calls++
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

function describeSession(store: Store, { row, from, to, ...counts }: Group): Session[] {
  const observation = store.observationAt(row)
  const { session_id: id, project = '' } = observation ?? decisionAt(store, row) ?? {}
  const span = { from: new Date(from).toISOString(), to: new Date(to).toISOString() }
  return id ? [{ id, project, branch: observation?.branch, ...span, ...counts }] : []
}

export async function sessionsOf(data: StatsData, store: Store, query: Scope & Page): Promise<Sessions> {
  const groups = await groupsOf(data, 'session', query)
  const page = groups.slice(query.offset, query.offset + query.limit)
  return { total: groups.length, sessions: page.flatMap((group) => describeSession(store, group)) }
}

/** Nothing for a session of which no call is stored. */
export const sessionOf = async (data: StatsData, store: Store, id: string): Promise<Session | undefined> =>
  (await groupsOf(data, 'session', {}, keyOf(id))).flatMap((group) => describeSession(store, group))[0]
