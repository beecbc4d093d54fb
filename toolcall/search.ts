import { z } from 'zod'
import { nameSchema, pressureSchema, timestampSchema } from './call.js'
import { CHECK_STATES } from './check.js'
import { observationSchema, outcomeSchema } from './observation.js'

export const MAX_QUERY_LENGTH = 10_000
export const MAX_RESULTS = 100
export const MAX_OFFSET = 1000

export const searchFiltersSchema = z.strictObject({
  tool: nameSchema.optional(),
  outcome: outcomeSchema.optional(),
  project: nameSchema.optional(),
  session_id: nameSchema.optional(),
  pressure_level: pressureSchema.optional(),
  since: z.union([timestampSchema, z.iso.date()], 'must be a date or time such as 2026-03-02').optional(),
  /** How the call's check ended, or the worst of several. */
  check: z.enum(CHECK_STATES).optional(),
  /** A failing test, by its full name or the end of it, or a broken rule's code. */
  failing: z.string().trim().min(1).max(1000).optional(),
})
export type SearchFilters = z.infer<typeof searchFiltersSchema>

export const searchRequestSchema = z
  .object({
    /** May be left out with the filter `check` or `failing`, which then lists its calls, latest first. */
    query: z.string().trim().max(MAX_QUERY_LENGTH).default(''),
    limit: z.number().int().min(1).max(MAX_RESULTS).default(10),
    offset: z.number().int().min(0).max(MAX_OFFSET).default(0),
    filters: searchFiltersSchema.default({}),
    /** Goes on counting matches after the page is full, which takes longer. */
    count_all: z.boolean().default(false),
  })
  .refine(({ query, filters }) => query || filters.check || filters.failing, {
    path: ['query'],
    error: 'is needed, unless the filter check or failing is given',
  })
export type SearchRequest = z.infer<typeof searchRequestSchema>

const searchResultSchema = z.object({
  id: z.string(),
  relevance: z.number().min(0).max(1),
  /** False for a call that is only among the nearest, and may have nothing to do with the query. */
  match: z.boolean(),
  /** Identical calls with this outcome, of which `observation` is the latest that holds the query. */
  count: z.number().int(),
  observation: observationSchema.extend({ file: z.string().optional() }),
  /** In a line of several steps, the one that failed. */
  failed_step: z.string().optional(),
  /** For a failure: the call that got past it, and what that did. */
  fixed_by: z.object({ id: z.string(), remedy: z.string() }).optional(),
})
export type SearchResult = z.infer<typeof searchResultSchema>

export const searchResponseSchema = z.object({
  results: z.array(searchResultSchema),
  /** A greater `offset` gives further results. */
  more: z.boolean(),
  /** The results that match, on all pages. */
  matches: z.number().int(),
  /** There may be more matches than were counted. */
  more_matches: z.boolean(),
  /** A sentence that says so, when no result is a match. */
  no_match: z.string().optional(),
  mode: z.enum(['hybrid', 'keywords']),
  /** Why the search was by keywords alone. */
  notice: z.string().optional(),
})
export type SearchResponse = z.infer<typeof searchResponseSchema>
