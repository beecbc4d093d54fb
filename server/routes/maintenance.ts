import { isAbsolute } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { stream } from 'hono/streaming'
import { z } from 'zod'
import { typeCode } from '../../store/catalog.js'
import { serialiseRecord } from '../../store/records.js'
import { rowsByTime } from '../../store/select.js'
import type { Store } from '../../store/store.js'
import { nameSchema } from '../../toolcall/call.js'
import { messageOf } from '../../toolcall/fault.js'
import { forgottenSchema, importRequestSchema, importResultSchema } from '../../toolcall/maintenance.js'
import { socketOnly } from '../access.js'
import type { Daemon } from '../daemon.js'
import { callsMeantBy, forget } from '../forget.js'
import { tombstonesFor } from '../forget-scope.js'
import { importBatch, importObserved } from '../import.js'
import { reindex } from '../reindex.js'
import { type App, gives, givesLines, takes } from '../routing.js'

const JSON_LINES = 'application/x-ndjson'
const EXPORT_CHUNK = 200_000

/** Observations as they stand after amendments; with `all`, the other records that are worth keeping too. */
async function* exportChunks(store: Store, all: boolean): AsyncGenerator<Buffer> {
  let chunk = ''
  for (const row of rowsByTime(store.catalog)) {
    const { type, outcome } = store.catalog.columns
    const isExtra = type[row] !== typeCode('observation') && type[row] !== typeCode('decision')
    const record = outcome[row] || (all && isExtra) ? store.read(row) : undefined
    if (record) chunk += record.type === 'observation' ? `${JSON.stringify(record.data)}\n` : serialiseRecord(record)
    if (chunk.length < EXPORT_CHUNK) continue
    yield Buffer.from(chunk)
    chunk = ''
    await setImmediate()
  }
  yield Buffer.from(chunk)
}

const forgetSchema = forgottenSchema
  .pick({ ids: true, project: true, before: true })
  .extend({ folder: nameSchema.refine(isAbsolute, 'must be an absolute path').optional() })
  .strict()
  .refine(
    ({ ids, project, folder, before }) => ids?.length || project || folder || before,
    'Name ids, a project or a time.',
  )
  .refine(({ project, folder }) => !(project && folder), 'Name a project by its id or its folder, but not both.')

const forgetResultSchema = z.object({
  forgotten: z.number(),
  /** Other repositories inside the folder, whose calls stay. */
  kept: z.array(z.string()).optional(),
})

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

  // For `advisor import`, which has redacted and observed the calls itself.
  app.post('/import/observed', socketOnly, async (c) => {
    const { observations, records } = await c.req.json()
    return c.json(await importObserved(daemon, observations, records))
  })

  app.openapi(
    {
      method: 'get',
      path: '/export',
      summary: 'Every observation. `all` adds feedback, instructions and what was forgotten.',
      request: { query: z.object({ all: z.enum(['true', 'false']).optional() }) },
      responses: givesLines('One record a line, oldest first'),
    },
    (c) => {
      c.header('content-type', JSON_LINES)
      return stream(c, async (response) => {
        for await (const chunk of exportChunks(daemon.store, c.req.valid('query').all === 'true')) {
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

  app.openapi(
    {
      method: 'post',
      path: '/forget',
      summary:
        "Erases calls from the journal, the index and the disk, for good: by their id or a lesson's, by project, by folder or by age.",
      request: takes(forgetSchema),
      responses: gives('They are erased', forgetResultSchema),
    },
    async (c) => {
      const { ids: stated = [], ...scope } = c.req.valid('json')
      const ids = (await Promise.all(stated.map((id) => callsMeantBy(daemon, id)))).flat()
      const isScoped = scope.project || scope.folder || scope.before
      // In turn with reindexing, which gives the rows other numbers.
      const { tombstones = [], kept = [] } = isScoped ? await daemon.maintain(() => tombstonesFor(daemon, scope)) : {}
      const forgotten = await forget(daemon, ids.length ? [{ ids }, ...tombstones] : tombstones)
      return c.json({ forgotten, ...(kept.length > 0 && { kept }) }, 200)
    },
  )
}
