// All that a decision rests on. It is gathered once, and its lazy views are the only I/O that deciding has.
import { contextUse, hidesTyping, lastMessage } from '../agents/index.js'
import type { Weakened } from '../gates/claims/weakened.js'
import type { GateInput, GateSurroundings, Views } from '../gates/gate.js'
import { gateInput } from '../gates/input.js'
import { viewsOf } from '../gates/views.js'
import { type KnownRules, ruleProblems } from '../rules/index.js'
import { NEW_SESSION, type Remark, type SessionState } from '../session/state.js'
import { isRecorded, recordingFaults } from '../settings/recording.js'
import { untold } from '../settings/told.js'
import type { Assessment } from '../toolcall/assessment.js'
import type { Call } from '../toolcall/call.js'
import { placeCall } from '../toolcall/project.js'
import type { Hook } from './payload.js'
import type { Surroundings } from './surroundings.js'

/** What a backend knows of the past. It is plain data, since the daemon may send it to the Node client. */
export interface History {
  session: SessionState
  /** Before a call, the gravest among its parts. */
  assessment?: Assessment
  /** The rules that this call would add or accept. */
  rules?: KnownRules
  /** At the end of a turn, the changes that turned a red check green by weakening it. */
  weakened?: Weakened[]
  /** What history has to say at this event: a briefing, or the remedy for a failure. */
  remarks: Remark[]
  /** Lasting faults that the person should hear of. */
  problems: string[]
  /** The session's state cannot be kept, as on a read-only disk. */
  cannotRemember?: boolean
}

export const NO_HISTORY: History = { session: NEW_SESSION, remarks: [], problems: [] }

export interface Facts extends Hook, GateSurroundings, Views, History {
  session: SessionState
  /** Before a call: each of its parts, whole and not redacted, parsed, with the rules in force and views of its own. */
  calls: GateInput[]
  /** At the end of a turn, the model's last message. */
  message: string
  /** Whether calls made there may be stored. It looks at the disk when asked. */
  isRecorded(call: Pick<Call, 'project' | 'cwd'>): boolean
}

export async function gather(hook: Hook, surroundings: Surroundings, history: History): Promise<Facts> {
  const { event, unread } = hook
  const { paths, loaded } = surroundings
  const before = event.kind === 'before-call' && !unread ? event : undefined
  const contextUsed = before && contextUse(before, before.contextWindow)
  const known = {
    ...surroundings,
    ...history,
    asking: before?.asking,
    hidesTyping: hidesTyping(event),
    contextUse: () => contextUsed,
  }
  const calls = before?.calls.map((call) => gateInput(placeCall(call), known)) ?? []
  const place =
    event.kind === 'session-start' ? placeCall({ tool: '', parameters: {}, cwd: event.cwd }) : calls[0]?.call
  const unenforced = place ? ruleProblems(surroundings, place) : []
  return {
    ...known,
    ...hook,
    ...viewsOf(surroundings),
    calls,
    message: event.kind === 'turn-end' && !unread ? await lastMessage(event) : '',
    problems: untold(
      paths,
      [...new Set([...loaded.problems, ...recordingFaults(event.cwd), ...unenforced, ...history.problems])],
      event.session_id,
    ),
    isRecorded: (call) => isRecorded(loaded.settings, call),
  }
}
