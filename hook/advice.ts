// What is done about an assessment: who is asked, who is paused, and which call is rewritten.
import { warningText } from '../advisor/index.js'
import { agentIn, type Said, type SessionState } from '../session/state.js'
import type { Settings } from '../settings/schema.js'
import type { Assessment, Fix, Pattern } from '../toolcall/assessment.js'
import type { AdviceAction, AdviceSummary } from '../toolcall/decision.js'
import type { Asking } from '../toolcall/hook-event.js'
import { oneLine } from '../toolcall/quote.js'

const NOTICE_LENGTH = 160

/** What is to be done about an assessment. `text` is there unless the action is `silent`. */
export interface Advice extends AdviceSummary {
  /** For the person. */
  notice?: string
}

/** A fix that the gates have cleared. */
export interface Offer {
  action: Fix['action']
  /** The agent can run it in place of the call. */
  canRewrite: boolean
  /** For the model, and for the person. */
  text: string
  summary: string
}

export interface Situation {
  settings: Settings['advice']
  asking: Asking
  session: SessionState
  agent_id?: string
  offer?: Offer
  /** This very call was paused before. */
  isRepeat?: boolean
}

const isPersonal = ({ stake }: Pattern): boolean => stake === 'forbidden' || stake === 'refused'

function fixAction({ action, canRewrite }: Offer, { settings, isRepeat }: Situation): AdviceAction {
  if (action === 'rewrite' && !settings.rewrites) return 'note'
  if (action === 'rewrite' && canRewrite) return 'rewrite'
  return settings.pauses && !isRepeat ? 'pause' : 'note'
}

function chooseAction({ riskLevel: level, patterns, pause }: Assessment, situation: Situation): AdviceAction {
  const { settings, asking, session, agent_id, offer } = situation
  const wanted = level === 'LOW' ? 'silent' : settings.actions[level]
  if (wanted === 'silent' || wanted === 'deny') return wanted
  // A fix settles a failure. It does not settle what a person objected to, or chose to be asked about.
  const needsPerson = level === 'CRITICAL' || patterns.some(isPersonal) || (level === 'MEDIUM' && wanted === 'ask')
  if (offer && !needsPerson) return fixAction(offer, situation)
  const { pausedFor } = agentIn(session, agent_id)
  if (pause && !needsPerson)
    return settings.pauses && patterns.some(({ id }) => !pausedFor.includes(id)) ? 'pause' : 'note'
  if (wanted !== 'ask') return wanted

  // A yes to a flagged call is for that call alone.
  const settled = level === 'CRITICAL' ? [] : session.asked
  const open = patterns.filter(({ id, severity }) => severity === level && !settled.includes(id))
  if (asking === 'possible' && open.some(({ stake }) => stake || level !== 'HIGH')) return 'ask'
  if (level === 'CRITICAL') return 'deny'
  return open.some(({ id }) => !pausedFor.includes(id)) && (settings.pauses || needsPerson) ? 'pause' : 'note'
}

/** With the corrected call in hand, what worked for an earlier call would only distract. */
export const withoutRemedies = (patterns: Pattern[]): Pattern[] => patterns.map(({ remedy, ...rest }) => rest)

function textOf(patterns: Pattern[], action: AdviceAction, offer?: Offer): string {
  if (!offer) return warningText(patterns)
  const lead = action === 'rewrite' ? 'advisor corrected this call. What runs instead' : 'Corrected call'
  return `${warningText(withoutRemedies(patterns))}\n${lead}: ${offer.text}`
}

/** Only the person is told how to mute, and not of what they have flagged or ruled out themselves. */
function noticeOf({ id, description, severity }: Pattern, action: AdviceAction, offer?: Offer): string {
  const lead =
    { rewrite: 'rewrote the call to', pause: 'paused the call, and offered' }[action as string] ?? 'suggested'
  const fix = offer ? `${lead} \`${offer.summary}\`. ` : ''
  const mute = severity === 'CRITICAL' ? '' : ` (to silence: advisor mute ${id})`
  return `advisor: ${fix}${oneLine(description, NOTICE_LENGTH)}${mute}`
}

export function advise(assessment: Assessment, situation: Situation): Advice {
  const { riskLevel: level, confidence, patterns: all } = assessment
  const { session, agent_id, offer, settings } = situation
  const { told } = agentIn(session, agent_id)
  const action = chooseAction(assessment, situation)
  const patterns = action === 'note' ? all.filter(({ id }) => !told.includes(id)) : all
  const [first] = patterns
  if (action === 'silent' || !first) return { level, confidence, lessons: all.map(({ id }) => id), action: 'silent' }
  return {
    level,
    confidence,
    lessons: patterns.map(({ id }) => id),
    action,
    text: textOf(patterns, action, offer),
    notice: settings.notices ? noticeOf(first, action, offer) : undefined,
    fix: offer && (action === 'rewrite' || action === 'pause') ? { summary: offer.summary } : undefined,
  }
}

/** What to note in the session once the advice is delivered. A question that a denial replaced is not marked as asked. */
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
