import { contextUse } from '../agents/transcripts.js'
import { governSessionStart } from '../gates/run.js'
import { untold } from '../settings/told.js'
import type { HookEventOf, Reply } from '../toolcall/hook-event.js'
import { type AdviceSource, type BeforeCall, decideCall } from './before-call.js'
import { type Delivery, deliveryOf, originOf } from './delivery.js'
import { answerUnread, type Hook } from './payload.js'
import { joined, withNotices } from './reply.js'
import type { Surroundings } from './surroundings.js'

/** What a hook needs from the daemon. The daemon gives it directly; the hook's own process asks for it, or does without. */
export interface Backend {
  adviceSource(event: BeforeCall): AdviceSource
  brief(event: HookEventOf<'session-start'>): Promise<string | undefined>
  /** Records it, and gives what the model should now be told, if `heard`. Otherwise that waits for an event that is. */
  deliver(delivery: Delivery, heard: boolean): Promise<string | undefined>
  /** Keeps context that this event cannot carry. */
  hold(event: BeforeCall, context: string): Promise<void>
  /** Lasting faults that the person should hear of. */
  problems(): string[]
}

async function replyTo(
  { event, payload, adapter }: Hook,
  surroundings: Surroundings,
  backend: Backend,
): Promise<Reply> {
  const heard = adapter.carriesContext(event)
  if (event.kind === 'before-call') {
    const { reply, decided } = await decideCall(event, payload, surroundings, backend.adviceSource(event))
    if (decided.length) await backend.deliver({ ...originOf(event), kind: 'decided', decided }, false)
    if (reply.context && !heard) await backend.hold(event, reply.context)
    return reply
  }
  if (event.kind === 'session-start') {
    const governed = await governSessionStart(event, { ...surroundings, contextUse: () => contextUse(event) })
    const briefing = surroundings.loaded.settings.advice.briefing && (await backend.brief(event))
    return { ...governed, context: joined([governed.context, briefing]) }
  }
  const delivery = deliveryOf(event, surroundings.loaded.settings)
  return { context: delivery && (await backend.deliver(delivery, heard)) }
}

/** A hook's stdout. The daemon and the hook's own process both come through here. */
export async function answerHook(hook: Hook, surroundings: Surroundings, backend: Backend): Promise<string> {
  if (hook.unread) return answerUnread(hook)
  const { event, adapter } = hook
  const reply = await replyTo(hook, surroundings, backend)
  // A notice is not shown while a prompt is open, and not every event can carry one.
  const canTell = event.kind === 'session-start' || (event.kind === 'before-call' && reply.stop?.action !== 'ask')
  const problems = [...surroundings.loaded.problems, ...backend.problems()]
  const due = canTell ? untold(surroundings.paths, problems, event.kind === 'session-start') : []
  return adapter.write(
    event,
    withNotices(
      reply,
      due.map((problem) => (problem.startsWith('advisor') ? problem : `advisor: ${problem}`)),
    ),
  )
}
