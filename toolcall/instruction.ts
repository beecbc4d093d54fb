import { z } from 'zod'
import { nameSchema } from './call.js'

export const MAX_INSTRUCTION_LENGTH = 2000
const MAX_PATTERN_LENGTH = 500
const MAX_PATTERNS = 20

export const persistenceSchema = z.enum(['HIGH', 'MEDIUM', 'LOW'])
export type Persistence = z.infer<typeof persistenceSchema>

const patterns = z
  .array(z.string().max(MAX_PATTERN_LENGTH, `a pattern has at most ${MAX_PATTERN_LENGTH} characters`))
  .max(MAX_PATTERNS, `give at most ${MAX_PATTERNS} patterns`)
  .optional()

/** A check as the options of `advisor rules add` give it. An empty one makes the rule a reminder. */
export const givenCheckSchema = z.strictObject({
  forbid_command: patterns,
  forbid_path: patterns,
  forbid_text: patterns,
  /** The files that `forbid_text` is limited to. */
  in: patterns,
  forbid_message: patterns,
  require_message: patterns,
  before: patterns,
  require: patterns,
})
export type GivenCheck = z.infer<typeof givenCheckSchema>

/** Who worded a rule. */
export const ruleSourceSchema = z.enum(['person', 'agent', 'file', 'transcript', 'lesson'])
export type RuleSource = z.infer<typeof ruleSourceSchema>

/** A rule as somebody asks for it. */
export const statedRuleSchema = z.object({
  text: z.string().trim().min(1).max(MAX_INSTRUCTION_LENGTH),
  /** Missing when it is for every project. */
  project: nameSchema.optional(),
  /** Missing when it is read from the text, as `persistence` is. */
  check: givenCheckSchema.optional(),
  persistence: persistenceSchema.optional(),
})
export type StatedRule = z.infer<typeof statedRuleSchema>

/** A standing instruction from the user. */
export const instructionSchema = z.object({
  id: z.string(),
  text: z.string(),
  persistence: persistenceSchema,
  active: z.boolean(),
  /** Set on a proposal that was never in force. It is `announced` once the person has been told that it waits. */
  proposal: z.enum(['new', 'announced', 'declined']).optional(),
  /** Missing when it holds in every project. */
  project: z.string().optional(),
  /** Missing when it is read from the text. */
  check: givenCheckSchema.optional(),
  /** Values that calls must not contradict, such as `{ "port": 27027 }`. */
  parameters: z.record(z.string(), z.unknown()).optional(),
  /** Missing when the person worded it. */
  source: ruleSourceSchema.optional(),
  /** How often the person has said it again. */
  repeats: z.number().optional(),
  created: z.string().optional(),
  /** When a LOW instruction lapses. */
  expires: z.string().optional(),
})
export type Instruction = z.infer<typeof instructionSchema>

export const isInForce = ({ active, expires }: Instruction, now: string): boolean =>
  active && (expires === undefined || Date.parse(expires) > Date.parse(now))

export const isWaiting = ({ proposal }: Instruction): boolean => proposal === 'new' || proposal === 'announced'
