// A pause denies one call once. What the agent does next answers it: it takes the fix, or repeats the call.
import { digest } from '../settings/state-files.js'
import { identityOf, type ToolUse } from '../toolcall/parameters.js'
import { agentIn, type Pause, type SessionState } from './state.js'

/** So many calls after an agent took a fix, the original is the same mistake again, and no longer a decision. */
const LAPSES_AFTER_CALLS = 10

/** A fix can be a longer `timeout`, which `identityOf` leaves out. A reworded `description` is still a repeat. */
const digestOf = (use: ToolUse): string =>
  digest(JSON.stringify([identityOf(use), use.parameters.timeout, use.parameters.run_in_background === true]))

export const pauseOf = (call: ToolUse & { id: string }, fix?: ToolUse['parameters']): Pause => ({
  id: call.id,
  call: digestOf(call),
  fix: fix && digestOf({ ...call, parameters: fix }),
})

/** The pause that this call answers, with that answer. */
export function answeredBy(call: ToolUse, session: SessionState, agent_id?: string): Pause | undefined {
  const { calls } = session
  const standing = agentIn(session, agent_id).pauses.filter(
    ({ answer }) => answer?.as !== 'fix' || calls - answer.calls <= LAPSES_AFTER_CALLS,
  )
  const own = standing.length ? digestOf(call) : ''
  const pause = standing.findLast(({ call, fix, answer }) => call === own || (fix === own && !answer))
  return pause && { ...pause, answer: { as: pause.call === own ? 'repeat' : 'fix', calls } }
}
