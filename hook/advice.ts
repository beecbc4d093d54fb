import { warningText } from '../advisor/index.js'
import { agentIn, type Said, type SessionState } from '../session/state.js'
import type { Settings } from '../settings/schema.js'
import type { Assessment } from '../toolcall/assessment.js'
import type { AdviceAction, AdviceSummary } from '../toolcall/decision.js'
import type { Asking } from '../toolcall/hook-event.js'
import { oneLine } from '../toolcall/quote.js'

const NOTICE_LENGTH = 160

/** What is to be done about an assessment. `text` is there unless the action is `silent`. */
export interface Advice extends AdviceSummary {
  /** For the person. */
  notice?: string
}

export interface Situation {
  settings: Settings['advice']
  asking: Asking
  session: SessionState
  agent_id?: string
}

function chooseAction({ riskLevel: level, patterns }: Assessment, situation: Situation): AdviceAction {
  const { settings, asking, session, agent_id } = situation
  const wanted = level === 'LOW' ? 'silent' : settings.actions[level]
  if (wanted !== 'ask') return wanted
  const open = patterns.filter(({ id, severity }) => severity === level && !session.asked.includes(id))
  if (asking === 'possible') return open.length ? 'ask' : 'note'
  if (level === 'CRITICAL') return 'deny'
  return open.some(({ id }) => !agentIn(session, agent_id).pausedFor.includes(id)) ? 'pause' : 'note'
}

export function advise(assessment: Assessment, situation: Situation): Advice {
  const { riskLevel: level, confidence, patterns: all } = assessment
  const { told } = agentIn(situation.session, situation.agent_id)
  const action = chooseAction(assessment, situation)
  const patterns = action === 'note' ? all.filter(({ id }) => !told.includes(id)) : all
  const [first] = patterns
  if (action === 'silent' || !first) return { level, confidence, lessons: all.map(({ id }) => id), action: 'silent' }
  // Only the person is told how to mute.
  const notice = `advisor: ${oneLine(first.description, NOTICE_LENGTH)} (to silence: advisor mute ${first.id})`
  return {
    level,
    confidence,
    lessons: patterns.map(({ id }) => id),
    action,
    text: warningText(patterns),
    notice: situation.settings.notices ? notice : undefined,
  }
}

/** What the session has had once the advice is delivered. A question that a denial took the place of was never put. */
export function saidBy({ action, lessons }: Advice, { patterns }: Assessment, wasAsked: boolean): Said {
  if (action === 'silent') return {}
  // What a person forbade is asked about until they let it through.
  const settled = patterns.filter(({ stake }) => stake !== 'forbidden').map(({ id }) => id)
  return {
    told: lessons,
    ...(action === 'pause' && { pausedFor: lessons }),
    ...(action === 'ask' && wasAsked && { asked: settled }),
  }
}
