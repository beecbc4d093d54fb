import type { Signal } from './event.js'

/** The time in which further progress of one tool on one task is counted, and not sent. */
export interface Window {
  signal: Signal
  until: number
  merged: number
}

/** By task and tool. */
export type Windows = Map<string, Window>

const withCount = (signal: Signal, count: number): Signal => ({ ...signal, data: { ...signal.data, count } })

/** The signal to send now, with any count that was left over, or nothing when it was merged. */
export function admit(windows: Windows, signal: Signal, now: number, rateLimitMs: number): Signal | undefined {
  if (signal.type !== 'task.progress') return signal
  const key = JSON.stringify([signal.context, signal.data.tool])
  const window = windows.get(key)
  if (window && now < window.until) {
    window.merged++
    return undefined
  }
  windows.set(key, { signal, until: now + rateLimitMs, merged: 0 })
  return withCount(signal, (window?.merged ?? 0) + 1)
}

/** The counts of the windows that had ended by then. A count is an event too, and may start a next window. */
export function closeWindows(windows: Windows, endedBy: number, nextWindowMs: number): Signal[] {
  const counts: Signal[] = []
  for (const [key, { signal, until, merged }] of windows) {
    if (until > endedBy) continue
    if (merged) counts.push(withCount(signal, merged))
    if (merged && nextWindowMs) windows.set(key, { signal, until: endedBy + nextWindowMs, merged: 0 })
    else windows.delete(key)
  }
  return counts
}

/** When the first window with a count in it ends. */
export function nextClosing(windows: Windows): number | undefined {
  const ends = [...windows.values()].filter(({ merged }) => merged).map(({ until }) => until)
  return ends.length ? Math.min(...ends) : undefined
}
