import { NeedsClient } from '../../gates/run.js'
import { answerHook } from '../../hook/answer.js'
import { readHook } from '../../hook/payload.js'
import { NEEDS_CLIENT_STATUS, PACKAGE_VARIABLE, unframe } from '../../hook/protocol.js'
import { surroundingsOf } from '../../hook/surroundings.js'
import { buildAt, PACKAGE_ROOT, supersedes } from '../../settings/package.js'
import { Fault } from '../../toolcall/fault.js'
import { socketOnly } from '../access.js'
import { readBody } from '../body.js'
import type { Control } from '../control.js'
import type { Daemon } from '../daemon.js'
import type { HookBackend } from '../hook-backend.js'
import type { App } from '../routing.js'

/** The hook clients' own routes. They are no part of the public interface. */
export function hookRoutes(app: App, daemon: Daemon, hooks: HookBackend, control: Control): void {
  app.use('/hook/*', socketOnly)

  app.post('/hook', async (c) => {
    const { env, payload } = unframe(await readBody(c.req.raw))
    const installed = buildAt(env[PACKAGE_VARIABLE] ?? PACKAGE_ROOT)
    if (installed && supersedes(installed, daemon.build)) {
      control.stop({ successor: true })
      throw new Fault('superseded', 'A newer advisor is taking over.', 503)
    }
    const hook = await readHook(payload, env)
    if (!hook) return c.body('')
    try {
      const reply = await answerHook(
        hook,
        surroundingsOf(daemon.paths, hook.event.cwd, env, 'daemon'),
        hooks.local(env.PATH),
      )
      setImmediate(() => daemon.guarded('A listener', () => daemon.emit('hook', hook.payload, env)))
      return c.body(reply)
    } catch (error) {
      if (error instanceof NeedsClient) return c.body('', NEEDS_CLIENT_STATUS)
      throw error
    }
  })

  // The steps of `Backend`, for a hook that decides in its own process.
  app.post('/hook/assess', async (c) => {
    const { calls, path, patient } = await c.req.json()
    if (patient) await daemon.memory.settled()
    return c.json(await hooks.assess(calls, path))
  })
  app.post('/hook/advise', async (c) => {
    const { origin, asking, assessment } = await c.req.json()
    return c.json(hooks.advise(origin, asking, assessment))
  })
  app.post('/hook/brief', async (c) => {
    const { event, path } = await c.req.json()
    return c.json({ context: hooks.brief(event, path), problems: daemon.problems })
  })
  app.post('/hook/deliver', async (c) => {
    const { delivery, heard } = await c.req.json()
    return c.json({ context: hooks.deliver(delivery, heard), problems: daemon.problems })
  })
  app.post('/hook/hold', async (c) => {
    const { origin, context } = await c.req.json()
    hooks.sessions.hold(origin, context)
    return c.json({})
  })
}
