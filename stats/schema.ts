import { z } from 'zod'
import { nameSchema, timestampSchema } from '../toolcall/call.js'
import { decisionSchema } from '../toolcall/decision.js'
import { lessonSummarySchema } from '../toolcall/lesson.js'
import { causeSchema, observationSchema } from '../toolcall/observation.js'

const count = z.number().int()

/** Which calls are meant: those of one project or of all, since a moment or ever. */
export const scopeSchema = z.object({ project: nameSchema.optional(), since: timestampSchema.optional() })
export type Scope = z.infer<typeof scopeSchema>

/** What became of the warned calls. Only those that ran as they were are `right` or `wrong`. */
const warningsSchema = z.object({ right: count, wrong: count, corrected: count, stopped: count, unknown: count })
export type Warnings = z.infer<typeof warningsSchema>

const asksSchema = z.object({ accepted: count, refused: count, unanswered: count })
export type Asks = z.infer<typeof asksSchema>

const verdictsSchema = z.object({ note: count, ask: count, deny: count })
export type Verdicts = z.infer<typeof verdictsSchema>

/** Mistakes that did not happen. docs/reference/dashboard.md defines each. */
const preventedCountsSchema = z.object({ fixed: count, followed: count, held: count, sentBack: count })
const wrongStopsSchema = z.object({ overridden: count, approved: count, failedFix: count })
/** Stops that prevented nothing, and were not shown to be wrong. */
const otherStopsSchema = z.object({ repeated: count, consented: count })
const stopResultSchema = z.enum([
  ...preventedCountsSchema.keyof().options,
  ...wrongStopsSchema.keyof().options,
  ...otherStopsSchema.keyof().options,
])
export type StopResult = z.infer<typeof stopResultSchema>

/** An estimate, and how many of the prevented mistakes it rests on. */
const savedSchema = z.object({ ms: z.number(), timed: count })

const figuresSchema = z.object({
  prevented: preventedCountsSchema,
  wrongStops: wrongStopsSchema,
  otherStops: otherStopsSchema,
  saved: savedSchema,
  /** With or without a result. */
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

export const stopScopeSchema = scopeSchema.extend({ session_id: nameSchema.optional() })
export type StopScope = z.infer<typeof stopScopeSchema>

export const preventedSchema = preventedCountsSchema.extend({
  total: count,
  wrongStops: count,
  saved: savedSchema,
  /** How often each standing rule held, and how often it asked and was told yes. */
  rules: z.array(z.object({ id: z.string(), held: count, consented: count })),
  /** For a status line. Empty when there is nothing to say. */
  line: z.string(),
})
export type Prevented = z.infer<typeof preventedSchema>

export const stopQuerySchema = stopScopeSchema.extend(pageSchema.shape).extend({
  /** `saved`: the prevented mistakes that the estimate of time rests on. */
  show: z.enum(['prevented', 'saved', 'wrong', 'all', ...stopResultSchema.options]).default('prevented'),
  /** Only those by these standing rules: ids with commas between them. */
  rules: z.string().optional(),
})
export type StopQuery = z.infer<typeof stopQuerySchema>

export const stopListSchema = z.object({
  total: count,
  stops: z.array(z.object({ result: stopResultSchema, savedMs: z.number().optional(), decision: decisionSchema })),
  /** Those that the advice names. */
  lessons: z.array(lessonSummarySchema),
})
export type StopList = z.infer<typeof stopListSchema>

const lessonCountsSchema = lessonSummarySchema.pick({ occurrences: true, sessions: true, cost_ms: true })
export type LessonCounts = z.infer<typeof lessonCountsSchema>

/** Its own counts are those of the project and period that were asked for. */
const rankedLessonSchema = lessonSummarySchema.extend({ all_time: lessonCountsSchema })
export type RankedLesson = z.infer<typeof rankedLessonSchema>

export const rankedLessonsSchema = z.object({ lessons: z.array(rankedLessonSchema), total: count })
export type RankedLessons = z.infer<typeof rankedLessonsSchema>

export const rankingSchema = scopeSchema.extend(pageSchema.shape).extend({
  by: z.enum(['count', 'time', 'recency']).default('count'),
  show: z.enum(['setbacks', 'recurring', 'warning', 'solved', 'muted', 'flagged']).default('setbacks'),
  id: nameSchema.optional(),
})
export type Ranking = z.infer<typeof rankingSchema>

export const sessionSchema = z.object({
  id: z.string(),
  project: z.string(),
  branch: z.string().optional(),
  imported: z.boolean(),
  from: z.string(),
  to: z.string(),
  calls: count,
  mistakes: count,
  /** Calls and claims about which advice, a gate or a delegate said something. */
  remarks: count,
})
export type Session = z.infer<typeof sessionSchema>

export const sessionsSchema = z.object({ total: count, sessions: z.array(sessionSchema) })
export type Sessions = z.infer<typeof sessionsSchema>

/** One command of a shell line, and what became of it. `index` is the `step` of its checks. */
const callStepSchema = z.object({
  index: count,
  text: z.string(),
  /** How it follows the step before it: `&&`, `||`, `|` or `;`. */
  joiner: z.string(),
  nested: z.boolean(),
  outcome: z.enum(['worked', 'failed', 'not-reached', 'unknown']),
  /** `silence`: its exit status was lost, and nothing in the output complains. */
  basis: z.enum(['status', 'output', 'silence']).optional(),
  cause: causeSchema.optional(),
})
export type CallStep = z.infer<typeof callStepSchema>

/** A call that has not ended has only a decision, and an imported one only an observation. */
export const storedCallSchema = z.object({
  observation: observationSchema.optional(),
  decision: decisionSchema.optional(),
  /** Of a shell line with several commands. */
  steps: z.array(callStepSchema).optional(),
})
export type StoredCall = z.infer<typeof storedCallSchema>

export const countedQuerySchema = scopeSchema.extend(pageSchema.shape).extend({
  figure: z.enum(['calls', 'mistakes', 'repeats', 'lost', 'deciding', 'warnings', 'asks', 'verdicts', 'checks']),
  /** Imported calls, or watched ones. */
  era: z.enum(['before', 'since']).optional(),
  /** For `warnings`. `ran` is `right` and `wrong` together. */
  level: figuresSchema.shape.warnings.keyof().optional(),
  result: z.enum(['ran', ...warningsSchema.keyof().options]).optional(),
  /** For `verdicts`. */
  gate: z.string().optional(),
  action: verdictsSchema.keyof().optional(),
})
export type CountedQuery = z.infer<typeof countedQuerySchema>

export const countedCallsSchema = z.object({
  total: count,
  calls: z.array(storedCallSchema),
  /** Those that the advice on these calls came from. */
  lessons: z.array(lessonSummarySchema),
})
export type CountedCalls = z.infer<typeof countedCallsSchema>

export const timelineQuerySchema = pageSchema.extend({
  limit: z.coerce.number().int().min(1).max(300).default(50),
  session_id: nameSchema,
  only: z.enum(['notable', 'failures']).optional(),
  /** In place of `offset`: the page that holds this call, or the last page. */
  call: nameSchema.optional(),
  last: z.literal('true').optional(),
})
export type TimelineQuery = z.infer<typeof timelineQuerySchema>

export const timelineSchema = z.object({
  /** The whole session, whatever the page or filter. Missing if none of its calls is stored. */
  session: sessionSchema.optional(),
  /** The entries that pass the filter, and how many of them are claims at the end of a turn, and so no calls. */
  total: count,
  claims: count,
  offset: count,
  calls: z.array(storedCallSchema),
  /** Those that the advice on these calls came from, as they stand now. */
  lessons: z.array(lessonSummarySchema),
})
export type Timeline = z.infer<typeof timelineSchema>
