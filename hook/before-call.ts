import { contextUse } from '../agents/index.js'
import { type GateReport, runGates } from '../gates/run.js'
import { isRecorded } from '../settings/recording.js'
import type { Assessment } from '../toolcall/assessment.js'
import type { Verdict } from '../toolcall/decision.js'
import type { HookEventOf } from '../toolcall/hook-event.js'
import { summaryOf } from '../toolcall/parameters.js'
import { placeCall } from '../toolcall/project.js'
import { oneLine } from '../toolcall/quote.js'
import { redact } from '../toolcall/redact.js'
import { sanitiseCall } from '../toolcall/sanitise.js'
import { advise, saidBy } from './advice.js'
import { matches, runDelegates } from './delegates.js'
import type { Answer, History } from './history.js'
import { merge, mergeReply } from './reply.js'
import type { Surroundings } from './surroundings.js'

const SUMMARY_LENGTH = 200
const REASON_LENGTH = 600

/** What delegates are given when the daemon could not be asked. */
const UNASSESSED: Assessment = {
  riskLevel: 'LOW',
  confidence: 0,
  recommendation: 'PROCEED',
  historical_context: 'History was not available.',
  patterns: [],
}

const storable = (verdict: Verdict): Verdict => ({
  ...verdict,
  name: redact(verdict.name),
  reason: oneLine(redact(verdict.reason), REASON_LENGTH),
})

/** Gates, then the user's own commands, merged with the advice. */
export async function decideCall(
  event: HookEventOf<'before-call'>,
  payload: Record<string, unknown>,
  surroundings: Surroundings,
  { session, assessment }: History,
): Promise<Answer | 'needs-client'> {
  const began = performance.now()
  const { settings } = surroundings.loaded
  const { asking, agent_id } = event
  const tools = [...event.calls, ...(event.native ? [event.native] : [])].map(({ tool }) => tool)
  const delegates = settings.delegates.filter((delegate) => tools.some((tool) => matches(delegate, tool)))
  if (delegates.length && surroundings.place === 'daemon') return 'needs-client'

  const whole = event.calls.map((call) => placeCall(call))
  const calls = whole.map(sanitiseCall)
  const forGates = {
    ...surroundings,
    assessment,
    session,
    asking,
    contextUse: () => contextUse(event, event.contextWindow),
  }
  const reports: GateReport[] = []
  for (const call of whole) reports.push(await runGates(call, forGates))
  if (reports.some(({ needsClient }) => needsClient)) return 'needs-client'
  const advice = assessment && advise(assessment, { settings: settings.advice, asking, session, agent_id })
  const place = { cwd: event.cwd, deadline: surroundings.deadline }
  const delegation = await runDelegates(delegates, { ...payload, advisor: assessment ?? UNASSESSED }, place)

  const verdicts = [...reports.flatMap((report) => report.verdicts), ...delegation.verdicts]
  const reply = mergeReply(advice, verdicts, asking)
  const shared = {
    decision: reply.stop?.action ?? ('allow' as const),
    ran: [...new Set([...reports.flatMap(({ ran }) => ran), ...delegation.ran.map((command) => redact(command))])],
    verdicts: verdicts.map(storable),
    // Not its text, which quotes other calls and would outlive their being forgotten.
    advice: advice && {
      level: advice.level,
      confidence: advice.confidence,
      lessons: advice.lessons,
      action: advice.action,
    },
    duration_ms: Number((performance.now() - began).toFixed(1)),
  }
  const decided = calls.map((call, index) => {
    const { id, timestamp, session_id, agent_id, project, tool } = call
    const summary = oneLine(summaryOf(call), SUMMARY_LENGTH)
    const context = reports[index]?.context
    return { call, decision: { id, timestamp, session_id, agent_id, project, tool, summary, ...shared, context } }
  })
  return merge([
    { ...reply, decided: decided.filter(({ call }) => isRecorded(settings, call)) },
    { said: assessment && advice && saidBy(advice, assessment, reply.stop?.action === 'ask') },
    ...reports.map(({ told, marks }) => ({ said: { told, marks } })),
    ...delegation.notices.map((notice) => ({ notice })),
  ])
}
