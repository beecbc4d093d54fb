import { z } from 'zod'
import { riskLevelSchema } from './assessment.js'
import { nameSchema } from './call.js'
import { causeSchema } from './observation.js'

export const partSchema = z.object({
  type: z.enum([
    'call',
    'step',
    'job',
    'operands',
    'program',
    'command',
    'option',
    'argument',
    'path',
    'folder',
    'glob',
    'module',
    'term',
    'syntax',
    'style',
    'form',
    'setting',
    'launch',
    'opening',
    'branch',
    'revision',
    'host',
    'tool',
    'parameter',
    'read',
    'edit',
    'rollback',
    'error',
    'gate',
  ]),
  /** The program with its subcommands, or the tool: `gh pr diff`. Empty for a part that is the same whoever uses it. */
  owner: z.string(),
  /** `--stat`, `python`, a path from the top of the tree, a whole step… Cut at 200 characters. */
  value: z.string(),
})

/** A lesson as people see it. */
export const lessonSummarySchema = z.object({
  id: z.string(),
  scope: z.enum(['project', 'machine', 'team']),
  /** Missing for a lesson about the machine. */
  project: z.string().optional(),
  kind: z.enum([...causeSchema.shape.kind.exclude(['transient']).options, 'rollback', 'harmful']),
  /** The part of the call that is blamed, and the same in words. */
  part: partSchema,
  subject: z.string(),
  /** The error, or the person's words. */
  message: z.string(),
  /** The latest call, or its step at fault. */
  example: z.string(),
  description: z.string(),
  /** What a new session's call would get. LOW where there is too little to warn on. */
  level: riskLevelSchema,
  confidence: z.number(),
  /** `live`: it has not worked since. `retired`: it has, or its cause is gone. `faded`: it is too old. */
  state: z.enum(['live', 'retired', 'faded']),
  muted: z.boolean(),
  flagged: z.boolean(),
  note: z.string().optional(),
  /** The feedback that would have an effect now. */
  actions: z.array(z.enum(['mute', 'unmute', 'flag', 'unflag'])),
  /** All of them, and those since it last worked. */
  occurrences: z.number().int(),
  streak: z.number().int(),
  sessions: z.number().int(),
  cost_ms: z.number(),
  first_occurrence: z.string(),
  last_occurrence: z.string(),
  remedy: z.string().optional(),
  remedy_evidence: z.string().optional(),
  /** The latest few observations, latest first. */
  evidence: z.array(z.string()),
  /** The success that retired it. */
  retired_by: z.string().optional(),
  /** The team members whose calls these are. */
  origins: z.array(z.string()).optional(),
})
export type LessonSummary = z.infer<typeof lessonSummarySchema>

export const lessonListSchema = z.object({ lessons: z.array(lessonSummarySchema), total: z.number().int() })
export type LessonList = z.infer<typeof lessonListSchema>

export const feedbackRequestSchema = z.object({
  action: z.enum(['mute', 'unmute', 'flag', 'unflag']),
  /** The id of a lesson or of an observation. */
  target: nameSchema,
  note: z.string().max(2000).optional(),
})

export const handoffSchema = z.object({ session_id: z.string().optional(), text: z.string() })
export type Handoff = z.infer<typeof handoffSchema>
