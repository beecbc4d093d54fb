import { z } from 'zod'

const pingSchema = z.object({
  pid: z.number(),
  build: z.object({ version: z.string(), id: z.string(), time: z.number() }),
})
export type Ping = z.infer<typeof pingSchema>

export const statusSchema = z.object({
  running: z.boolean(),
  pid: z.number().nullable(),
  /** Null while the daemon listens on its private socket only. */
  port: z.number().nullable(),
  version: z.string(),
  home: z.string(),
  observations: z.number(),
  /** Observations that the index does not hold yet. */
  pending: z.number(),
  model: z.enum(['off', 'loading', 'ready', 'asleep', 'unavailable']).optional(),
  /** Why a table is not following the journal. */
  indexing: z.object({ keywords: z.string().optional(), vectors: z.string().optional() }).optional(),
  problems: z.array(z.string()),
})
export type Status = z.infer<typeof statusSchema>
