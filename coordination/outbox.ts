import { linkSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { codeOf } from '../toolcall/fault.js'
import type { CoordinationEvent } from './event.js'
import type { Sink } from './sinks.js'

export const MAX_WAITING = 10_000
/** Progress gives way first, which leaves room for the events that a coordinator has to act on. */
export const MAX_WAITING_FOR_PROGRESS = 5000
const DIGITS = 12

/** Creates the folder that holds waiting events, a file each, and the open windows. */
export function outboxIn(home: string): string {
  const outbox = join(home, 'outbox')
  mkdirSync(outbox, { recursive: true, mode: 0o700 })
  return outbox
}

/** The names of the files of the events that wait for a sink, oldest first. */
export const waitingFor = (outbox: string, sink: Sink): string[] =>
  readdirSync(outbox)
    .filter((name) => name.startsWith(`${sink.name}-`))
    .sort()

/** Nothing for a file that a crash of the machine left damaged. */
export function readWaiting(outbox: string, name: string): CoordinationEvent | undefined {
  try {
    return JSON.parse(readFileSync(join(outbox, name), 'utf8'))
  } catch (error) {
    if (error instanceof SyntaxError) return undefined
    throw error
  }
}

/** Puts an event behind the others. False when there is no room. Any number of processes may do so at once. */
export function enqueue(outbox: string, sink: Sink, event: CoordinationEvent): boolean {
  const waiting = waitingFor(outbox, sink)
  if (waiting.length >= (event.type === 'task.progress' ? MAX_WAITING_FOR_PROGRESS : MAX_WAITING)) return false
  const draft = join(outbox, `draft-${event.id}`)
  try {
    writeFileSync(draft, JSON.stringify(event), { mode: 0o600 })
    // A link appears whole, and fails where another process took the place first.
    for (let place = Number(waiting.at(-1)?.match(/\d+/)?.[0] ?? 0) + 1; ; place++) {
      try {
        linkSync(draft, join(outbox, `${sink.name}-${String(place).padStart(DIGITS, '0')}.json`))
        return true
      } catch (error) {
        if (codeOf(error) !== 'EEXIST') throw error
      }
    }
  } finally {
    rmSync(draft, { force: true })
  }
}

/** Like `enqueue`, but a sink that needs no waiting gets the event at once, unless others are ahead of it. */
export function sendOrEnqueue(outbox: string, sink: Sink, event: CoordinationEvent): boolean {
  if (!sink.sendNow || waitingFor(outbox, sink).length) return enqueue(outbox, sink, event)
  try {
    sink.sendNow(event)
    return true
  } catch {
    return enqueue(outbox, sink, event)
  }
}
