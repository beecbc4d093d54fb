import type { Said, SessionState } from '../session/state.js'
import type { Assessment } from '../toolcall/assessment.js'
import type { Reply } from '../toolcall/hook-event.js'
import type { Decided } from './delivery.js'

/** A reply or a part of one, with what is to be committed once it has been delivered. */
export interface Answer extends Reply {
  said?: Said
  decided?: Decided[]
}

/** What a hook is told of the past before it decides: by the daemon, or else by the small files that it keeps. */
export interface History {
  session: SessionState
  /** Before a call, the gravest among its parts. */
  assessment?: Assessment
  /** What the daemon would say at this event: a briefing, or the remedy for a failure. */
  remarks: Answer[]
  /** Lasting faults that the person should hear of. */
  problems: string[]
}
