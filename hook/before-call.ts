import { contextUse } from '../agents/transcripts.js'
import { type GateReport, NeedsClient, runGates } from '../gates/run.js'
import { isRecorded } from '../settings/recording.js'
import type { Assessment } from '../toolcall/assessment.js'
import type { Call } from '../toolcall/call.js'
import type { Decision, Verdict } from '../toolcall/decision.js'
import type { HookEventOf, Reply } from '../toolcall/hook-event.js'
import { summaryOf } from '../toolcall/parameters.js'
import { placeCall } from '../toolcall/project.js'
import { oneLine } from '../toolcall/quote.js'
import { redact } from '../toolcall/redact.js'
import { sanitiseCall } from '../toolcall/sanitise.js'
import { matches, runDelegates } from './delegates.js'
import { type Advice, mergeReply, withNotices } from './reply.js'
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

export type BeforeCall = HookEventOf<'before-call'>
export type PlacedCall = Call & { id: string }

/** History's side of a decision. Either answer is missing when the daemon cannot give it. */
export interface AdviceSource {
  /** The gravest assessment among the calls. Changes nothing. */
  assess(calls: PlacedCall[]): Promise<Assessment | undefined>
  /** What to do about it, given what the session has been told. It then counts as told. */
  advise(assessment: Assessment): Promise<Advice | undefined>
}

/** A call that is about to run, and what was decided about it. Both are fit to store. */
export interface Decided {
  call: PlacedCall
  decision: Decision
}

const storable = (verdict: Verdict): Verdict => ({
  ...verdict,
  name: redact(verdict.name),
  reason: oneLine(redact(verdict.reason), REASON_LENGTH),
})

/** Advice, then gates, then the user's own commands. Where it may not run a program, it throws `NeedsClient` in time. */
export async function decideCall(
  event: BeforeCall,
  payload: Record<string, unknown>,
  surroundings: Surroundings,
  adviceSource: AdviceSource,
): Promise<{ reply: Reply; decided: Decided[] }> {
  const began = performance.now()
  const { settings } = surroundings.loaded
  const tools = [...event.calls.map(({ tool }) => tool), String(payload.tool_name)]
  const delegates = settings.delegates.filter((delegate) => tools.some((tool) => matches(delegate, tool)))
  if (delegates.length && surroundings.place === 'daemon') throw new NeedsClient()

  const whole = event.calls.map((call) => placeCall(call))
  const calls = whole.map(sanitiseCall)
  const assessment = await adviceSource.assess(calls)
  const forGates = { ...surroundings, assessment, contextUse: () => contextUse(event, event.contextWindow) }
  const reports: GateReport[] = []
  for (const call of whole) reports.push(await runGates(call, forGates))
  const advice = assessment && (await adviceSource.advise(assessment))
  const place = { cwd: event.cwd, deadline: surroundings.deadline }
  const delegation = await runDelegates(delegates, { ...payload, advisor: assessment ?? UNASSESSED }, place)

  const verdicts = [...reports.flatMap((report) => report.verdicts), ...delegation.verdicts]
  const reply = withNotices(mergeReply(advice, verdicts, event.asking), delegation.notices)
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
  return { reply, decided: decided.filter(({ call }) => isRecorded(settings, call)) }
}
