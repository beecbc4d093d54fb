import { z } from 'zod'
import { describeCheck } from '../../instructions/checks/check.js'
import { checksOf, MAX_INSTRUCTION_LENGTH } from '../../instructions/wording/read.js'
import { nameSchema } from '../../toolcall/call.js'
import { type Instruction, instructionSchema, persistenceSchema } from '../../toolcall/instruction.js'
import { audit, auditEntrySchema, auditQuerySchema } from '../audit.js'
import type { Daemon } from '../daemon.js'
import { journaledInstructions } from '../governance.js'
import { addInstruction, retireInstruction } from '../instructions.js'
import { type App, gives, takes } from '../routing.js'

const statedSchema = z.object({
  text: z.string().trim().min(1).max(MAX_INSTRUCTION_LENGTH),
  persistence: persistenceSchema.optional(),
  project: nameSchema.optional(),
})

/** `checks` says in words what the gate will stop. It is empty for an instruction that can only remind. */
const explainedSchema = instructionSchema.extend({ checks: z.array(z.string()) })

const explained = (instruction: Instruction) => ({ ...instruction, checks: checksOf(instruction).map(describeCheck) })

export function governanceRoutes(app: App, daemon: Daemon): void {
  app.openapi(
    {
      method: 'post',
      path: '/instructions',
      summary: 'Adds a standing instruction: for `project`, or else for all. The same text again updates it.',
      request: takes(statedSchema),
      responses: gives('The instruction, and what will be checked', explainedSchema),
    },
    (c) => c.json(explained(addInstruction(daemon, c.req.valid('json'))), 200),
  )

  app.openapi(
    {
      method: 'get',
      path: '/instructions',
      summary: "The user's standing instructions, retired ones included.",
      responses: gives('Oldest first', z.object({ instructions: z.array(explainedSchema) })),
    },
    (c) => c.json({ instructions: journaledInstructions(daemon).map(explained) }, 200),
  )

  app.openapi(
    {
      method: 'post',
      path: '/instructions/{id}/retire',
      summary: 'Ends a standing instruction.',
      request: { params: z.object({ id: z.string() }) },
      responses: gives('The retired instruction', explainedSchema),
    },
    (c) => c.json(explained(retireInstruction(daemon, c.req.valid('param').id)), 200),
  )

  app.openapi(
    {
      method: 'get',
      path: '/audit',
      summary: 'What was decided before each call, by which gates and why, and how the call ended.',
      request: { query: auditQuerySchema },
      responses: gives('Latest first', z.object({ decisions: z.array(auditEntrySchema) })),
    },
    async (c) => c.json({ decisions: await audit(daemon.store, c.req.valid('query')) }, 200),
  )
}
