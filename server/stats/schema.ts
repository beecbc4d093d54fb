import { z } from 'zod'
import { nameSchema, timestampSchema } from '../../toolcall/call.js'
import { decisionSchema } from '../../toolcall/decision.js'
import { lessonSummarySchema } from '../../toolcall/lesson.js'
import { observationSchema } from '../../toolcall/observation.js'

const count = z.number().int()

/** Which calls are meant: those of one project or of all, since a moment or ever. */
export const scopeSchema = z.object({ project: nameSchema.optional(), since: timestampSchema.optional() })
export type Scope = z.infer<typeof scopeSchema>

/** What became of the warned calls. Only those that ran are `right` or `wrong`. */
const warningsSchema = z.object({ right: count, wrong: count, stopped: count, unknown: count })
export type Warnings = z.infer<typeof warningsSchema>

const asksSchema = z.object({ accepted: count, refused: count, unanswered: count })
export type Asks = z.infer<typeof asksSchema>

const verdictsSchema = z.object({ note: count, ask: count, deny: count })
export type Verdicts = z.infer<typeof verdictsSchema>

const figuresSchema = z.object({
  calls: count,
  mistakes: count,
  repeats: count,
  /** The time that failed calls took, and how many of them were timed. */
  lost: z.object({ ms: z.number(), timed: count }),
  warnings: z.object({ MEDIUM: warningsSchema, HIGH: warningsSchema, CRITICAL: warningsSchema }),
  asks: asksSchema,
  verdicts: verdictsSchema,
  /** Time spent deciding, without the start of the hook's process. */
  deciding: z.object({ timed: count, medianMs: z.number().optional(), p95Ms: z.number().optional() }),
})
export type Figures = z.infer<typeof figuresSchema>

const eraSchema = z.object({ calls: count, repeats: count, from: z.string().optional(), to: z.string().optional() })
export type Era = z.infer<typeof eraSchema>

export const statsSchema = z.object({
  totals: figuresSchema,
  gates: z.array(verdictsSchema.extend({ name: z.string() })),
  /** Imported calls and watched calls, whatever the scope's `since`. */
  comparison: z.object({ before: eraSchema, since: eraSchema }),
  unit: z.enum(['day', 'week', 'month', 'year']),
  /** `start` is a date in the daemon's time zone. */
  series: z.array(figuresSchema.extend({ start: z.string() })),
})
export type Stats = z.infer<typeof statsSchema>

export const projectsSchema = z.object({ projects: z.array(z.object({ id: z.string(), calls: count })) })
export type Projects = z.infer<typeof projectsSchema>

export const pageSchema = z.object({
  offset: z.coerce.number().int().min(0).default(0),
  limit: z.coerce.number().int().min(1).max(200).default(50),
})
export type Page = z.infer<typeof pageSchema>

export const rankingSchema = scopeSchema.extend(pageSchema.shape).extend({
  by: z.enum(['count', 'time', 'recency']).default('count'),
  show: z.enum(['setbacks', 'recurring', 'warning', 'solved', 'muted', 'flagged']).default('setbacks'),
  id: nameSchema.optional(),
})
export type Ranking = z.infer<typeof rankingSchema>

export const sessionsSchema = z.object({
  total: count,
  sessions: z.array(
    z.object({
      id: z.string(),
      project: z.string(),
      branch: z.string().optional(),
      imported: z.boolean(),
      from: z.string(),
      to: z.string(),
      calls: count,
      mistakes: count,
      /** Calls about which advice, a gate or a delegate said something. */
      remarks: count,
    }),
  ),
})
export type Sessions = z.infer<typeof sessionsSchema>

export const timelineSchema = z.object({
  total: count,
  /** A call that has not ended has only a decision, and an imported one only an observation. */
  calls: z.array(z.object({ observation: observationSchema.optional(), decision: decisionSchema.optional() })),
  /** Those that the advice on these calls came from, as they stand now. */
  lessons: z.array(lessonSummarySchema),
})
export type Timeline = z.infer<typeof timelineSchema>
