import { readFile } from 'node:fs/promises'
import { z } from 'zod'
import { distFile } from '../../settings/package.js'
import { nameSchema } from '../../toolcall/call.js'
import { Fault } from '../../toolcall/fault.js'
import { lessonListSchema } from '../../toolcall/lesson.js'
import { bearerOf, socketOnly } from '../access.js'
import type { Control } from '../control.js'
import type { Daemon } from '../daemon.js'
import { type App, gives } from '../routing.js'
import { newPass, SignInCodes } from '../sign-in.js'
import { rankLessons } from '../stats/ranking.js'
import {
  pageSchema,
  projectsSchema,
  rankingSchema,
  scopeSchema,
  sessionsSchema,
  statsSchema,
  timelineSchema,
} from '../stats/schema.js'
import { projectsOf, sessionsOf, timelineOf } from '../stats/sessions.js'
import { statsOf } from '../stats/stats.js'
import { StatsTableCache } from '../stats/table-cache.js'

const FILES = [
  ['/', 'dashboard.html', 'text/html'],
  ['/dashboard.js', 'dashboard.js', 'text/javascript'],
  ['/dashboard.css', 'dashboard.css', 'text/css'],
  ['/dashboard.svg', 'dashboard.svg', 'image/svg+xml'],
] as const

const PAGE_HEADERS = {
  'content-security-policy': [
    "default-src 'none'",
    ...['script', 'style', 'img', 'connect'].map((kind) => `${kind}-src 'self'`),
    ...['base-uri', 'form-action', 'frame-ancestors', 'trusted-types'].map((directive) => `${directive} 'none'`),
    // With no policy allowed, the browser refuses every way of turning a string into markup.
    "require-trusted-types-for 'script'",
  ].join('; '),
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
  'cache-control': 'no-store',
}

/** What a browser may fetch before it has signed in. */
export function dashboardPages(app: App, _daemon: Daemon, control: Control): void {
  for (const [path, file, type] of FILES) {
    const headers = { ...PAGE_HEADERS, 'content-type': `${type}; charset=utf-8` }
    app.get(path, async (c) => c.body(await readFile(distFile(file)), 200, headers))
  }

  const codes = new SignInCodes()
  app.post('/dashboard/code', socketOnly, (c) => c.json({ code: codes.issue() }))
  app.post('/dashboard/sign-in', (c) => {
    if (!codes.redeem(bearerOf(c.req)))
      throw new Fault('unauthorized', 'This link was used or has expired. Run `advisor dashboard` again.', 401)
    return c.json({ pass: newPass(control.token(), Date.now()) })
  })
}

export function dashboardRoutes(app: App, daemon: Daemon, _control: Control): void {
  const cache = new StatsTableCache(daemon)

  app.openapi(
    {
      method: 'get',
      path: '/stats',
      summary: 'Calls, mistakes, warnings, asks and gate decisions, in total and over time.',
      request: { query: scopeSchema },
      responses: gives('The figures', statsSchema),
    },
    async (c) => c.json(await statsOf(await cache.current(), c.req.valid('query')), 200),
  )

  app.openapi(
    {
      method: 'get',
      path: '/stats/lessons',
      summary: 'Lessons by how often, how long or how lately their calls went wrong, retired ones included.',
      request: { query: rankingSchema },
      responses: gives('One page of them, and how many there are', lessonListSchema),
    },
    async (c) => {
      await daemon.memory.settled()
      return c.json(await rankLessons(daemon.memory.learned, c.req.valid('query'), new Date().toISOString()), 200)
    },
  )

  app.openapi(
    {
      method: 'get',
      path: '/projects',
      summary: 'The projects that have calls.',
      responses: gives('Latest first', projectsSchema),
    },
    async (c) => c.json(await projectsOf(await cache.current(), daemon.store), 200),
  )

  app.openapi(
    {
      method: 'get',
      path: '/sessions',
      summary: 'Sessions, each with its counts.',
      request: { query: scopeSchema.extend(pageSchema.shape) },
      responses: gives('Latest first', sessionsSchema),
    },
    async (c) => c.json(await sessionsOf(await cache.current(), daemon.store, c.req.valid('query')), 200),
  )

  app.openapi(
    {
      method: 'get',
      path: '/timeline',
      summary: 'The calls of a session, with what was decided before each. `only=notable` leaves out plain successes.',
      request: { query: pageSchema.extend({ session_id: nameSchema, only: z.literal('notable').optional() }) },
      responses: gives('Oldest first', timelineSchema),
    },
    async (c) => c.json(await timelineOf(await cache.current(), daemon, c.req.valid('query')), 200),
  )
}
