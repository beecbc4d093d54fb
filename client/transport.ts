import { once } from 'node:events'
import { request as httpRequest, type IncomingMessage } from 'node:http'
import { json } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { connectToDaemon } from '../platform/channel.js'
import type { Paths } from '../settings/paths.js'
import { codeOf, Fault, messageOf } from '../toolcall/fault.js'
import { startFailure } from './spawn.js'

const POLL_MS = 5
export const FOLDER_HEADER = 'advisor-folder'

export type Method = 'GET' | 'POST' | 'DELETE'

export interface RequestOptions {
  body?: unknown
  timeoutMs?: number
  /** Where the command was run. The daemon looks whether that repository's remote has changed. */
  folder?: string
}

/** A daemon that finds a newer store leaves while requests wait, and notes why. */
function whyUnanswered(paths: Paths, error: unknown): string {
  if (codeOf(error) !== 'ECONNRESET' && codeOf(error) !== 'EPIPE')
    return `The daemon did not answer (${messageOf(error)}). Run \`advisor doctor\`.`
  const left = 'The daemon stopped before it answered, as it does when a newer advisor takes over. Try again'
  return startFailure(paths) ?? `${left}, and if it happens again run \`advisor doctor\`.`
}

/** The daemon's response, over its private socket. Its errors arrive as faults. */
export async function send(
  paths: Paths,
  method: Method,
  path: string,
  { body, timeoutMs, folder }: RequestOptions = {},
): Promise<IncomingMessage> {
  const signal = timeoutMs === undefined ? undefined : AbortSignal.timeout(Math.ceil(timeoutMs))
  const headers = { 'content-type': 'application/json', ...(folder && { [FOLDER_HEADER]: encodeURIComponent(folder) }) }
  const bytes = body === undefined ? undefined : Buffer.from(JSON.stringify(body))
  const [response] = (await connectToDaemon(paths.socket, signal)
    .then((connection) => {
      const outgoing = httpRequest({ createConnection: () => connection, method, path, headers, signal })
      return once(outgoing.on('error', () => {}).end(bytes), 'response')
    })
    .catch((error) => {
      throw new Fault('unreachable', whyUnanswered(paths, error), 503)
    })) as [IncomingMessage]
  if ((response.statusCode ?? 500) < 400) return response
  const { error } = (await json(response)) as { error: { code: string; message: string } }
  throw new Fault(error.code, error.message, response.statusCode)
}

export const request = async <Answer>(
  paths: Paths,
  method: Method,
  path: string,
  options?: RequestOptions,
): Promise<Answer> => (await json(await send(paths, method, path, options))) as Answer

/** Whether a daemon is there and attentive. It may still be opening its store. */
export const answers = (paths: Paths, timeoutMs: number): Promise<boolean> =>
  request(paths, 'GET', '/ping', { timeoutMs }).then(
    () => true,
    () => false,
  )

/** Tells whether the condition came to hold in time. */
export async function waitUntil(holds: () => boolean | Promise<boolean>, timeoutMs: number): Promise<boolean> {
  for (const deadline = performance.now() + timeoutMs; !(await holds()); await sleep(POLL_MS)) {
    if (performance.now() > deadline) return false
  }
  return true
}
