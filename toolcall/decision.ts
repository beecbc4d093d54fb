import { z } from 'zod'
import { riskLevelSchema } from './assessment.js'
import { contextSchema } from './call.js'

/** What one gate or delegate said about a call. `note` lets it through with a message for the model. */
const verdictSchema = z.object({
  source: z.enum(['gate', 'delegate']),
  /** The gate's name, or the delegate's command. */
  name: z.string(),
  rule: z.string().optional(),
  action: z.enum(['note', 'ask', 'deny']),
  reason: z.string(),
  /** The person's rule says to ask first, so a yes is what it is there for. */
  consent: z.boolean().optional(),
  /** The ids of the rules that a yes puts in force. */
  confirms: z.array(z.string()).optional(),
  /** It is said once, so the same call goes through if it is repeated. */
  once: z.boolean().optional(),
  /** For the `claims` gate: the sentence that made the claim, redacted. */
  claim: z.string().optional(),
  /** The ids of the earlier calls that it rests on. */
  evidence: z.array(z.string()).optional(),
})
export type Verdict = z.infer<typeof verdictSchema>

/** `pause` denies once, and lets the same call through if it is repeated. `rewrite` runs the call's fix in its place. */
const adviceActionSchema = z.enum(['silent', 'note', 'rewrite', 'ask', 'pause', 'deny'])
export type AdviceAction = z.infer<typeof adviceActionSchema>

/** What is kept of an assessment and of what was done about it. */
export const adviceSummarySchema = z.object({
  level: riskLevelSchema,
  confidence: z.number(),
  lessons: z.array(z.string()),
  action: adviceActionSchema,
  text: z.string().optional(),
  /** The corrected call in one short, redacted line: on a rewrite, and on a pause that offers one. */
  fix: z.object({ summary: z.string() }).optional(),
})
export type AdviceSummary = z.infer<typeof adviceSummarySchema>

/** `allow` is the record's word for "no objection". It is never sent to an agent. */
export const governanceDecisionSchema = z.enum(['allow', 'ask', 'deny'])

/** What advisor answered before one call. */
export const decisionSchema = z.object({
  /** The id of the call, and so of its observation. */
  id: z.string(),
  timestamp: z.string(),
  session_id: z.string().optional(),
  agent_id: z.string().optional(),
  project: z.string(),
  tool: z.string(),
  /** The call in one short, redacted line. */
  summary: z.string(),
  decision: governanceDecisionSchema,
  /** The gates and delegates that ran. */
  ran: z.array(z.string()),
  verdicts: z.array(verdictSchema),
  /** Missing when the daemon could not be reached. */
  advice: adviceSummarySchema.optional(),
  /** The earlier, paused call that this one answers: by being its fix, or by repeating it. */
  after: z.object({ id: z.string(), as: z.enum(['fix', 'repeat']) }).optional(),
  context: contextSchema.optional(),
  /** Time spent deciding, without the start of the hook's process. */
  duration_ms: z.number().optional(),
})
export type Decision = z.infer<typeof decisionSchema>
