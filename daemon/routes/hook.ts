import type { ServerResponse } from 'node:http'
import { z } from 'zod'
import { decide } from '../../hook/answer.js'
import { commitSchema } from '../../hook/delivery.js'
import { readHook } from '../../hook/payload.js'
import { assessAll } from '../../hook/prohibitions.js'
import { NEEDS_CLIENT_STATUS, PACKAGE_VARIABLE, unframe } from '../../hook/protocol.js'
import { surroundingsOf } from '../../hook/surroundings.js'
import { NEW_SESSION } from '../../session/state.js'
import { buildAt, PACKAGE_ROOT, supersedes } from '../../settings/package.js'
import { markTold } from '../../settings/told.js'
import { callSchema } from '../../toolcall/call.js'
import { Fault } from '../../toolcall/fault.js'
import { describeIssues } from '../../toolcall/issues.js'
import type { HookBackend } from '../hooks/backend.js'
import { probesFor } from '../hooks/probes.js'
import type { Control } from '../process/control.js'
import type { Daemon } from '../state/daemon.js'
import { socketOnly } from './access.js'
import { readBody } from './body.js'
import type { App } from './routing.js'

const consultSchema = z.object({ input: z.string(), env: z.record(z.string(), z.string()) })
const assessSchema = z.object({ calls: z.array(callSchema).min(1), path: z.string().optional() })

function valid<Body>(schema: z.ZodType<Body>, body: unknown): Body {
  const { success, data, error } = schema.safeParse(body)
  if (!success) throw new Fault('invalid_request', describeIssues(error))
  return data
}

/** A client that has given up has closed its socket, and writing to that fails. */
function onceDelivered(response: ServerResponse, then: () => void): void {
  const { socket } = response
  response.once('finish', () => socket?.errored || then())
}

/** The hook clients' own routes. They are no part of the public interface. */
export function hookRoutes(app: App, daemon: Daemon, hooks: HookBackend, control: Control): void {
  const { paths } = daemon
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
    const surroundings = surroundingsOf(paths, hook.event.cwd, env, 'daemon')
    const history = hook.unread
      ? { session: NEW_SESSION, remarks: [], problems: [] }
      : await hooks.consult(hook.event, surroundings)
    const outcome = await decide(hook, surroundings, history)
    if (outcome === 'needs-client') return c.body('', NEEDS_CLIENT_STATUS)
    onceDelivered(c.env.outgoing, () => {
      markTold(paths, outcome.problems, hook.event.session_id)
      if (outcome.commit) hooks.commit(outcome.commit)
      daemon.guarded('A listener', () => daemon.emit('hook', hook.payload, env))
    })
    return c.body(outcome.stdout)
  })

  // The same two steps, for a hook that decides in its own process.
  app.post('/hook/consult', async (c) => {
    const { input, env } = valid(consultSchema, await c.req.json())
    const event = (await readHook(Buffer.from(input), env))?.event
    if (!event) throw new Fault('invalid_request', 'input: it is no hook event of a known agent.')
    return c.json(await hooks.consult(event, surroundingsOf(paths, event.cwd, env, 'daemon')))
  })
  app.post('/hook/commit', async (c) => {
    hooks.commit(valid(commitSchema, await c.req.json()))
    return c.json({})
  })

  // For `advisor check`, which has a PATH of its own.
  app.post('/hook/assess', async (c) => {
    const { calls, path } = valid(assessSchema, await c.req.json())
    await daemon.memory.settled()
    return c.json(await assessAll(daemon.memory.learned, calls, probesFor(daemon, calls[0]?.cwd, { path })))
  })
}
