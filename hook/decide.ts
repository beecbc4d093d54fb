// The reply to an event, as a function of the facts. It stores nothing.
import { abilitiesOf, carriesContext, writeReply } from '../agents/index.js'
import { governSessionStart } from '../gates/run.js'
import { agentIn, type Said } from '../session/state.js'
import { decideCall } from './before-call.js'
import { type Commit, commitOf } from './delivery.js'
import type { Facts } from './facts.js'
import { type Answer, merge } from './reply.js'
import { decideTurnEnd } from './turn-end.js'

export interface Outcome {
  stdout: string
  commit?: Commit
  /** The problems that the reply tells the person of. */
  problems: string[]
}

/** What is too large to check is asked about, not waved through. */
function answerUnread({ event, unread }: Facts): Answer {
  const reason = `advisor: this call is too large to check. ${unread} Split it into smaller calls.`
  return event.kind === 'before-call'
    ? { stop: { action: event.asking === 'impossible' ? 'deny' : 'ask', reason } }
    : {}
}

async function ownAnswer(facts: Facts): Promise<Answer | 'needs-client'> {
  const { event } = facts
  if (facts.unread) return answerUnread(facts)
  if (event.kind === 'before-call') return decideCall(event, facts)
  if (event.kind === 'turn-end') return decideTurnEnd(event, facts)
  if (event.kind === 'session-start') return governSessionStart(event, facts)
  return {}
}

/** Context that this event cannot carry is held, and goes with the next one that can. */
function withHeld(answer: Answer, { event, session }: Facts): Answer {
  const { held } = agentIn(session, event.agent_id)
  if (carriesContext(event))
    return held.length ? merge([...held.map((context) => ({ context })), answer, { said: { released: true } }]) : answer
  return answer.context && !answer.stop ? merge([answer, { said: { held: [answer.context] } }]) : answer
}

/** What the event itself changes in the session. A background task that ends begins a turn, as a prompt does. */
function turningPoint({ event, session, isRecorded, disk }: Facts): Said {
  if (event.kind === 'session-start' && event.source === 'compact') return { compacted: true }
  if (event.kind === 'session-start' && event.source !== 'resume')
    return { began: isRecorded(disk.placeCall({ tool: event.hook, parameters: {}, cwd: event.cwd })) }
  const hasTurn = session.sentBack.length > 0 || session.recent.length > 0
  return (event.kind === 'prompt' || event.kind === 'late-outcome') && hasTurn ? { newTurn: true } : {}
}

export async function decide(facts: Facts): Promise<Outcome | 'needs-client'> {
  const { event } = facts
  const own = await ownAnswer(facts)
  if (own === 'needs-client') return own
  const answer = withHeld(merge([own, ...facts.remarks, { said: turningPoint(facts) }]), facts)
  // A notice is not shown while a prompt is open, and not every event can carry one.
  const canTell = abilitiesOf(event).notice
    ? event.kind === 'session-start' || (event.kind === 'before-call' && answer.stop?.action !== 'ask')
    : carriesContext(event)
  const problems = canTell ? facts.problems : []
  const notices = problems
    .map((problem) => (problem.startsWith('advisor') ? problem : `advisor: ${problem}`))
    .map((notice) => (abilitiesOf(event).notice ? { notice } : { context: `Tell the user: ${notice}` }))
  return { stdout: writeReply(event, merge([answer, ...notices])), commit: commitOf(event, answer), problems }
}
