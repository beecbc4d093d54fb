import { appendFileSync, closeSync, constants, mkdirSync, openSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, resolve } from 'node:path'
import type { CoordinationSettings } from '../settings/coordination.js'
import type { CoordinationEvent } from './event.js'

const REQUEST_TIMEOUT_MS = 10_000
/** The receiver will never take this event, and holding it would hold up every later one. */
const FINAL_STATUSES = new Set([400, 409, 413, 422])
/** A named pipe with no reader would otherwise block the process. */
const APPEND = constants.O_WRONLY | constants.O_APPEND | constants.O_CREAT | constants.O_NONBLOCK

export interface Sink {
  name: 'file' | 'webhook'
  /** Throws when the event should be tried again. Resolves to a reason when it was refused for good. */
  send(event: CoordinationEvent): Promise<string | undefined>
  /** The same, where that needs no waiting. */
  sendNow?(event: CoordinationEvent): void
}

function fileSink(file: string): Sink {
  function sendNow(event: CoordinationEvent): undefined {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 })
    const descriptor = openSync(file, APPEND, 0o600)
    try {
      appendFileSync(descriptor, `${JSON.stringify(event)}\n`)
    } finally {
      closeSync(descriptor)
    }
  }
  return { name: 'file', sendNow, send: async (event) => sendNow(event) }
}

function webhookSink(url: string, headers: Record<string, string>): Sink {
  async function send(event: CoordinationEvent): Promise<string | undefined> {
    const response = await fetch(url, {
      method: 'POST',
      headers: { ...headers, 'content-type': 'application/json', 'idempotency-key': event.id },
      body: JSON.stringify(event),
      // A redirect would take the headers to a host that the user never named.
      redirect: 'manual',
      signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
    })
    await response.body?.cancel()
    if (response.ok) return undefined
    if (FINAL_STATUSES.has(response.status)) return `HTTP ${response.status}`
    throw new Error(`HTTP ${response.status}`)
  }
  return { name: 'webhook', send }
}

export const sinksOf = ({ file, webhook, headers }: CoordinationSettings, home: string): Sink[] => [
  ...(file ? [fileSink(resolve(home, file.replace(/^~(?=[\\/])/, homedir)))] : []),
  ...(webhook ? [webhookSink(webhook, headers)] : []),
]
