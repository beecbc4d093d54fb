import { LRUCache } from 'lru-cache'
import type { Heard } from '../hook/advice.js'
import type { Store } from '../store/store.js'
import type { AdviceAction, Decision } from '../toolcall/decision.js'
import type { HookOrigin } from '../toolcall/hook-event.js'

const MAX_SESSIONS = 500
/** How far back a session's decisions are read after the daemon has restarted. */
const RECALLED_DECISIONS = 1000

type Who = Pick<HookOrigin, 'session_id' | 'agent_id'>

/** Lessons by subagent; the main agent is `undefined`. */
type ByAgent = Map<string | undefined, Set<string>>

interface Told {
  notes: ByAgent
  pauses: ByAgent
  /** There is one person to ask, whichever subagent calls. */
  asks: Set<string>
}

function add(told: Told, agent: string | undefined, lessons: string[], action: AdviceAction): void {
  if (action === 'silent') return
  for (const list of action === 'pause' ? [told.notes, told.pauses] : [told.notes])
    list.set(agent, new Set([...(list.get(agent) ?? []), ...lessons]))
  if (action === 'ask') for (const lesson of lessons) told.asks.add(lesson)
}

/** A question that a denial took the place of was never put. */
const wasOverruled = ({ advice, decision }: Decision): boolean => advice?.action === 'ask' && decision === 'deny'

/** What each session has been told, so that nothing is said twice. */
export class Sessions {
  readonly #told: LRUCache<string, Told>
  readonly #held = new LRUCache<string, string[]>({ max: MAX_SESSIONS })

  constructor(store: Store) {
    const recall = (session_id: string): Told => {
      const told: Told = { notes: new Map(), pauses: new Map(), asks: new Set() }
      let left = session_id ? RECALLED_DECISIONS : 0
      for (const { data } of store.select({ type: 'decision', session_id }, 'newest-first')) {
        if (!left--) break
        if (data.advice) add(told, data.agent_id, data.advice.lessons, wasOverruled(data) ? 'note' : data.advice.action)
      }
      return told
    }
    this.#told = new LRUCache({ max: MAX_SESSIONS, memoMethod: recall })
  }

  heard({ session_id = '', agent_id }: Who): Heard {
    return {
      noted: (lesson) => this.#told.memo(session_id).notes.get(agent_id)?.has(lesson) ?? false,
      stopped: (lesson) => {
        const { asks, pauses } = this.#told.memo(session_id)
        return asks.has(lesson) || (pauses.get(agent_id)?.has(lesson) ?? false)
      },
    }
  }

  tell({ session_id = '', agent_id }: Who, lessons: string[], action: AdviceAction): void {
    if (action !== 'silent') add(this.#told.memo(session_id), agent_id, lessons, action)
  }

  /** Keeps a question for the next call if this one was denied anyway. */
  settle(decision: Decision): void {
    if (!wasOverruled(decision)) return
    for (const lesson of decision.advice?.lessons ?? []) this.#told.memo(decision.session_id ?? '').asks.delete(lesson)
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
