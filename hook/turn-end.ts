import { abilitiesOf } from '../agents/index.js'
import { judgeTurnEnd } from '../gates/claims/index.js'
import { digest } from '../settings/state-files.js'
import type { HookEventOf } from '../toolcall/hook-event.js'
import { placeCall } from '../toolcall/project.js'
import { decisionAbout } from './decision.js'
import type { Facts } from './facts.js'
import { type Answer, joined } from './reply.js'

/** Holds a turn's last message against its session, and sends the model back at most once in a turn. */
export async function decideTurnEnd(
  event: HookEventOf<'turn-end'>,
  { loaded, session, message, isRecorded }: Facts,
): Promise<Answer> {
  const { session_id, agent_id, cwd } = event
  // Gemini CLI gives all of the turn's text again, with the claim that was already answered.
  if (session.sentBack.includes(agent_id ?? '')) return {}
  const maySendBack = !event.sentBack && abilitiesOf(event).sendBack
  const verdicts = judgeTurnEnd({ message, session, agent_id, settings: loaded.settings.gates }).map((verdict) =>
    maySendBack ? verdict : { ...verdict, action: 'note' as const },
  )
  const sentence = verdicts[0]?.claim
  if (!sentence) return {}

  // The same claim, with no call in between, is recorded once.
  const id = `stop-${digest(JSON.stringify([session_id, agent_id, session.calls, sentence]))}`
  const stop = placeCall({ id, tool: 'Stop', parameters: {}, session_id, agent_id, cwd })
  const sendBack = joined(verdicts.map(({ action, reason }) => action === 'deny' && reason))
  const decision = decisionAbout(stop, sentence, { decision: sendBack ? 'deny' : 'allow', ran: ['claims'], verdicts })
  return {
    sendBack,
    decided: isRecorded(stop) ? [{ decision }] : [],
    said: { sentBack: Boolean(sendBack) },
  }
}
