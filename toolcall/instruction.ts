import { z } from 'zod'

export const persistenceSchema = z.enum(['HIGH', 'MEDIUM', 'LOW'])
export type Persistence = z.infer<typeof persistenceSchema>

/** A standing instruction from the user. */
export const instructionSchema = z.object({
  id: z.string(),
  text: z.string(),
  persistence: persistenceSchema,
  active: z.boolean(),
  /** Missing when it holds in every project. */
  project: z.string().optional(),
  /** Values that calls must not contradict, such as `{ "port": 27027 }`. */
  parameters: z.record(z.string(), z.unknown()).optional(),
  created: z.string().optional(),
  /** When a LOW instruction lapses. */
  expires: z.string().optional(),
})
export type Instruction = z.infer<typeof instructionSchema>

export const isInForce = ({ active, expires }: Instruction, now: string): boolean =>
  active && (expires === undefined || Date.parse(expires) > Date.parse(now))
