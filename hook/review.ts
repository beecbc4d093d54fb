// The gates, then the user's own commands, on one tool use: the one proposed, or its fix.
import type { GateInput } from '../gates/gate.js'
import { type GateReport, judgeCall } from '../gates/run.js'
import { redact } from '../secrets/redact.js'
import type { Assessment } from '../toolcall/assessment.js'
import type { Verdict } from '../toolcall/decision.js'
import type { HookEventOf } from '../toolcall/hook-event.js'
import { matches, runDelegates } from './delegates.js'
import type { Facts } from './facts.js'
import type { Answer } from './reply.js'

/** What delegates are given when the daemon could not be asked. */
const UNASSESSED: Assessment = {
  riskLevel: 'LOW',
  confidence: 0,
  recommendation: 'PROCEED',
  historical_context: 'History was not available.',
  patterns: [],
}

export interface Review {
  /** One for each call. */
  reports: GateReport[]
  ran: string[]
  verdicts: Verdict[]
  /** What counts only if the verdicts are delivered. */
  remarks: Answer[]
}

export const isCleared = ({ verdicts }: Review): boolean => verdicts.every(({ action }) => action === 'note')

export function delegatesFor({ calls, native }: HookEventOf<'before-call'>, { loaded }: Facts) {
  const tools = [...calls, native].map(({ tool }) => tool)
  return loaded.settings.delegates.filter((delegate) => tools.some((tool) => matches(delegate, tool)))
}

/** `payload` is the agent's own wording of `calls`. */
export async function review(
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
