import type { FinishedCall, HookEnv, HookEvent, HookOrigin, Reply } from '../toolcall/hook-event.js'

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

/** Takes the records of one transcript in order. It skips what it does not understand. */
export interface TranscriptReader {
  take(record: Record<string, unknown>): void
  /** The calls that have finished, under the ids that their hooks give them. */
  calls(): FinishedCall[]
}

/** How one agent records its sessions. */
export interface TranscriptFormat {
  name: string
  /** Whether this record shows a file to be one of this agent's. */
  recognises(record: Record<string, unknown>): boolean
  /** `live` is given when only the end of a running session's transcript is read. */
  reader(file: string, live?: HookOrigin): TranscriptReader
  /** The file that holds the calls of the hook's session or subagent. */
  liveFile(origin: HookOrigin): string | undefined
  contextUse(origin: HookOrigin, contextWindow?: number): number | undefined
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
