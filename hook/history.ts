import type { KnownRules } from '../rules/index.js'
import type { Remark, SessionState } from '../session/state.js'
import type { Assessment } from '../toolcall/assessment.js'
import type { Reply } from '../toolcall/hook-event.js'
import type { Observation } from '../toolcall/observation.js'
import type { Decided } from './delivery.js'

/** A reply or a part of one, with what is to be committed once it has been delivered. */
export interface Answer extends Reply, Remark {
  decided?: Decided[]
}

/** What a hook is told of the past before it decides: by the daemon, or else by the small files that it keeps. */
export interface History {
  session: SessionState
  /** Before a call, the gravest among its parts. */
  assessment?: Assessment
  /** The calls that this event brought to the journal, such as a refusal with the person's words. */
  finished?: Observation[]
  /** The rules that this call would add or accept. */
  rules?: KnownRules
  /** What the daemon would say at this event: a briefing, or the remedy for a failure. */
  remarks: Remark[]
  /** Lasting faults that the person should hear of. */
  problems: string[]
}
