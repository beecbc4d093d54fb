import type { ServerResponse } from 'node:http'
import { setTimeout as sleep } from 'node:timers/promises'
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response'
import { z } from 'zod'
import { commitSchema } from '../../hook/delivery.js'
import { readHook } from '../../hook/payload.js'
import { answerHook, commitAnswer } from '../../hook/pipeline.js'
import { assessAll } from '../../hook/prohibitions.js'
import { NEEDS_CLIENT_STATUS, PACKAGE_VARIABLE, unframe } from '../../hook/protocol.js'
import { surroundingsOf } from '../../hook/surroundings.js'
import { buildAt, PACKAGE_ROOT, supersedes } from '../../settings/package.js'
import { callsBetweenIn } from '../../store/calls-between.js'
import { callSchema } from '../../toolcall/call.js'
import { Fault } from '../../toolcall/fault.js'
import { describeIssues } from '../../toolcall/issues.js'
import { projectOf } from '../../toolcall/project.js'
import type { HookBackend } from '../hooks/backend.js'
import { probesFor } from '../hooks/probes.js'
import type { Control } from '../process/control.js'
import type { Daemon } from '../state/daemon.js'
import { socketOnly } from './access.js'
import { readBody } from './body.js'
import type { App } from './routing.js'

/** After an upgrade, a hook gives its project's lessons this long. The client gives up after half a second. */
const PREVIEW_WAIT_MS = 200

const hookSchema = z.object({ input: z.string(), env: z.record(z.string(), z.string()) })
const assessSchema = z.object({ calls: z.array(callSchema).min(1), path: z.string().optional() })

function valid<Body>(schema: z.ZodType<Body>, body: unknown): Body {
  const { success, data, error } = schema.safeParse(body)
  if (!success) throw new Fault('invalid_request', describeIssues(error))
  return data
}

/** Whether the client got the reply. One that has given up has closed its socket, and writing to that fails. */
function send(response: ServerResponse, reply: string): Promise<boolean> {
  const { socket } = response
  return new Promise((resolve) => {
    response.once('finish', () => resolve(!socket?.errored)).once('close', () => resolve(false))
    response.writeHead(200, { 'content-length': Buffer.byteLength(reply) }).end(reply)
  })
}

/** The hook clients' own routes. They are no part of the public interface. */
export function hookRoutes(app: App, daemon: Daemon, hooks: HookBackend, control: Control): void {
  const { paths } = daemon
  app.use('/hook/*', socketOnly)

  async function lessonsFor(cwd?: string): Promise<void> {
    const { projections } = daemon
    if (cwd && !projections.isWhole)
      await Promise.race([projections.preview(projectOf(cwd).id), sleep(PREVIEW_WAIT_MS)])
  }

  app.post('/hook', async (c) => {
    const { env, payload } = unframe(await readBody(c.req.raw))
    const installed = buildAt(env[PACKAGE_VARIABLE] ?? PACKAGE_ROOT)
    if (installed && supersedes(installed, daemon.build)) {
      control.stop({ successor: true })
      throw new Fault('superseded', 'A newer advisor is taking over.', 503)
    }
    const hook = await readHook(payload, env)
    if (!hook) return c.body('')
    await lessonsFor(hook.event.cwd)
    const surroundings = {
      ...surroundingsOf(paths, hook.event.cwd, env, 'daemon'),
      callsBetween: callsBetweenIn(daemon.store),
    }
    const outcome = await answerHook(hook, surroundings, hooks)
    if (outcome === 'needs-client') return c.body('', NEEDS_CLIENT_STATUS)
    if (await send(c.env.outgoing, outcome.stdout)) {
      await commitAnswer(hook, surroundings, hooks, outcome)
      daemon.guarded('A listener', () => daemon.emit('hook', hook.payload, env))
    }
    return RESPONSE_ALREADY_SENT
  })

  // The backend's steps, for a hook that decides in its own process.
  app.post('/hook/history', async (c) => {
    const { input, env } = valid(hookSchema, await c.req.json())
    const event = (await readHook(Buffer.from(input), env))?.event
    if (!event) throw new Fault('invalid_request', 'input: it is no hook event of a known agent.')
    await lessonsFor(event.cwd)
    const surroundings = surroundingsOf(paths, event.cwd, env, 'daemon')
    return c.json(await hooks.recall(event, surroundings, await hooks.record(event, surroundings)))
  })
  app.post('/hook/commit', async (c) => {
    hooks.commit(valid(commitSchema, await c.req.json()))
    return c.json({})
  })

  // For `advisor check`, which has a PATH of its own.
  app.post('/hook/assess', async (c) => {
    const { calls, path } = valid(assessSchema, await c.req.json())
    await daemon.memory.settled(calls[0]?.project)
    return c.json(await assessAll(daemon.memory.learned, calls, probesFor(daemon, calls[0]?.cwd, { path })))
  })
}
