import { canRewrite, payloadWith } from '../agents/index.js'
import type { GateInput } from '../gates/gate.js'
import { gateInput } from '../gates/input.js'
import { type GateReport, judgeCall } from '../gates/run.js'
import { redact } from '../secrets/redact.js'
import { sanitiseCall } from '../secrets/sanitise.js'
import { answeredBy, pauseOf } from '../session/pauses.js'
import type { Assessment } from '../toolcall/assessment.js'
import type { Call } from '../toolcall/call.js'
import type { Verdict } from '../toolcall/decision.js'
import type { HookEventOf } from '../toolcall/hook-event.js'
import { summaryOf } from '../toolcall/parameters.js'
import { type Advice, advise, type Situation, saidBy, withoutRemedies } from './advice.js'
import { decisionAbout } from './decision.js'
import { matches, runDelegates } from './delegates.js'
import type { Facts } from './facts.js'
import { changesOf, correctionText, fixSummary } from './fix.js'
import { type Answer, merge, mergeReply } from './reply.js'

/** What delegates are given when the daemon could not be asked. */
const UNASSESSED: Assessment = {
  riskLevel: 'LOW',
  confidence: 0,
  recommendation: 'PROCEED',
  historical_context: 'History was not available.',
  patterns: [],
}

interface Review {
  /** One for each call. */
  reports: GateReport[]
  ran: string[]
  verdicts: Verdict[]
  /** What counts only if the verdicts are delivered. */
  remarks: Answer[]
}

const isCleared = ({ verdicts }: Review): boolean => verdicts.every(({ action }) => action === 'note')

function delegatesFor({ calls, native }: HookEventOf<'before-call'>, { loaded }: Facts) {
  const tools = [...calls, native].map(({ tool }) => tool)
  return loaded.settings.delegates.filter((delegate) => tools.some((tool) => matches(delegate, tool)))
}

/** The gates, then the user's own commands, on a call or its fix. `payload` is the agent's wording of `calls`. */
async function review(
  event: HookEventOf<'before-call'>,
  { calls, payload }: { calls: GateInput[]; payload?: Record<string, unknown> },
  facts: Facts,
): Promise<Review | 'needs-client'> {
  const delegates = delegatesFor(event, facts)
  if (delegates.length && facts.place === 'daemon') return 'needs-client'
  const reports: GateReport[] = []
  for (const call of calls) reports.push(await judgeCall(call))
  if (reports.some(({ needsClient }) => needsClient)) return 'needs-client'
  const place = { cwd: event.cwd, run: facts.run }
  const delegation = await runDelegates(delegates, { ...payload, advisor: facts.assessment ?? UNASSESSED }, place)
  return {
    reports,
    ran: [...new Set([...reports.flatMap(({ ran }) => ran), ...delegation.ran.map((command) => redact(command))])],
    verdicts: [...reports.flatMap(({ verdicts }) => verdicts), ...delegation.verdicts],
    remarks: [
      ...reports.map(({ told, marks }) => ({ said: { told, marks } })),
      ...delegation.notices.map((notice) => ({ notice })),
    ],
  }
}

interface Advised {
  advice?: Advice
  /** Where the call is rewritten: what changes, and what the gates said of the result. */
  rewrite?: { changes: Call['parameters']; review: Review }
}

/** A fix is offered only where gates and delegates clear both it and the call, so that it is never a way around them. */
async function adviseOn(
  event: HookEventOf<'before-call'>,
  facts: Facts,
  own: Review,
  situation: Situation,
): Promise<Advised | 'needs-client'> {
  if (!facts.assessment) return {}
  const { fix, ...assessment } = facts.assessment
  const [call, ...others] = facts.calls.map((input) => input.call)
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

  const payload = payloadWith(event, facts.payload, changes)
  const calls = [gateInput({ ...call, parameters: fix.parameters }, facts)]
  const canBeJudged = payload || !delegatesFor(event, facts).length
  const ofFix = canBeJudged && (await review(event, { calls, payload }, facts))
  if (ofFix === 'needs-client') return ofFix
  if (!ofFix || !isCleared(ofFix))
    return { advice: advise({ ...assessment, patterns: withoutRemedies(assessment.patterns) }, situation) }
  return { advice, rewrite: advice.action === 'rewrite' ? { changes, review: ofFix } : undefined }
}

/** Gates, the user's own commands and the advice, merged into one answer. */
export async function decideCall(event: HookEventOf<'before-call'>, facts: Facts): Promise<Answer | 'needs-client'> {
  const began = performance.now()
  const { settings } = facts.loaded
  const { session, assessment } = facts
  const { asking, agent_id } = event
  const own = await review(event, facts, facts)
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
  const advised = await adviseOn(event, facts, own, situation)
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
  const decided = event.calls.map((stated, index) => {
    const whole = facts.disk.placeCall(stated)
    const call = sanitiseCall(whole)
    const decision = decisionAbout(call, summaryOf(call), { ...shared, context: own.reports[index]?.context })
    const fixed = rewrite && sanitiseCall({ ...whole, parameters: { ...whole.parameters, ...rewrite.changes } })
    return { call, decision, rewritten: fixed?.parameters }
  })
  const pause = advice?.action === 'pause' ? pauseOf(first, advice.fix && assessment?.fix?.parameters) : answered
  return merge([
    { ...reply, rewrite: rewrite?.changes, decided: decided.filter(({ call }) => facts.isRecorded(call)) },
    { said: assessment && advice && saidBy(advice, assessment, reply.stop?.action === 'ask') },
    { said: pause && { pause } },
    ...reviews.flatMap(({ remarks }) => remarks),
  ])
}
