import { z } from 'zod'
import { audit, auditEntrySchema, auditQuerySchema } from '../data/audit.js'
import type { Daemon } from '../state/daemon.js'
import { type App, gives } from './routing.js'

export function governanceRoutes(app: App, daemon: Daemon): void {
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
