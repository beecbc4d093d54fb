import { z } from 'zod'
import { callSchema, nameSchema, proposalSchema } from './call.js'
import { checkSchema, stepCheckSchema } from './check.js'
import { adviceSummarySchema, governanceDecisionSchema } from './decision.js'

export const OUTCOMES = ['SUCCESS', 'FAILURE', 'REFUSED', 'BLOCKED', 'CANCELLED', 'ROLLED_BACK', 'UNKNOWN'] as const
export const outcomeSchema = z.enum(OUTCOMES)
export type Outcome = z.infer<typeof outcomeSchema>

export const CAUSE_KINDS = [
  'missing-program',
  'unknown-option',
  'unknown-command',
  'missing-module',
  'missing-path',
  'ignored-path',
  'unmatched-glob',
  'directory',
  'too-large',
  'stale-file',
  'timeout',
  'other',
  // The call was right, and brought bad news.
  'finding',
  'conflict',
  'transient',
  // The call never ran.
  'invalid-input',
  'refusal',
  'blocked',
  'gate',
] as const

/** Why a call did not work, as its output tells it. */
export const causeSchema = z.object({
  kind: z.enum(CAUSE_KINDS),
  /** The line that says so, or a person's own words. Empty when there is none. */
  message: z.string(),
  /** What the message names: a program, an option, a path, a gate. */
  subject: z.string().optional(),
})
export type Cause = z.infer<typeof causeSchema>

const result = {
  outcome: outcomeSchema,
  output: z.string().optional(),
  /** 0 on a FAILURE that only the output tells of, as behind `| tail`. */
  exit_code: z.number().int().optional(),
  /** Each check that the call reached. Read it with `checksIn`, which also knows records that lack it. */
  checks: z.array(stepCheckSchema).optional(),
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
  /** The id of the call that undid a ROLLED_BACK edit, or that began a series of undoings. */
  rolled_back_by: nameSchema.optional(),
  /** A write made a file that was not there. */
  created: z.boolean().optional(),
  /** The ids of edits that this git command did not undo, as their files were untracked. */
  spared: z.array(nameSchema).optional(),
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
export const observationSchema = callSchema.extend({
  ...result,
  id: nameSchema,
  cause: causeSchema.optional(),
  /** The worst of its `checks`. */
  check: checkSchema.optional(),
})
export type Observation = z.infer<typeof observationSchema>
