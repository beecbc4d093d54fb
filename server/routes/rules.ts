import { z } from 'zod'
import { draftsOf } from '../../instructions/proposals/from-lessons.js'
import { consolidationSchema, draftSchema } from '../../instructions/schemas.js'
import { nameSchema, timestampSchema } from '../../toolcall/call.js'
import { Fault } from '../../toolcall/fault.js'
import { consolidate } from '../consolidate.js'
import type { Daemon } from '../daemon.js'
import { type App, gives } from '../routing.js'

const DEFAULT_LIMIT = 10

const querySchema = z.object({
  project: nameSchema.optional(),
  root: nameSchema.optional(),
  at: timestampSchema.optional(),
  limit: z.coerce.number().int().positive().default(DEFAULT_LIMIT),
})

export function ruleRoutes(app: App, daemon: Daemon): void {
  app.openapi(
    {
      method: 'get',
      path: '/rules',
      summary: 'Proposed instructions, each tried on the history, and faults of those in force. Changes nothing.',
      request: { query: querySchema },
      responses: gives('Best first', consolidationSchema),
    },
    async (c) => {
      const { at = new Date().toISOString(), ...scope } = c.req.valid('query')
      await daemon.memory.settled()
      return c.json(await consolidate(daemon, { ...scope, at }), 200)
    },
  )

  app.openapi(
    {
      method: 'get',
      path: '/rules/{id}',
      summary: 'One proposed instruction. POST /instructions accepts it.',
      request: { params: z.object({ id: z.string() }) },
      responses: gives('The proposal', draftSchema),
    },
    async (c) => {
      await daemon.memory.settled()
      const draft = draftsOf(daemon.memory.learned, Date.now()).find(({ id }) => id === c.req.valid('param').id)
      if (!draft) throw new Fault('not_found', 'No suggestion has this id now. Run `advisor rules suggest`.', 404)
      return c.json(draft, 200)
    },
  )
}
