import { existsSync, readdirSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { LRUCache } from 'lru-cache'
import { initMarks } from '../../gates/session-init.js'
import { readSession, saveSession, sessionFile, sessionsFolder } from '../../session/file.js'
import { reduce, type SessionEvent } from '../../session/reduce.js'
import type { OpenCall, SessionState } from '../../session/state.js'
import { AFTER_HOOKS_MS } from '../../store/pace.js'
import type { Projection } from '../../store/projection.js'
import type { JournalRecord } from '../../store/records.js'
import { DAY_MS } from '../../toolcall/time.js'
import type { Host } from './host.js'

const MAX_SESSIONS = 500
/** A session that has been silent this long is over. */
const SESSION_LIFE_MS = 7 * DAY_MS
/** How long a file may lag, where only counts and lists have changed. */
const SAVE_AFTER_MS = 2000

/** Holds the state of each session, and keeps its file. */
export class Sessions implements Projection<void> {
  readonly name = 'sessions'
  readonly reads = ['observation'] as const
  readonly #states: LRUCache<string, SessionState>
  readonly #unsaved = new Map<string, SessionState>()

  constructor(private readonly daemon: Host) {
    const memoMethod = (id: string) => this.#unsaved.get(id) ?? readSession(sessionFile(daemon.paths, id))
    this.#states = new LRUCache({ max: MAX_SESSIONS, memoMethod })
    daemon.on('stop', () => this.#save())
    // Not at once: the hook that started the daemon is waiting.
    setTimeout(() => this.#tidy(), 5000)
    setInterval(() => this.#tidy(), SESSION_LIFE_MS / 7)
  }

  get(id = ''): SessionState {
    return this.#states.memo(id)
  }

  /** The calls of all sessions whose results have not come yet. */
  openCalls(): OpenCall[] {
    return [...this.#states.values()].flatMap(({ open }) => open)
  }

  apply(id = '', event: SessionEvent): void {
    const before = this.get(id)
    const state = reduce(before, event)
    this.#states.set(id, state)
    if (event.type === 'closed' || (event.type === 'opened' && state.unreported === before.unreported)) return
    const delay = event.type === 'said' ? 0 : state.checks !== before.checks ? AFTER_HOOKS_MS : SAVE_AFTER_MS
    if (delay < SAVE_AFTER_MS || !this.#unsaved.size) setTimeout(() => this.#save(), delay)
    this.#unsaved.set(id, state)
  }

  empty(): void {}

  take(_: unknown, record: JournalRecord): void {
    if (record.type !== 'observation') return
    const { data: call, amends } = record
    const { session_id, imported, origin, timestamp } = call
    if (!session_id || imported || origin || Date.now() - Date.parse(timestamp) > SESSION_LIFE_MS) return
    const { gates } = this.daemon.settings(call.root)
    this.apply(session_id, { type: 'finished', call, amended: amends !== undefined, checks: gates.verification.checks })
    const marks = initMarks(call, gates)
    if (marks) this.apply(session_id, { type: 'said', said: { marks } })
  }

  #save(): void {
    for (const [id, state] of this.#unsaved)
      this.daemon.guarded('Saving a session', () => saveSession(sessionFile(this.daemon.paths, id), state))
    this.#unsaved.clear()
  }

  forget(): void {
    this.#save()
    this.#tidy()
    const open = this.openCalls()
    this.#states.clear()
    for (const one of open) this.apply(one.origin.session_id, { type: 'opened', open: one })
  }

  /** Removes the files of sessions that are over, and from the others what names a forgotten call. */
  #tidy(): void {
    const { paths, store } = this.daemon
    const folder = sessionsFolder(paths)
    const tidy = (file: string) => {
      if (Date.now() - statSync(file).mtimeMs > SESSION_LIFE_MS) return rmSync(file)
      if (!file.endsWith('.json')) return
      const state = readSession(file)
      const kept = reduce(state, { type: 'forgotten', isGone: (id) => !store.observation(id) })
      if (JSON.stringify(kept) !== JSON.stringify(state)) saveSession(file, kept)
    }
    for (const name of existsSync(folder) ? readdirSync(folder) : [])
      this.daemon.guarded('Tidying a session', () => tidy(join(folder, name)))
  }
}
