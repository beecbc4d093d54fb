import type { CoordinationSettings } from '../settings/coordination.js'
import { loadSettings } from '../settings/load.js'
import type { Paths } from '../settings/paths.js'
import { type DispatchResult, eventOf, refusal, type Signal } from './event.js'
import { type enqueue, outboxIn } from './outbox.js'
import { withWindows } from './shared-windows.js'
import { type Sink, sinksOf } from './sinks.js'
import { admit, closeWindows } from './windows.js'

export interface Destination extends Pick<CoordinationSettings, 'rateLimitMs'> {
  home: string
  sinks: Sink[]
}

/** Where the user's settings say, at this moment, that events go. */
export function destinationOf(paths: Paths): Destination {
  const { coordination } = loadSettings(paths).settings
  return { home: paths.home, sinks: sinksOf(coordination, paths.home), rateLimitMs: coordination.rateLimitMs }
}

export const merged = (): DispatchResult => ({ ok: true, code: 'MERGED', eventType: 'task.progress' })

/** Makes a signal an event, and hands it to every sink's queue. */
export function post(signal: Signal, { home, sinks }: Destination, handOver: typeof enqueue): DispatchResult {
  const event = eventOf(signal, Date.now())
  const full = sinks.filter((sink) => !handOver(outboxIn(home), sink, event))
  if (!full.length) return { ok: true, code: 'EMITTED', eventType: signal.type }
  const names = full.map(({ name }) => name).join(' and ')
  return refusal('REJECTED', `The outbox is full, and events are being dropped. Check the coordination ${names}.`)
}

/** Posts a signal, unless it falls in a window that all processes share. */
export function postOrMerge(signal: Signal, destination: Destination, handOver: typeof enqueue): DispatchResult {
  if (signal.type !== 'task.progress') return post(signal, destination, handOver)
  return withWindows(outboxIn(destination.home), (windows) => {
    const now = Date.now()
    const admitted = admit(windows, signal, now, destination.rateLimitMs)
    for (const count of closeWindows(windows, now, destination.rateLimitMs)) post(count, destination, handOver)
    return admitted ? post(admitted, destination, handOver) : merged()
  })
}
