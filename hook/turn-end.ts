import { abilitiesOf } from '../agents/index.js'
import { judgeTurnEnd } from '../gates/claims/index.js'
import { judgeWeakened } from '../gates/claims/weakened.js'
import { judgeFinish } from '../gates/rules-at-finish.js'
import { digest } from '../settings/state-files.js'
import type { HookEventOf } from '../toolcall/hook-event.js'
import { decisionAbout } from './decision.js'
import type { Facts } from './facts.js'
import { type Answer, joined } from './reply.js'

/** Holds a turn and its last message against its session, and sends the model back at most once in a turn. */
export async function decideTurnEnd(event: HookEventOf<'turn-end'>, facts: Facts): Promise<Answer> {
  const { loaded, session, message, isRecorded } = facts
  const { session_id, agent_id, cwd } = event
  const place = facts.disk.placeCall({ tool: 'Stop', parameters: {}, session_id, agent_id, cwd })
  const { verdicts: ruled, marks } = judgeFinish(place, facts)
  const turn = { message, session, agent_id, settings: loaded.settings.gates }
  const { verdicts: hidden, notice, said } = judgeWeakened(facts.weakened ?? [], turn)
  const wasSentBack = session.sentBack.includes(agent_id ?? '')
  // Gemini CLI gives all of the turn's text again, with the claim that was already answered.
  const claimed = wasSentBack ? [] : judgeTurnEnd(turn)
  const maySendBack = !wasSentBack && !event.sentBack && abilitiesOf(event).sendBack
  const verdicts = [...hidden, ...claimed, ...(wasSentBack ? [] : ruled)].map((one) =>
    maySendBack ? one : { ...one, action: 'note' as const },
  )
  if (!verdicts.length) return { notice, said: { ...said, marks } }
  const sentence = claimed[0]?.claim ?? 'The end of a turn'

  // The same claim, with no call in between, is recorded once.
  const id = `stop-${digest(JSON.stringify([session_id, agent_id, session.calls, sentence]))}`
  const stop = { ...place, id }
  const sendBack = joined(verdicts.map(({ action, reason }) => action === 'deny' && reason))
  const ran = [...new Set(verdicts.map(({ name }) => name))]
  const decision = decisionAbout(stop, sentence, { decision: sendBack ? 'deny' : 'allow', ran, verdicts })
  return {
    sendBack,
    notice,
    decided: isRecorded(stop) ? [{ decision }] : [],
    said: { ...said, sentBack: Boolean(sendBack), marks },
  }
}
