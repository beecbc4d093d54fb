import type { FinishedCall, HookEnv, HookEvent, Reply } from '../toolcall/hook-event.js'

/** How one agent talks to its hooks. Kept apart from transcripts and settings, which a hook need not load. */
export interface HookAdapter {
  name: string
  recognises(payload: Record<string, unknown>): boolean
  /** Never throws: what it does not understand is an `other` event. */
  read(payload: Record<string, unknown>, env: HookEnv): Promise<HookEvent>
  /** The hook's stdout. Empty when there is nothing to say. */
  write(event: HookEvent, reply: Reply): string
  /** Whether context in a reply to this event reaches the model. If not, it is held for the next event that carries it. */
  carriesContext(event: HookEvent): boolean
}

export interface Damage {
  file: string
  line: number
  reason: string
}

export interface Transcript {
  calls: FinishedCall[]
  damage: Damage[]
}
