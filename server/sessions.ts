import { LRUCache } from 'lru-cache'
import type { Heard } from '../hook/advice.js'
import type { Store } from '../store/store.js'
import type { AdviceAction } from '../toolcall/decision.js'
import type { HookOrigin } from '../toolcall/hook-event.js'

const MAX_SESSIONS = 500
/** How far back a session's decisions are read after the daemon has restarted. */
const RECALLED_DECISIONS = 1000

type Who = Pick<HookOrigin, 'session_id' | 'agent_id'>

interface Told {
  /** By subagent; the main agent is `undefined`. */
  notes: Map<string | undefined, Set<string>>
  stops: Set<string>
}

function add(told: Told, agent: string | undefined, lessons: string[], action: AdviceAction): void {
  if (action === 'silent') return
  told.notes.set(agent, new Set([...(told.notes.get(agent) ?? []), ...lessons]))
  if (action !== 'note') for (const lesson of lessons) told.stops.add(lesson)
}

/** What each session has been told, so that nothing is said twice. */
export class Sessions {
  readonly #told: LRUCache<string, Told>
  readonly #held = new LRUCache<string, string[]>({ max: MAX_SESSIONS })

  constructor(store: Store) {
    const recall = (session_id: string): Told => {
      const told: Told = { notes: new Map(), stops: new Set() }
      let left = session_id ? RECALLED_DECISIONS : 0
      for (const { data } of store.select({ type: 'decision', session_id }, 'newest-first')) {
        if (!left--) break
        if (data.advice) add(told, data.agent_id, data.advice.lessons, data.advice.action)
      }
      return told
    }
    this.#told = new LRUCache({ max: MAX_SESSIONS, memoMethod: recall })
  }

  heard({ session_id = '', agent_id }: Who): Heard {
    return {
      noted: (lesson) => this.#told.memo(session_id).notes.get(agent_id)?.has(lesson) ?? false,
      stopped: (lesson) => this.#told.memo(session_id).stops.has(lesson),
    }
  }

  tell({ session_id = '', agent_id }: Who, lessons: string[], action: AdviceAction): void {
    if (action !== 'silent') add(this.#told.memo(session_id), agent_id, lessons, action)
  }

  /** After compaction the model has lost its notes. The person still remembers being asked. */
  forgetNotes({ session_id = '', agent_id }: Who): void {
    this.#told.memo(session_id).notes.delete(agent_id)
  }

  /** Keeps context for the next event of this agent that reaches the model. */
  hold({ session_id, agent_id }: Who, context: string): void {
    const key = `${session_id} ${agent_id}`
    this.#held.set(key, [...(this.#held.get(key) ?? []), context].slice(-5))
  }

  release({ session_id, agent_id }: Who): string[] {
    const key = `${session_id} ${agent_id}`
    const held = this.#held.get(key) ?? []
    this.#held.delete(key)
    return held
  }
}
