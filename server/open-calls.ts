import { LRUCache } from 'lru-cache'
import type { Decided } from '../hook/before-call.js'
import type { Proposal } from '../toolcall/call.js'
import type { HookOrigin } from '../toolcall/hook-event.js'
import { identityOf } from '../toolcall/parameters.js'

const MAX_OPEN_CALLS = 500
/** Calls of one reply are announced closer together than this. */
const OVERDUE_MS = 1000

export interface OpenCall extends Decided {
  origin: HookOrigin
  /** The agent itself asked for permission. */
  asked?: boolean
  /** The transcript has been read for it once. */
  overdue?: boolean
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

  /** Whether a call of the session has newly been open for long: some agents fire no hook after a failed or denied one. */
  takeOverdue(sessionId?: string): boolean {
    const overdue = this.inSession(sessionId).filter(
      (open) => !open.overdue && Date.now() - Date.parse(open.call.timestamp) > OVERDUE_MS,
    )
    for (const open of overdue) open.overdue = true
    return overdue.length > 0
  }

  close(id: string): void {
    this.#byId.delete(id)
  }
}
