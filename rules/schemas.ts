import { z } from 'zod'
import { instructionSchema, persistenceSchema, ruleDetails, ruleSourceSchema } from '../toolcall/instruction.js'

const examples = z.array(z.object({ id: z.string(), summary: z.string() }))

/** What an instruction does to the user's past calls, by the gate's own check. */
export const trialSchema = z.object({
  /** The calls that it was held against. */
  calls: z.number(),
  /** Stopped calls that were mistakes or were rolled back, that worked, and whose end says neither. */
  rightly: z.number(),
  wrongly: z.number(),
  unclear: z.number(),
  /** The latest few of all stopped calls, and of those that worked. */
  stopped: examples,
  wrongly_stopped: examples,
})
export type Trial = z.infer<typeof trialSchema>

/** `checks` says in words what the gate will stop. It is empty for a rule that can only remind. */
export const explainedSchema = instructionSchema.extend({
  checks: z.array(z.string()),
  trial: trialSchema.optional(),
  /** For a rule of a project's own file: that file. It is changed there. */
  file: z.string().optional(),
  /** Why it does not stop all that it says, or stops more: a sentence each. */
  problems: z.array(z.string()).optional(),
})
export type Explained = z.infer<typeof explainedSchema>

/** A proposed instruction. One that is not from a lesson has no `lessons`, `evidence` or `message`. */
export const draftSchema = z.object({
  id: z.string(),
  text: z.string(),
  /** Missing when it is for every project. */
  project: z.string().optional(),
  source: ruleSourceSchema,
  /** The file or transcript that it was read from. */
  file: z.string().optional(),
  ...ruleDetails,
  persistence: persistenceSchema.optional(),
  /** What the gate would stop. Empty for a reminder. */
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

const suggestionSchema = draftSchema.extend({ trial: trialSchema.optional() })
export type Suggestion = z.infer<typeof suggestionSchema>

const named = z.object({ id: z.string(), text: z.string() })

const reviewFindingSchema = z.object({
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
  /** A sentence for each instruction file that could not be read. */
  unread: z.array(z.string()).optional(),
  /** How many suggestions the limit left out. */
  more: z.number().optional(),
})
export type Consolidation = z.infer<typeof consolidationSchema>
