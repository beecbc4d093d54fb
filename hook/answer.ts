// The one path from an event to its reply. It records nothing: the caller commits the outcome once the reply is delivered.
import { abilitiesOf, carriesContext, contextUse, writeReply } from '../agents/index.js'
import { governSessionStart } from '../gates/run.js'
import { agentIn, type Said } from '../session/state.js'
import { untold } from '../settings/told.js'
import type { HookEvent } from '../toolcall/hook-event.js'
import { decideCall } from './before-call.js'
import { type Commit, commitOf } from './delivery.js'
import type { Answer, History } from './history.js'
import type { Hook } from './payload.js'
import { merge } from './reply.js'
import type { Surroundings } from './surroundings.js'
import { decideTurnEnd } from './turn-end.js'

export interface Outcome {
  stdout: string
  commit?: Commit
  /** The problems that the reply tells the person of. */
  problems: string[]
}

/** What is too large to check is asked about, not waved through. */
function answerUnread({ event, unread }: Hook): Answer {
  const reason = `advisor: this call is too large to check. ${unread} Split it into smaller calls.`
  return event.kind === 'before-call'
    ? { stop: { action: event.asking === 'impossible' ? 'deny' : 'ask', reason } }
    : {}
}

async function ownAnswer(hook: Hook, surroundings: Surroundings, history: History): Promise<Answer | 'needs-client'> {
  const { event, payload, unread } = hook
  if (unread) return answerUnread(hook)
  if (event.kind === 'before-call') return decideCall(event, payload, surroundings, history)
  if (event.kind === 'turn-end') return decideTurnEnd(event, surroundings, history)
  if (event.kind === 'session-start')
    return governSessionStart(event, { ...surroundings, contextUse: () => contextUse(event) })
  return {}
}

/** Context that this event cannot carry is held, and goes with the next one that can. */
function withHeld(answer: Answer, { event }: Hook, { session }: History): Answer {
  const { held } = agentIn(session, event.agent_id)
  if (carriesContext(event))
    return held.length ? merge([...held.map((context) => ({ context })), answer, { said: { released: true } }]) : answer
  return answer.context && !answer.stop ? merge([answer, { said: { held: [answer.context] } }]) : answer
}

/** What the event itself changes in the session. A background task that ends begins a turn, as a prompt does. */
function turningPoint(event: HookEvent, { session }: History): Said {
  if (event.kind === 'session-start' && event.source === 'compact') return { compacted: true }
  return (event.kind === 'prompt' || event.kind === 'late-outcome') && session.sentBack.length ? { newTurn: true } : {}
}

/** `needs-client` where the daemon would have to run a program, or wait long for git. The hook's own process then decides. */
export async function decide(
  hook: Hook,
  surroundings: Surroundings,
  history: History,
): Promise<Outcome | 'needs-client'> {
  const { event } = hook
  const own = await ownAnswer(hook, surroundings, history)
  if (own === 'needs-client') return own
  const answer = withHeld(merge([own, ...history.remarks, { said: turningPoint(event, history) }]), hook, history)
  // A notice is not shown while a prompt is open, and not every event can carry one.
  const canTell = abilitiesOf(event).notice
    ? event.kind === 'session-start' || (event.kind === 'before-call' && answer.stop?.action !== 'ask')
    : carriesContext(event)
  const known = [...new Set([...surroundings.loaded.problems, ...history.problems])]
  const problems = canTell ? untold(surroundings.paths, known, event.session_id) : []
  const notices = problems
    .map((problem) => (problem.startsWith('advisor') ? problem : `advisor: ${problem}`))
    .map((notice) => (abilitiesOf(event).notice ? { notice } : { context: `Tell the user: ${notice}` }))
  return { stdout: writeReply(event, merge([answer, ...notices])), commit: commitOf(event, answer), problems }
}
