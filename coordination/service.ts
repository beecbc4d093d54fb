import { watch } from 'node:fs'
import type { Paths } from '../settings/paths.js'
import { messageOf } from '../toolcall/fault.js'
import type { HookEnv } from '../toolcall/hook-event.js'
import { coordinate } from './hook.js'
import { enqueue, outboxIn } from './outbox.js'
import { destinationOf, post } from './post.js'
import { createSender } from './sender.js'
import { readWindows, withWindows } from './shared-windows.js'
import { closeWindows, nextClosing } from './windows.js'

/** One event changes several files, so the watcher waits this long for the rest. */
const SETTLE_MS = 10

export interface CoordinationService {
  /** Takes any hook's payload, with that hook's environment. Never throws. */
  hear(payload: Record<string, unknown>, env: HookEnv): void
  stop(): void
}

/** The daemon's part: it delivers what any process leaves in the outbox, and sends a window's count at its end. */
export function startCoordination(paths: Paths, log: (problem: string) => void): CoordinationService {
  const sender = createSender(() => destinationOf(paths), log)
  let timer: NodeJS.Timeout | undefined
  let lastProblem: string | undefined

  // The same fault would recur on every call.
  function report(problem?: string): void {
    if (problem && problem !== lastProblem) log(problem)
    lastProblem = problem ?? lastProblem
  }

  function guarded<Result>(work: () => Result): Result | undefined {
    try {
      return work()
    } catch (error) {
      report(`Coordination events cannot be kept: ${messageOf(error)}`)
      return undefined
    }
  }

  let wakeAt = Number.POSITIVE_INFINITY
  function wakeIn(delay: number): void {
    if (Date.now() + delay >= wakeAt) return
    wakeAt = Date.now() + delay
    clearTimeout(timer)
    timer = setTimeout(() => guarded(sendDue), delay).unref()
  }

  function sendDue(): void {
    wakeAt = Number.POSITIVE_INFINITY
    const outbox = outboxIn(paths.home)
    const closing = nextClosing(readWindows(outbox))
    if (closing !== undefined && closing <= Date.now()) {
      const destination = destinationOf(paths)
      withWindows(outbox, (windows) => {
        for (const count of closeWindows(windows, Date.now(), destination.rateLimitMs))
          post(count, destination, enqueue)
      })
    }
    if (closing !== undefined) wakeIn(Math.max(0, closing - Date.now()))
    void sender.deliver()
  }

  const watcher = guarded(() => watch(outboxIn(paths.home), { persistent: false }, () => wakeIn(SETTLE_MS)))
  watcher?.on('error', () => watcher.close())
  wakeIn(0)

  return {
    hear(payload, env) {
      const result = guarded(() => coordinate(payload, env, paths))
      report(result?.reason)
      if (result?.eventType) wakeIn(0)
    },
    stop() {
      wakeAt = 0
      clearTimeout(timer)
      watcher?.close()
      sender.stop()
    },
  }
}
