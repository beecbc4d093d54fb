import { z } from 'zod'

export const timestampSchema = z.iso.datetime({
  offset: true,
  error: 'must be a time with its zone, such as 2026-03-02T10:30:00Z',
})
export const nameSchema = z.string().min(1).max(4096)

export const pressureSchema = z.enum(['NORMAL', 'ELEVATED', 'HIGH', 'CRITICAL'])
export type Pressure = z.infer<typeof pressureSchema>

export const contextSchema = z.looseObject({
  pressure_level: pressureSchema.optional(),
  instructions_active: z.number().int().nonnegative().optional(),
  file_path: z.string().optional(),
  file_type: z.string().optional(),
})

/**
 * A tool call that has not run yet, as a caller states it.
 * Every agent's tools are mapped to one vocabulary: `Bash` with `command`, `Edit` with `file_path`, and so on.
 */
export const proposalSchema = z.object({
  tool: nameSchema,
  parameters: z.record(z.string(), z.unknown()),
  timestamp: timestampSchema.optional(),
  session_id: nameSchema.optional(),
  agent_id: nameSchema.optional(),
  project: nameSchema.optional(),
  cwd: nameSchema.optional(),
  branch: z.string().max(4096).optional(),
  context: contextSchema.optional(),
})
export type Proposal = z.infer<typeof proposalSchema>

/** A proposal that has been placed in a project and in time. */
export const callSchema = proposalSchema.extend({
  project: nameSchema,
  timestamp: timestampSchema,
  /** The top folder of the working tree that `cwd` lies in, where that is known. */
  root: nameSchema.optional(),
})
export type Call = z.infer<typeof callSchema>
