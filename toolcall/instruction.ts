import { z } from 'zod'
import { nameSchema } from './call.js'

export const MAX_INSTRUCTION_LENGTH = 2000
const MAX_PATTERN_LENGTH = 500
const MAX_PATTERNS = 20
const MAX_EXAMPLE_LENGTH = 1000

export const persistenceSchema = z.enum(['HIGH', 'MEDIUM', 'LOW'])
export type Persistence = z.infer<typeof persistenceSchema>

const patterns = z
  .array(z.string().max(MAX_PATTERN_LENGTH, `a pattern has at most ${MAX_PATTERN_LENGTH} characters`))
  .max(MAX_PATTERNS, `give at most ${MAX_PATTERNS} patterns`)
  .optional()

export const PATH_ACTIONS = ['create', 'edit', 'delete', 'read'] as const
export const MESSAGE_KINDS = ['commit', 'pr'] as const

/** A check as the options of `advisor rules add` give it. An empty one makes the rule a reminder. */
export const givenCheckSchema = z.strictObject({
  forbid_command: patterns,
  forbid_path: patterns,
  forbid_text: patterns,
  require_text: patterns,
  /** The files that a check on text or on a step is limited to. Alone, those at which the rule is said. */
  in: patterns,
  forbid_message: patterns,
  require_message: patterns,
  before: patterns,
  require: patterns,
  unless: patterns,
  /** Some of `PATH_ACTIONS` or `MESSAGE_KINDS`. */
  on: patterns,
  before_finish: z.boolean().optional(),
  ask: z.boolean().optional(),
})
export type GivenCheck = z.infer<typeof givenCheckSchema>

const examples = z
  .array(z.string().max(MAX_EXAMPLE_LENGTH, `an example has at most ${MAX_EXAMPLE_LENGTH} characters`))
  .max(MAX_PATTERNS, `give at most ${MAX_PATTERNS} examples`)

/** Each is a command, or `PATH: TEXT` for a write. */
const examplesSchema = z.object({ stops: examples, allows: examples })
export type Examples = z.infer<typeof examplesSchema>

/** The lines of CLAUDE.md or its like that a rule stands for. It holds only while the file still has them. */
export const originSchema = z.object({
  /** From the top of the project, or else absolute. */
  file: z.string().max(4096),
  /** First and last, from 1, when the rule was made. */
  lines: z.array(z.number()).length(2),
  /** One for each paragraph or item on those lines. */
  digests: z.array(z.string()).max(200),
})
export type Origin = z.infer<typeof originSchema>

/** What a rule may have beside its text, wherever it is kept. */
export const ruleDetails = {
  /** Missing when it is read from the text. */
  check: givenCheckSchema.optional(),
  examples: examplesSchema.optional(),
  origin: originSchema.optional(),
  /** From the top of the project. Missing when it holds in all of it. */
  folder: z.string().max(4096).optional(),
}

/** Who worded a rule. */
export const ruleSourceSchema = z.enum(['person', 'agent', 'file', 'transcript', 'lesson'])
export type RuleSource = z.infer<typeof ruleSourceSchema>

/** A rule as somebody asks for it. */
export const statedRuleSchema = z.object({
  text: z.string().trim().min(1).max(MAX_INSTRUCTION_LENGTH),
  /** Missing when it is for every project. */
  project: nameSchema.optional(),
  ...ruleDetails,
  /** Missing when it is read from the text. */
  persistence: persistenceSchema.optional(),
})
export type StatedRule = z.infer<typeof statedRuleSchema>

/** A standing instruction from the user. */
export const instructionSchema = z.object({
  id: z.string(),
  text: z.string(),
  persistence: persistenceSchema,
  active: z.boolean(),
  /**
   * Set on a proposal that was never in force. It is `announced` once the person has been told that it waits.
   * One that is `restored` was declined without its text being kept, and is suggested from its source again.
   */
  proposal: z.enum(['new', 'announced', 'declined', 'restored']).optional(),
  /** Missing when it holds in every project. */
  project: z.string().optional(),
  ...ruleDetails,
  /** Values that calls must not contradict, such as `{ "port": 27027 }`. */
  parameters: z.record(z.string(), z.unknown()).optional(),
  /** Missing when the person worded it. */
  source: ruleSourceSchema.optional(),
  /** Some of its text gave no check when it was added, so none has been lost since. */
  unchecked: z.boolean().optional(),
  /** How often the person has said it again. */
  repeats: z.number().optional(),
  /** The ids that it had before it was edited, oldest first. */
  earlier: z.array(z.string()).optional(),
  created: z.string().optional(),
  /** When a LOW instruction lapses. */
  expires: z.string().optional(),
})
export type Instruction = z.infer<typeof instructionSchema>

export const isInForce = ({ active, expires }: Instruction, now: string): boolean =>
  active && (expires === undefined || Date.parse(expires) > Date.parse(now))

export const isWaiting = ({ proposal }: Instruction): boolean => proposal === 'new' || proposal === 'announced'
