import { z } from 'zod'

/** What an instruction does to the user's past calls, by the gate's own check. */
export const trialSchema = z.object({
  /** The calls that it was held against. */
  calls: z.number(),
  /** Stopped calls that were mistakes or were rolled back, that worked, and whose end says neither. */
  rightly: z.number(),
  wrongly: z.number(),
  unclear: z.number(),
  /** The latest few of those that worked. */
  wrongly_stopped: z.array(z.object({ id: z.string(), summary: z.string() })),
})
export type Trial = z.infer<typeof trialSchema>

/** A proposed instruction. */
export const draftSchema = z.object({
  id: z.string(),
  text: z.string(),
  /** Missing when it is for every project. */
  project: z.string().optional(),
  /** What the gate would stop. Empty for a reminder, which only a file such as CLAUDE.md can carry. */
  checks: z.array(z.string()),
  /** A person flagged it, or forbade it in several sessions. */
  ruled_out: z.boolean(),
  occurrences: z.number(),
  sessions: z.number(),
  /** The latest error, or the person's words. */
  message: z.string(),
  last_occurrence: z.string(),
  lessons: z.array(z.object({ id: z.string(), project: z.string().optional() })),
  evidence: z.array(z.string()),
})
export type Draft = z.infer<typeof draftSchema>

export const suggestionSchema = draftSchema.extend({ trial: trialSchema.optional() })
export type Suggestion = z.infer<typeof suggestionSchema>

const named = z.object({ id: z.string(), text: z.string() })

export const reviewFindingSchema = z.object({
  kind: z.enum(['duplicated', 'contradictory', 'never-triggered']),
  instruction: named,
  /** The instruction that covers or contradicts it. */
  other: named.optional(),
  /** For one that never triggered: the calls it was held against. Missing when nothing in it can be checked. */
  calls: z.number().optional(),
})
export type ReviewFinding = z.infer<typeof reviewFindingSchema>

export const consolidationSchema = z.object({
  suggestions: z.array(suggestionSchema),
  findings: z.array(reviewFindingSchema),
})
export type Consolidation = z.infer<typeof consolidationSchema>
