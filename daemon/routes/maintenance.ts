import { stream } from 'hono/streaming'
import { z } from 'zod'
import { messageOf } from '../../toolcall/fault.js'
import { importRequestSchema, importResultSchema } from '../../toolcall/maintenance.js'
import { exportChunks } from '../data/export.js'
import { importBatch, importRedacted } from '../data/import.js'
import { reindex } from '../data/reindex.js'
import { noteTranscripts } from '../data/rules/transcripts.js'
import type { Daemon } from '../state/daemon.js'
import { socketOnly } from './access.js'
import { type App, gives, givesLines, takes } from './routing.js'

const JSON_LINES = 'application/x-ndjson'

export function maintenanceRoutes(app: App, daemon: Daemon): void {
  app.openapi(
    {
      method: 'post',
      path: '/import',
      summary: 'Adds past calls, best in order of time. Ids that are stored or forgotten are left alone.',
      request: takes(importRequestSchema),
      responses: gives('What became of them', importResultSchema),
    },
    async (c) => c.json(await importBatch(daemon, c.req.valid('json')), 200),
  )

  // For `advisor import`, which has redacted the calls itself.
  app.post('/import/redacted', socketOnly, async (c) => {
    const { items, isBulk } = await c.req.json()
    return c.json(await importRedacted(daemon, items, isBulk))
  })

  app.post('/import/transcripts-with-rules', socketOnly, async (c) => {
    noteTranscripts(daemon, z.array(z.string()).parse(await c.req.json()))
    return c.json({})
  })

  app.openapi(
    {
      method: 'get',
      path: '/export',
      summary: 'Every observation. `all` adds every other record, which makes it a backup.',
      request: { query: z.object({ all: z.enum(['true', 'false']).optional() }) },
      responses: givesLines('One record a line, oldest first, ending with an error if the journal is damaged'),
    },
    (c) => {
      c.header('content-type', JSON_LINES)
      return stream(c, async (response) => {
        for await (const chunk of exportChunks(daemon, c.req.valid('query').all === 'true')) {
          if (response.aborted) return
          await response.write(chunk)
        }
      })
    },
  )

  app.openapi(
    {
      method: 'post',
      path: '/reindex',
      summary: 'Rebuilds all derived data. Closing the connection leaves the old index in use.',
      responses: givesLines('Progress, ending with the step `finished` or an error'),
    },
    (c) => {
      c.header('content-type', JSON_LINES)
      return stream(c, async (response) => {
        const interrupted = new AbortController()
        response.onAbort(() => interrupted.abort())
        let written = Promise.resolve(response)
        const say = (line: object) => {
          written = response.writeln(JSON.stringify(line))
        }
        await reindex(daemon, say, interrupted.signal).catch((error) =>
          say({ error: { code: 'reindex_failed', message: messageOf(error) } }),
        )
        await written
      })
    },
  )
}
