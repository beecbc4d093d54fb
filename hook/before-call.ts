import { canRewrite, payloadWith } from '../agents/index.js'
import { sanitiseCall } from '../secrets/sanitise.js'
import { answeredBy, pauseOf } from '../session/pauses.js'
import { isRecorded } from '../settings/recording.js'
import type { Call } from '../toolcall/call.js'
import type { HookEventOf } from '../toolcall/hook-event.js'
import { summaryOf } from '../toolcall/parameters.js'
import { placeCall } from '../toolcall/project.js'
import { type Advice, advise, type Situation, saidBy, withoutRemedies } from './advice.js'
import { decisionAbout } from './decision.js'
import { changesOf, correctionText, fixSummary } from './fix.js'
import type { Answer, History } from './history.js'
import { merge, mergeReply } from './reply.js'
import { delegatesFor, isCleared, type Review, review } from './review.js'
import type { Surroundings } from './surroundings.js'

interface Proposed {
  event: HookEventOf<'before-call'>
  payload: Record<string, unknown>
  /** Whole and not redacted. */
  calls: Call[]
  own: Review
  situation: Situation
}

interface Advised {
  advice?: Advice
  /** Where the call is rewritten: what changes, and what the gates said of the result. */
  rewrite?: { changes: Call['parameters']; review: Review }
}

/** A fix is offered only where gates and delegates clear both it and the call, so that it is never a way around them. */
async function adviseOn(
  { event, payload, calls: [call, ...others], own, situation }: Proposed,
  surroundings: Surroundings,
  history: History,
): Promise<Advised | 'needs-client'> {
  if (!history.assessment) return {}
  const { fix, ...assessment } = history.assessment
  if (!fix || !call || others.length || !isCleared(own)) return { advice: advise(assessment, situation) }

  const changes = changesOf(call.parameters, fix.parameters)
  const offer = {
    action: fix.action,
    canRewrite: !Object.values(changes).includes(undefined) && canRewrite(event, changes),
    text: correctionText(call, fix.parameters),
    summary: fixSummary(call, fix.parameters),
  }
  const advice = advise(assessment, { ...situation, offer })
  if (advice.action === 'silent') return { advice }

  const fixed = { calls: [{ ...call, parameters: fix.parameters }], payload: payloadWith(event, payload, changes) }
  const canBeJudged = fixed.payload || !delegatesFor(event, surroundings).length
  const ofFix = canBeJudged && (await review(event, fixed, surroundings, history))
  if (ofFix === 'needs-client') return ofFix
  if (!ofFix || !isCleared(ofFix))
    return { advice: advise({ ...assessment, patterns: withoutRemedies(assessment.patterns) }, situation) }
  return { advice, rewrite: advice.action === 'rewrite' ? { changes, review: ofFix } : undefined }
}

/** Gates, the user's own commands and the advice, merged into one answer. */
export async function decideCall(
  event: HookEventOf<'before-call'>,
  payload: Record<string, unknown>,
  surroundings: Surroundings,
  history: History,
): Promise<Answer | 'needs-client'> {
  const began = performance.now()
  const { settings } = surroundings.loaded
  const { session, assessment } = history
  const { asking, agent_id } = event
  const calls = event.calls.map((call) => placeCall(call))
  const own = await review(event, { calls, payload }, surroundings, history)
  if (own === 'needs-client') return own

  const first = event.calls[0] as (typeof event.calls)[number]
  const answered = answeredBy(first, session, agent_id)
  const situation = {
    settings: settings.advice,
    asking,
    session,
    agent_id,
    isRepeat: answered?.answer?.as === 'repeat',
  }
  const advised = await adviseOn({ event, payload, calls, own, situation }, surroundings, history)
  if (advised === 'needs-client') return advised
  const { advice, rewrite } = advised
  const reviews = rewrite ? [own, rewrite.review] : [own]
  const verdicts = [...new Map(reviews.flatMap((one) => one.verdicts).map((one) => [one.reason, one])).values()]
  const reply = mergeReply(advice, verdicts, asking)

  const shared = {
    decision: reply.stop?.action ?? ('allow' as const),
    ran: own.ran,
    verdicts,
    advice,
    after: answered?.answer && { id: answered.id, as: answered.answer.as },
    duration_ms: Number((performance.now() - began).toFixed(1)),
  }
  const decided = calls.map((whole, index) => {
    const call = sanitiseCall(whole)
    const decision = decisionAbout(call, summaryOf(call), { ...shared, context: own.reports[index]?.context })
    const fixed = rewrite && sanitiseCall({ ...whole, parameters: { ...whole.parameters, ...rewrite.changes } })
    return { call, decision, rewritten: fixed?.parameters }
  })
  const pause = advice?.action === 'pause' ? pauseOf(first, advice.fix && assessment?.fix?.parameters) : answered
  return merge([
    { ...reply, rewrite: rewrite?.changes, decided: decided.filter(({ call }) => isRecorded(settings, call)) },
    { said: assessment && advice && saidBy(advice, assessment, reply.stop?.action === 'ask') },
    { said: pause && { pause } },
    ...reviews.flatMap(({ remarks }) => remarks),
  ])
}
