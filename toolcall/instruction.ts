import { z } from 'zod'

/** A standing instruction from the user. */
export const instructionSchema = z.object({
  id: z.string(),
  text: z.string(),
  persistence: z.enum(['HIGH', 'MEDIUM', 'LOW']),
  active: z.boolean(),
  /** Missing when it holds in every project. */
  project: z.string().optional(),
})
export type Instruction = z.infer<typeof instructionSchema>
