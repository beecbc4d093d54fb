import { z } from 'zod'

export const RISK_LEVELS = ['LOW', 'MEDIUM', 'HIGH', 'CRITICAL'] as const
export const riskLevelSchema = z.enum(RISK_LEVELS)
export type RiskLevel = z.infer<typeof riskLevelSchema>

/** One lesson, as it bears on one call. */
const patternSchema = z.object({
  id: z.string(),
  description: z.string(),
  occurrences: z.number().int(),
  last_occurrence: z.string(),
  severity: riskLevelSchema,
  /** What only a person can settle: they forbade or flagged it, keep refusing or undoing it, or it wastes minutes. */
  stake: z.enum(['forbidden', 'refused', 'minutes']).optional(),
  remedy: z.string().optional(),
  remedy_evidence: z.string().optional(),
  /** Observation ids, latest first. */
  evidence: z.array(z.string()),
})
export type Pattern = z.infer<typeof patternSchema>

/** The call in hand, corrected by the edit that worked before. */
const fixSchema = z.object({
  /** The whole corrected input. */
  parameters: z.record(z.string(), z.unknown()),
  /** `rewrite` only where program, subcommand, options and paths all stay the same. */
  action: z.enum(['rewrite', 'pause']),
  /** The ids of calls that worked this way. */
  evidence: z.array(z.string()),
})
export type Fix = z.infer<typeof fixSchema>

export const assessmentSchema = z.object({
  riskLevel: riskLevelSchema,
  confidence: z.number().min(0).max(1),
  recommendation: z.enum(['PROCEED', 'PROCEED_WITH_CAUTION', 'REVIEW_REQUIRED']),
  historical_context: z.string(),
  patterns: z.array(patternSchema),
  /** What `confidence` is made of, the weightiest first. The weights add up to its log-odds. */
  features: z.array(z.object({ name: z.string(), weight: z.number() })).optional(),
  fix: fixSchema.optional(),
  /** Failure is near certain, and no corrected call can be given: the call is held up once, with the evidence. */
  pause: z.boolean().optional(),
})
export type Assessment = z.infer<typeof assessmentSchema>

const toldSchema = z.array(z.object({ id: z.string(), evidence: z.array(z.string()) }))

export const briefingSchema = z.object({
  text: z.string(),
  /** Exactly those that `text` tells, each with its calls, latest first. */
  lessons: toldSchema,
  recipes: toldSchema,
})
export type Briefing = z.infer<typeof briefingSchema>
