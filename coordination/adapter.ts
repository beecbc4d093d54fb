import { rateLimitSchema } from '../settings/coordination.js'
import { pathsFor } from '../settings/paths.js'
import { messageOf } from '../toolcall/fault.js'
import { type DispatchResult, refusal, type Signal } from './event.js'
import { launchVariableIn } from './launch-context.js'
import { sendOrEnqueue } from './outbox.js'
import { destinationOf, merged, post } from './post.js'
import { createSender } from './sender.js'
import { readSignal } from './signal.js'
import { admit, closeWindows, nextClosing, type Windows } from './windows.js'

export interface ClaudeHookAdapter {
  /** Answers at once, so `await` is optional. By then the event is in its file, or safe in the outbox. */
  dispatch(hookName: string, payload?: unknown): DispatchResult
  /** Sends the counts that are still merged, and waits for one attempt at delivery. */
  flush(): Promise<void>
}

/** The adapters that hold merged counts, which must not end with the process. */
const unsent = new Set<() => void>()
function sendUnsent(): void {
  for (const send of [...unsent]) send()
}

function sendBeforeExit(send: () => void): void {
  unsent.add(send)
  if (process.listeners('exit').includes(sendUnsent)) return
  // After `beforeExit` a request can still finish. After `exit` the count waits in the outbox.
  process.on('beforeExit', sendUnsent).on('exit', sendUnsent)
}

/** Turns hook events into coordination events in this process. It needs no daemon. */
export function createClaudeHookAdapter(options: { rateLimitMs?: number } = {}): ClaudeHookAdapter {
  const paths = pathsFor()
  const { data: rateLimitMs } = rateLimitSchema.safeParse(options.rateLimitMs ?? destinationOf(paths).rateLimitMs)
  if (rateLimitMs === undefined) throw new RangeError('rateLimitMs must be a number from 0 to 3,600,000.')
  const env = launchVariableIn(process.env) ? { ...process.env } : process.env
  const sender = createSender(() => destinationOf(paths), process.emitWarning)
  const windows: Windows = new Map()
  let timer: NodeJS.Timeout | undefined

  function send(signal: Signal): DispatchResult {
    try {
      return post(signal, destinationOf(paths), sendOrEnqueue)
    } catch (error) {
      return refusal('REJECTED', `The event cannot be kept: ${messageOf(error)}`)
    } finally {
      void sender.deliver()
    }
  }

  function sendCounts(endedBy: number): void {
    for (const count of closeWindows(windows, endedBy, 0)) send(count)
    schedule()
  }
  const sendAllCounts = () => sendCounts(Number.POSITIVE_INFINITY)

  // A merged count is held for one more window, so that the next call can carry it and is EMITTED, not MERGED.
  const schedule = (): void => {
    clearTimeout(timer)
    const closing = nextClosing(windows)
    unsent.delete(sendAllCounts)
    if (closing === undefined) return
    sendBeforeExit(sendAllCounts)
    timer = setTimeout(() => sendCounts(Date.now() - rateLimitMs), closing + rateLimitMs - Date.now()).unref()
  }

  return {
    dispatch(hookName, payload) {
      const signal = readSignal(hookName, payload, env)
      if ('code' in signal) return signal
      const admitted = admit(windows, signal, Date.now(), rateLimitMs)
      schedule()
      return admitted ? send(admitted) : merged()
    },
    flush() {
      sendAllCounts()
      return sender.deliver()
    },
  }
}
