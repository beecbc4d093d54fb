// The gates, then the user's own commands, on one tool use: the one proposed, or its fix.
import { contextUse } from '../agents/index.js'
import { type GateReport, runGates } from '../gates/run.js'
import { redact } from '../secrets/redact.js'
import type { Assessment } from '../toolcall/assessment.js'
import type { Call } from '../toolcall/call.js'
import type { Verdict } from '../toolcall/decision.js'
import type { HookEventOf } from '../toolcall/hook-event.js'
import { matches, runDelegates } from './delegates.js'
import type { Answer, History } from './history.js'
import type { Surroundings } from './surroundings.js'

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

export function delegatesFor({ calls, native }: HookEventOf<'before-call'>, { loaded }: Surroundings) {
  const tools = [...calls, native].map(({ tool }) => tool)
  return loaded.settings.delegates.filter((delegate) => tools.some((tool) => matches(delegate, tool)))
}

/** `calls` are whole and not redacted, and `payload` is the agent's own wording of them. */
export async function review(
  event: HookEventOf<'before-call'>,
  { calls, payload }: { calls: Call[]; payload?: Record<string, unknown> },
  surroundings: Surroundings,
  { session, assessment }: History,
): Promise<Review | 'needs-client'> {
  const delegates = delegatesFor(event, surroundings)
  if (delegates.length && surroundings.place === 'daemon') return 'needs-client'
  const forGates = {
    ...surroundings,
    assessment,
    session,
    asking: event.asking,
    contextUse: () => contextUse(event, event.contextWindow),
  }
  const reports: GateReport[] = []
  for (const call of calls) reports.push(await runGates(call, forGates))
  if (reports.some(({ needsClient }) => needsClient)) return 'needs-client'
  const place = { cwd: event.cwd, deadline: surroundings.deadline }
  const delegation = await runDelegates(delegates, { ...payload, advisor: assessment ?? UNASSESSED }, place)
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
