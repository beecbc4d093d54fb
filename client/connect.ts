import { rmSync } from 'node:fs'
import { orElse } from '../platform/or-else.js'
import { buildAt, PACKAGE_ROOT, supersedes } from '../settings/package.js'
import { type Paths, pathsFor } from '../settings/paths.js'
import { Fault } from '../toolcall/fault.js'
import { linesOf } from '../toolcall/lines.js'
import type { Ping } from '../toolcall/status.js'
import { isStarting, spawnDaemon, startFailure } from './spawn.js'
import { answers, type Method, request, send, waitUntil } from './transport.js'

const PING_MS = 2000
/** Replacing a daemon that is stuck in a loop takes a minute. */
const START_MS = 90_000

type Query = Record<string, string | number | boolean | undefined>

/** The daemon's routes. Errors are thrown as faults with the daemon's own message. */
export interface Client {
  paths: Paths
  get<Answer>(path: string, query?: Query): Promise<Answer>
  post<Answer>(path: string, body?: unknown): Promise<Answer>
  /** The lines of a JSON Lines response, as they arrive. */
  lines(method: Method, path: string, query?: Query): AsyncIterable<string>
}

function withQuery(path: string, query: Query = {}): string {
  const pairs = Object.entries(query).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]]))
  return pairs.length ? `${path}?${new URLSearchParams(pairs)}` : path
}

export const clientOf = (paths: Paths, folder?: string): Client => ({
  paths,
  get: (path, query) => request(paths, 'GET', withQuery(path, query), { folder }),
  post: (path, body = {}) => request(paths, 'POST', path, { body, folder }),
  async *lines(method, path, query) {
    const response = await send(paths, method, withQuery(path, query), { folder })
    try {
      for await (const lines of linesOf(response)) yield* lines
    } catch {}
    if (!response.complete) throw new Fault('interrupted', 'The daemon stopped before it had finished. Try again.', 503)
  },
})

/** The running daemon, if there is one that answers. */
export const ping = (paths: Paths): Promise<Ping | undefined> =>
  request<Ping>(paths, 'GET', '/ping', { timeoutMs: PING_MS }).catch(() => undefined)

/** The same, once a daemon that a hook is starting is up. A second one started beside it could outlast a `stop`. */
export async function settledPing(paths: Paths): Promise<Ping | undefined> {
  await waitUntil(async () => !isStarting(paths), START_MS)
  return ping(paths)
}

async function start(paths: Paths): Promise<void> {
  rmSync(paths.startAttempt, { force: true })
  const child = spawnDaemon(paths)
  const failed = () => Boolean(child.exitCode ?? child.signalCode)
  await waitUntil(async () => failed() || (await answers(paths, PING_MS)), START_MS)
  if (await answers(paths, PING_MS)) return
  throw new Fault(
    'no_daemon',
    startFailure(paths) ?? `The daemon did not start. Check that ${paths.home} is writable, and see ${paths.log}.`,
    503,
  )
}

/** A client of the daemon, which is started first if none runs or if it is older than this package. */
export async function connect(paths: Paths = pathsFor()): Promise<Client> {
  const running = await settledPing(paths)
  const own = buildAt(PACKAGE_ROOT)
  const outdated = running && own && supersedes(own, running.build)
  if (outdated) {
    await request(paths, 'POST', '/stop?successor').catch(() => {})
    await waitUntil(async () => (await ping(paths))?.pid !== running.pid, START_MS)
  }
  if (!running || outdated) await start(paths)
  // The current folder may have been removed.
  const folder = orElse(undefined, process.cwd)
  return clientOf(paths, folder)
}

/** The same for a command that reads history: the daemon first stores what hooks spooled while it was down. */
export async function connectCaughtUp(): Promise<Client> {
  const client = await connect()
  await client.get('/status')
  return client
}
