import { OpenAPIHono } from '@hono/zod-openapi'
import { HTTPException } from 'hono/http-exception'
import type { ContentfulStatusCode } from 'hono/utils/http-status'
import { FOLDER_HEADER } from '../../client/transport.js'
import { startCoordination } from '../../coordination/service.js'
import { Fault, messageOf } from '../../toolcall/fault.js'
import { describeIssues } from '../../toolcall/issues.js'
import { followAllRemotes, followRemote } from '../data/follow-remote.js'
import { startForgetting } from '../data/forget.js'
import { HookBackend } from '../hooks/backend.js'
import { followSpool } from '../hooks/spool.js'
import { loopbackOnly, requireToken } from '../routes/access.js'
import { jsonBodies } from '../routes/body.js'
import { briefingRoutes } from '../routes/briefing.js'
import { controlRoutes, healthRoute } from '../routes/control.js'
import { dashboardPages } from '../routes/dashboard.js'
import { forgetRoutes } from '../routes/forget.js'
import { governanceRoutes } from '../routes/governance.js'
import { hookRoutes } from '../routes/hook.js'
import { lessonRoutes } from '../routes/lessons.js'
import { maintenanceRoutes } from '../routes/maintenance.js'
import { observationRoutes } from '../routes/observations.js'
import type { App } from '../routes/routing.js'
import { ruleRoutes } from '../routes/rules.js'
import { statsRoutes } from '../routes/stats.js'
import { teamRoutes } from '../routes/team.js'
import type { Daemon } from '../state/daemon.js'
import type { Control } from './control.js'

function asFault(error: unknown, daemon: Daemon): Fault {
  if (error instanceof Fault) return error
  if (error instanceof HTTPException) return new Fault('invalid_request', error.message, error.status)
  daemon.log(`A request failed: ${error instanceof Error ? error.stack : error}`)
  return new Fault('internal', `${messageOf(error)}. See ${daemon.paths.log}.`, 500)
}

/** Starts the background jobs, and gives the routes. Resolves once what hooks left in the spool is taken in. */
export async function startApp(daemon: Daemon, control: Control): Promise<App> {
  const app: App = new OpenAPIHono({
    defaultHook(result) {
      if (!result.success) throw new Fault('invalid_request', describeIssues(result.error))
    },
  })
  app.onError((error, c) => {
    const { code, message, status } = asFault(error, daemon)
    return c.json({ error: { code, message } }, status as ContentfulStatusCode)
  })
  app.notFound((c) =>
    c.json({ error: { code: 'not_found', message: 'No such route. /openapi.json lists them.' } }, 404),
  )

  const hooks = new HookBackend(daemon)
  const coordination = startCoordination(daemon.paths, daemon.log)
  daemon.on('hook', coordination.hear).on('stop', coordination.stop)
  startForgetting(daemon)
  const drainSpool = followSpool(daemon, hooks)

  app.use(loopbackOnly)
  healthRoute(app, daemon)
  dashboardPages(app, control)
  app.use(requireToken(() => (daemon.settings().http.requireToken ? control.token() : undefined)))
  app.use(jsonBodies)
  app.use((c, next) => {
    const folder = c.env.trusted && c.req.header(FOLDER_HEADER)
    if (folder) followRemote(daemon, decodeURIComponent(folder))
    return next()
  })
  hookRoutes(app, daemon, hooks, control)
  controlRoutes(app, daemon, control, drainSpool)
  observationRoutes(app, daemon)
  lessonRoutes(app, daemon)
  briefingRoutes(app, daemon)
  governanceRoutes(app, daemon)
  maintenanceRoutes(app, daemon)
  forgetRoutes(app, daemon)
  statsRoutes(app, daemon)
  ruleRoutes(app, daemon, () => hooks.sessions.openCalls())
  teamRoutes(app, daemon)
  app.openAPIRegistry.registerComponent('securitySchemes', 'token', { type: 'http', scheme: 'bearer' })
  app.doc31('/openapi.json', {
    openapi: '3.1.0',
    info: { title: 'advisor', version: daemon.build.version },
    security: [{ token: [] }],
  })

  await drainSpool()
  daemon.guarded('Following remotes', () => followAllRemotes(daemon))
  return app
}
