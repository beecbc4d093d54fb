import { redact } from '../secrets/redact.js'
import type { Call } from '../toolcall/call.js'
import type { Decision, Verdict } from '../toolcall/decision.js'
import { oneLine } from '../toolcall/quote.js'
import type { Advice } from './advice.js'

const SUMMARY_LENGTH = 200
const REASON_LENGTH = 600

type Subject = 'id' | 'timestamp' | 'session_id' | 'agent_id' | 'project' | 'tool'

const storableVerdict = (verdict: Verdict): Verdict => ({
  ...verdict,
  name: redact(verdict.name),
  reason: oneLine(redact(verdict.reason), REASON_LENGTH),
})

/** Not its text, which quotes other calls and would outlive their being forgotten. */
const storableAdvice = ({ text, notice, ...kept }: Advice) => kept

/** The journal's record of an answer. `summary` has to be redacted already. */
export const decisionAbout = (
  { id, timestamp, session_id, agent_id, project, tool }: Call & { id: string },
  summary: string,
  { verdicts, advice, ...rest }: Omit<Decision, Subject | 'summary'>,
): Decision => ({
  ...{ id, timestamp, session_id, agent_id, project, tool },
  summary: oneLine(summary, SUMMARY_LENGTH),
  ...rest,
  verdicts: verdicts.map(storableVerdict),
  advice: advice && storableAdvice(advice),
})
