import { LRUCache } from 'lru-cache'
import type { Decided } from '../hook/before-call.js'
import type { Proposal } from '../toolcall/call.js'
import type { HookOrigin } from '../toolcall/hook-event.js'
import { identityOf } from '../toolcall/parameters.js'

const MAX_OPEN_CALLS = 500

export interface OpenCall extends Decided {
  origin: HookOrigin
  /** The agent itself asked for permission. */
  asked?: boolean
}

/** Calls that were announced and whose result has not come yet. */
export class OpenCalls {
  readonly #byId = new LRUCache<string, OpenCall>({ max: MAX_OPEN_CALLS })

  add(open: OpenCall): void {
    this.#byId.set(open.call.id, open)
  }

  /** By id or, for an event that has none of the agent's, the latest like call of the session. */
  find(origin: HookOrigin, stated: Proposal & { id?: string }): OpenCall | undefined {
    const exact = stated.id === undefined ? undefined : this.#byId.peek(stated.id)
    if (exact) return exact
    const identity = identityOf(stated)
    const like = (open: OpenCall) =>
      open.origin.session_id === origin.session_id &&
      open.origin.agent_id === origin.agent_id &&
      open.call.tool === stated.tool
    return this.#byId.find((open) => like(open) && identityOf(open.call) === identity)
  }

  inSession(sessionId?: string): OpenCall[] {
    return [...this.#byId.values()].filter(({ origin }) => origin.session_id === sessionId)
  }

  close(id: string): void {
    this.#byId.delete(id)
  }
}
