import { existsSync, readdirSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { LRUCache } from 'lru-cache'
import { dropOutcomes } from '../gates/approval/outcomes.js'
import { follow, NEW_SESSION, noteForGates } from '../gates/session/follow.js'
import { readSession, type SessionState, saveSession, sessionsFolder } from '../gates/session/state.js'
import { readState } from '../gates/state-files.js'
import { isOn } from '../gates/verdicts.js'
import { saveInstructions } from '../instructions/in-force.js'
import type { RecordOf } from '../store/records.js'
import type { Instruction } from '../toolcall/instruction.js'
import type { Daemon } from './daemon.js'

/** A session that has been silent this long is over. */
const SESSION_LIFE_MS = 7 * 86_400_000
/** While no gate hangs on a session's state, it only feeds the recorded pressure level, which can lag. */
const SAVE_EVERY_CALLS = 10

/** Each instruction in its latest state, retired ones included, oldest first. */
export function journaledInstructions({ store }: Daemon): Instruction[] {
  const records = [...store.select({ type: 'instruction' })].sort((a, b) => Date.parse(a.at) - Date.parse(b.at))
  return [...new Map(records.map(({ data }) => [data.id, data])).values()]
}

/** Removes the state of sessions that are over, and any that names a call which has been forgotten. */
function tidySessions({ paths, store }: Daemon): void {
  const folder = sessionsFolder(paths)
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    const file = join(folder, name)
    const isOver = Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) > SESSION_LIFE_MS
    const check = isOver ? undefined : readState<SessionState>(file)?.check
    if (isOver || (check && !store.observation(check.id))) rmSync(file, { force: true })
  }
}

/** Keeps the small files that gates read while the daemon is down. */
export function startGovernance(daemon: Daemon): void {
  const { paths, store } = daemon
  const sessions = new LRUCache<string, SessionState>({ max: 200 })

  function observe({ data: call, amends }: RecordOf<'observation'>): void {
    if (call.imported || call.origin) return
    const { gates } = daemon.settings(call.root)
    noteForGates(paths, call, gates)
    const session = call.session_id
    if (!session || Date.now() - Date.parse(call.timestamp) > SESSION_LIFE_MS) return
    const before = sessions.get(session) ?? readSession(paths, session) ?? NEW_SESSION
    const state = follow(before, call, amends !== undefined, gates)
    sessions.set(session, state)
    const matters = state.check !== before.check || state.changed !== before.changed || call.outcome === 'FAILURE'
    if (matters || isOn(gates.pressure) || state.calls % SAVE_EVERY_CALLS === 0) saveSession(paths, session, state)
  }

  const keepInstructions = () => saveInstructions(paths, journaledInstructions(daemon))
  const tidy = () => daemon.guarded('Tidying sessions', () => tidySessions(daemon))
  daemon.on('record', (record) => {
    if (record.type === 'instruction') keepInstructions()
    else if (record.type === 'observation') observe(record)
  })
  daemon.on('rebuilt', () => {
    sessions.clear()
    tidy()
    keepInstructions()
    dropOutcomes(paths, (id) => !store.observation(id))
  })
  daemon.guarded('Saving instructions', keepInstructions)
  setInterval(tidy, SESSION_LIFE_MS / 7)
  // Not at once: the hook that started the daemon is waiting.
  setTimeout(tidy, 5000)
}
