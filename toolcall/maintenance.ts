import { z } from 'zod'
import { callSchema, nameSchema, timestampSchema } from './call.js'
import { decisionSchema } from './decision.js'
import { instructionSchema } from './instruction.js'
import { observationSchema, outcomeSchema, reportSchema } from './observation.js'

const MAX_IMPORT_BATCH = 5000

/** What was erased, kept so that no import brings it back. */
export const forgottenSchema = z.object({
  /** Observations, by id. */
  ids: z.array(nameSchema).optional(),
  /** Everything older than this, in `project` or else in all projects. */
  before: timestampSchema.optional(),
  project: nameSchema.optional(),
  /** The hash of that project's top folder: `before` also holds for calls made there under another id. */
  folderKey: z.number().optional(),
  /** The calls that `before` erased, as hashes of their ids with spaces between. */
  keys: z
    .string()
    .regex(/^[1-9a-z][0-9a-z]{0,10}( [1-9a-z][0-9a-z]{0,10})*$/)
    .optional(),
  /** Lessons that went with their calls. Mutes, flags and notes on them up to `at` went too; later ones stand. */
  lessons: z.object({ ids: z.array(nameSchema), at: timestampSchema }).optional(),
  /** The retention setting erased all before this. Only the setting itself refuses such calls, while it lasts. */
  expired: timestampSchema.optional(),
})
export type Forgotten = z.infer<typeof forgottenSchema>

/** A person's correction. `target` is the id of a lesson or of an observation. */
const feedbackSchema = z.object({
  action: z.enum(['mute', 'unmute', 'flag', 'unflag']),
  target: nameSchema,
  note: z.string().optional(),
  /** The flagged call, when `target` is an observation. */
  call: callSchema.optional(),
})
export type Feedback = z.infer<typeof feedbackSchema>

/** A repository has gained or changed its remote, and so its project's id. */
const moveSchema = z.object({
  from: nameSchema,
  to: nameSchema,
  /** Set, to the working tree that changed, where another clone still has the old id. Both then keep the past. */
  shared: nameSchema.optional(),
})
export type Move = z.infer<typeof moveSchema>

const times = { at: timestampSchema, seen: timestampSchema.optional() }

/** The journal's own lines, which `export --all` adds to the observations. */
export const extraRecordSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('observation'),
    ...times,
    data: observationSchema,
    amends: outcomeSchema.optional(),
  }),
  z.object({ type: z.literal('decision'), ...times, data: decisionSchema }),
  z.object({ type: z.literal('feedback'), ...times, data: feedbackSchema }),
  z.object({ type: z.literal('instruction'), ...times, data: instructionSchema }),
  z.object({ type: z.literal('forgotten'), ...times, data: forgottenSchema }),
  z.object({ type: z.literal('moved'), ...times, data: moveSchema }),
])
export type ExtraRecord = z.infer<typeof extraRecordSchema>

export const importedReportSchema = reportSchema.extend({ root: nameSchema.optional() })

export const importRequestSchema = z.object({
  reports: z.array(importedReportSchema).max(MAX_IMPORT_BATCH).default([]),
  records: z.array(extraRecordSchema).max(MAX_IMPORT_BATCH).default([]),
})
export type ImportRequest = z.infer<typeof importRequestSchema>

export const importResultSchema = z.object({
  /** Calls. */
  added: z.number(),
  /** Stored already. */
  known: z.number(),
  /** Forgotten, expired, or from a project that has opted out. */
  skipped: z.number(),
  /** Feedback and rules that were added. */
  restored: z.number(),
  /** What advisor had answered before calls, which `audit` lists. */
  decisions: z.number(),
  /** Stored calls that the other store had forgotten by id. */
  erased: z.number(),
  /** Stored calls that it had forgotten by project or age. They stay. */
  spared: z.number(),
  /** Its cutoffs by project, age or retention, none of which applies here. */
  ignoredCutoffs: z.number(),
})
export type ImportResult = z.infer<typeof importResultSchema>

export const emptyImportResult = (): ImportResult => ({
  added: 0,
  known: 0,
  skipped: 0,
  restored: 0,
  decisions: 0,
  erased: 0,
  spared: 0,
  ignoredCutoffs: 0,
})

export function addImportResult(total: ImportResult, part: ImportResult): void {
  for (const name of importResultSchema.keyof().options) total[name] += part[name]
}

const reindexProgressSchema = z.object({
  step: z.enum(['lessons', 'keywords', 'vectors', 'finished']),
  done: z.number(),
  total: z.number(),
  /** Why a table was left as it was. */
  skipped: z.array(z.string()).optional(),
})
export type ReindexProgress = z.infer<typeof reindexProgressSchema>
