import { z } from 'zod'
import { nameSchema, pressureSchema, timestampSchema } from './call.js'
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
})
export type SearchFilters = z.infer<typeof searchFiltersSchema>

export const searchRequestSchema = z.object({
  query: z.string().trim().min(1).max(MAX_QUERY_LENGTH),
  limit: z.number().int().min(1).max(MAX_RESULTS).default(10),
  offset: z.number().int().min(0).max(MAX_OFFSET).default(0),
  filters: searchFiltersSchema.default({}),
})
export type SearchRequest = z.infer<typeof searchRequestSchema>

const searchResultSchema = z.object({
  id: z.string(),
  relevance: z.number().min(0).max(1),
  /** False for a call that is only among the nearest, and may have nothing to do with the query. */
  match: z.boolean(),
  /** Identical calls with this outcome, of which `observation` is the latest. */
  count: z.number().int(),
  observation: observationSchema.extend({ file: z.string().optional() }),
  /** For a failure: the call that got past it, and what that did. */
  fixed_by: z.object({ id: z.string(), remedy: z.string() }).optional(),
})
export type SearchResult = z.infer<typeof searchResultSchema>

export const searchResponseSchema = z.object({
  results: z.array(searchResultSchema),
  /** A greater `offset` gives further results. */
  more: z.boolean(),
  /** A sentence that says so, when no result is a match. */
  no_match: z.string().optional(),
  mode: z.enum(['hybrid', 'keywords']),
  /** Why the search was by keywords alone. */
  notice: z.string().optional(),
})
export type SearchResponse = z.infer<typeof searchResponseSchema>
