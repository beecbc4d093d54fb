import { z } from 'zod'
import { checkStatsSchema } from '../../stats/checks.js'
import { countedCalls } from '../../stats/counted-calls.js'
import { judgeStops, listStops, preventedBy } from '../../stats/prevented.js'
import { rankLessons } from '../../stats/ranking.js'
import {
  countedCallsSchema,
  countedQuerySchema,
  pageSchema,
  preventedSchema,
  projectsSchema,
  rankedLessonsSchema,
  rankingSchema,
  scopeSchema,
  sessionsSchema,
  statsSchema,
  stopListSchema,
  stopQuerySchema,
  stopScopeSchema,
  timelineQuerySchema,
  timelineSchema,
} from '../../stats/schema.js'
import { projectsOf, sessionsOf } from '../../stats/sessions.js'
import { statsOf } from '../../stats/stats.js'
import { statsTable } from '../../stats/table.js'
import { checkStats } from '../data/check-stats.js'
import { show, shownSchema, showQuerySchema } from '../data/show.js'
import { timelineOf } from '../data/timeline.js'
import type { Daemon } from '../state/daemon.js'
import { type App, gives } from './routing.js'

/** What the dashboard, `advisor stats` and `advisor show` read. */
export function statsRoutes(app: App, daemon: Daemon): void {
  const { store, memory } = daemon
  /** The table, after any rebuild that is due. Read `memory.learned` only after this. */
  async function table() {
    await daemon.projections.current()
    return { table: daemon.projections.get(statsTable), catalog: store.catalog }
  }

  let revision = Date.now()
  for (const event of ['record', 'rebuilt'] as const) daemon.on(event, () => revision++)

  app.openapi(
    {
      method: 'get',
      path: '/stats/revision',
      summary: 'A number that changes whenever the stored records do. The dashboard polls it.',
      responses: gives('The number', z.object({ revision: z.number() })),
    },
    (c) => c.json({ revision }, 200),
  )

  app.openapi(
    {
      method: 'get',
      path: '/stats',
      summary: 'What was prevented, calls, mistakes, warnings, asks and gate decisions, in total and over time.',
      request: { query: scopeSchema },
      responses: gives('The figures', statsSchema),
    },
    async (c) => c.json(await statsOf(await table(), memory.learned, c.req.valid('query')), 200),
  )

  app.openapi(
    {
      method: 'get',
      path: '/stats/prevented',
      summary: 'Only what was prevented, and the wrong stops. Quick enough for a status line.',
      request: { query: stopScopeSchema },
      responses: gives('The counts', preventedSchema),
    },
    async (c) => c.json(preventedBy(await judgeStops(await table(), memory.learned, c.req.valid('query'))), 200),
  )

  app.openapi(
    {
      method: 'get',
      path: '/stats/checks',
      summary:
        'Time in checks, flaky and long-red tests, lint rules that keep failing, and the claims that were sent back.',
      request: { query: scopeSchema },
      responses: gives('At most 50 of each', checkStatsSchema),
    },
    async (c) => {
      const scope = c.req.valid('query')
      const judged = await judgeStops(await table(), memory.learned, scope)
      const { stops } = listStops(judged, store, memory.learned, { show: 'sentBack', offset: 0, limit: 50 })
      return c.json(
        checkStats(
          daemon,
          scope,
          stops.map(({ decision }) => decision),
        ),
        200,
      )
    },
  )

  app.openapi(
    {
      method: 'get',
      path: '/stats/stops',
      summary: 'The decisions behind those counts.',
      request: { query: stopQuerySchema },
      responses: gives('Latest first', stopListSchema),
    },
    async (c) => {
      const query = c.req.valid('query')
      return c.json(
        listStops(await judgeStops(await table(), memory.learned, query), store, memory.learned, query),
        200,
      )
    },
  )

  app.openapi(
    {
      method: 'get',
      path: '/stats/calls',
      summary: 'The calls behind any other figure of /stats.',
      request: { query: countedQuerySchema },
      responses: gives('The longest first for a time, and otherwise the latest', countedCallsSchema),
    },
    async (c) => c.json(await countedCalls(await table(), store, memory.learned, c.req.valid('query')), 200),
  )

  app.openapi(
    {
      method: 'get',
      path: '/stats/lessons',
      summary: 'Lessons by how often, how long or how lately their calls went wrong in a project and period.',
      request: { query: rankingSchema },
      responses: gives('One page of them, retired ones included, and how many there are', rankedLessonsSchema),
    },
    async (c) => {
      const now = new Date().toISOString()
      return c.json(await rankLessons(await table(), memory.learned, c.req.valid('query'), now), 200)
    },
  )

  app.openapi(
    {
      method: 'get',
      path: '/projects',
      summary: 'The projects that have calls.',
      responses: gives('Latest first', projectsSchema),
    },
    async (c) => c.json(await projectsOf(await table(), store), 200),
  )

  app.openapi(
    {
      method: 'get',
      path: '/sessions',
      summary: 'Sessions, each with its counts.',
      request: { query: scopeSchema.extend(pageSchema.shape) },
      responses: gives('Latest first', sessionsSchema),
    },
    async (c) => c.json(await sessionsOf(await table(), store, c.req.valid('query')), 200),
  )

  app.openapi(
    {
      method: 'get',
      path: '/timeline',
      summary: 'The calls of a session, with what was decided before each. `only=notable` leaves out plain successes.',
      request: { query: timelineQuerySchema },
      responses: gives('Oldest first', timelineSchema),
    },
    async (c) => c.json(await timelineOf(await table(), daemon, c.req.valid('query')), 200),
  )

  app.openapi(
    {
      method: 'get',
      path: '/show',
      summary: 'The lesson, call, claim, rule or session with an id, and one page of the calls that belong to it.',
      request: { query: showQuerySchema },
      responses: gives('`type` says which it is', shownSchema),
    },
    async (c) => c.json(await show(await table(), daemon, c.req.valid('query')), 200),
  )
}
