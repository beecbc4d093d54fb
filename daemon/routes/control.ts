import { z } from 'zod'
import { statusSchema } from '../../toolcall/status.js'
import type { Control } from '../process/control.js'
import type { Daemon } from '../state/daemon.js'
import { socketOnly } from './access.js'
import { type App, gives } from './routing.js'

const healthSchema = z.object({ status: z.literal('ok'), pending: z.number() })

export function healthRoute(app: App, { indexer }: Daemon): void {
  app.openapi(
    {
      method: 'get',
      path: '/health',
      summary: 'Whether the daemon is up, and how many observations are not indexed yet. Needs no token.',
      security: [],
      responses: gives('It is up', healthSchema),
    },
    (c) => c.json({ status: 'ok' as const, pending: indexer.hurryIfBehind() }, 200),
  )
}

export function controlRoutes(app: App, daemon: Daemon, control: Control, drainSpool: () => Promise<void>): void {
  app.openapi(
    {
      method: 'get',
      path: '/status',
      summary: 'The state of the daemon, its store and its model.',
      responses: gives('The status', statusSchema),
    },
    async (c) => {
      await drainSpool()
      const { store, indexer, paths, build, problems } = daemon
      const counts = { observations: store.catalog.observations, pending: indexer.hurryIfBehind() }
      const identity = {
        running: true,
        pid: process.pid,
        port: control.port(),
        version: build.version,
        home: paths.home,
      }
      return c.json({ ...identity, ...counts, model: indexer.model.state, indexing: indexer.problems, problems }, 200)
    },
  )

  app.post('/listen', socketOnly, async (c) => c.json({ port: await control.listen(await c.req.json()) }))
}
