import { z } from 'zod'
import { nameSchema, timestampSchema } from '../toolcall/call.js'

export const MAX_RECORD_LENGTH = 20_000

/** `ana.3f2a9c01`: a member's name, and a key that tells two machines or two Anas apart. */
export const TABLE_NAME = /^([a-z0-9][a-z0-9_-]{0,39})\.([0-9a-f]{8})$/

/** A call as it leaves the machine. Paths are relative: `cwd` to the repository, the others to `cwd`. */
export const sharedCallSchema = z.object({
  timestamp: timestampSchema,
  session: z.string().max(40).optional(),
  /** Shared by a mistake and the calls that fixed it, so that no other success is taken for its remedy. */
  thread: z.string().max(40).optional(),
  cwd: z.string().min(1).max(1000),
  branch: z.string().min(1).max(200).optional(),
  tool: z.string().min(1).max(200),
  parameters: z.record(z.string(), z.unknown()),
  outcome: z.enum(['SUCCESS', 'FAILURE', 'REFUSED', 'BLOCKED']),
  output: z.string().optional(),
  duration_ms: z.number().nonnegative().max(86_400_000).optional(),
})
export type SharedCall = z.infer<typeof sharedCallSchema>

const sharedRowSchema = z.object({
  id: z.string(),
  project: z.string(),
  /** A shared call as JSON. Empty in a tombstone, whose project is empty too. */
  record: z.string(),
})
export type SharedRow = z.infer<typeof sharedRowSchema>

const tableName = z.string().regex(TABLE_NAME)

export const outgoingRequestSchema = z.object({ shared: z.array(z.string()) })
export const outgoingSchema = z.object({ rows: z.array(sharedRowSchema), withdrawn: z.array(z.string()) })
export type Outgoing = z.infer<typeof outgoingSchema>

export type IncomingRow = SharedRow & { table: string }

/** What to erase of other members' records: single ones, whole tables, whole projects. */
export const withdrawalSchema = z.object({
  rows: z.array(z.object({ table: tableName, id: z.string() })),
  tables: z.array(tableName),
  projects: z.array(nameSchema),
})
export type Withdrawal = z.infer<typeof withdrawalSchema>
