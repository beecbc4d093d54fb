import { z } from 'zod'
import { callSchema, nameSchema, proposalSchema } from './call.js'
import { adviceSummarySchema, governanceDecisionSchema } from './decision.js'

export const OUTCOMES = ['SUCCESS', 'FAILURE', 'REFUSED', 'BLOCKED', 'CANCELLED', 'ROLLED_BACK', 'UNKNOWN'] as const
export const outcomeSchema = z.enum(OUTCOMES)
export type Outcome = z.infer<typeof outcomeSchema>

const result = {
  outcome: outcomeSchema,
  output: z.string().optional(),
  duration_ms: z.number().nonnegative().optional(),
  governance_decision: governanceDecisionSchema.optional(),
  services_invoked: z.array(z.string()).optional(),
  lessons_learned: z.string().optional(),
  /** The agent that made the call: `claude`, `codex` or `gemini`. */
  agent: nameSchema.optional(),
  /** What advisor said beforehand, when the level was above LOW. */
  advice: adviceSummarySchema.optional(),
  /** Who stopped a BLOCKED call, where that was advisor itself. */
  blocked_by: z.enum(['advice', 'gate']).optional(),
  /** A person was asked for permission and gave it. */
  approved: z.boolean().optional(),
  /** Read from a transcript of a session that advisor did not watch. */
  imported: z.boolean().optional(),
  /** The team member whose record this is. Missing on the user's own. */
  origin: nameSchema.optional(),
}

/** A finished call as an agent or a caller reports it: whole, not redacted, its outcome not yet checked. */
export const reportSchema = proposalSchema.extend({
  ...result,
  id: nameSchema.optional(),
  error: z.string().optional(),
})
export type Report = z.infer<typeof reportSchema>

/** A finished call as it is stored: redacted, shortened, with its true outcome. */
export const observationSchema = callSchema.extend({ ...result, id: nameSchema })
export type Observation = z.infer<typeof observationSchema>
