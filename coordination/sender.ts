import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { tryLock } from '../settings/lock.js'
import { outboxIn, readWaiting, waitingFor } from './outbox.js'
import type { Destination } from './post.js'
import type { Sink } from './sinks.js'

const FIRST_RETRY_MS = 200
const LONGEST_RETRY_MS = 15_000

export interface Sender {
  /** Sends what waits, unless a sink is backing off after a failure. Resolves when each has emptied or failed. Never rejects. */
  deliver(): Promise<void>
  stop(): void
}

/** Names the cause without the address, which may hold a secret. */
function causeOf(error: unknown): string {
  const { code, cause, message } = error as NodeJS.ErrnoException
  return code && typeof code === 'string' ? code : cause ? causeOf(cause) : message
}

function senderFor(name: Sink['name'], destination: () => Destination, report: (problem: string) => void): Sender {
  let running: Promise<void> | undefined
  let retryTimer: NodeJS.Timeout | undefined
  let failures = 0
  let stopped = false
  let requested = false

  /** Settings are read anew each time, so a corrected address takes effect. */
  async function sendWaiting(): Promise<void> {
    const { home, sinks } = destination()
    const sink = sinks.find((candidate) => candidate.name === name)
    if (!sink || !waitingFor(outboxIn(home), sink).length) return
    const outbox = outboxIn(home)
    // Two senders at once would break the order.
    const release = tryLock(join(outbox, `${name}.lock`))
    if (!release) return backOff()
    try {
      for (const file of waitingFor(outbox, sink)) {
        if (stopped) break
        const event = readWaiting(outbox, file)
        const refused = event ? await sink.send(event) : 'its file is damaged'
        if (refused) report(`A coordination event for the ${name} was dropped: ${refused}.`)
        rmSync(join(outbox, file))
        failures = 0
      }
    } finally {
      release()
    }
  }

  function backOff(): void {
    const retry = () => {
      retryTimer = undefined
      void deliver()
    }
    retryTimer = setTimeout(retry, Math.min(LONGEST_RETRY_MS, FIRST_RETRY_MS * 2 ** failures++)).unref()
  }

  async function run(): Promise<void> {
    try {
      // An event may arrive just after the outbox was found empty.
      while (requested && !retryTimer && !stopped) {
        requested = false
        await sendWaiting()
      }
    } catch (error) {
      if (!failures) report(`The coordination ${name} takes no events (${causeOf(error)}). They wait in the outbox.`)
      backOff()
    }
    running = undefined
  }

  async function deliver(): Promise<void> {
    requested = true
    running ??= Promise.resolve().then(run)
    return running
  }

  return {
    deliver,
    stop() {
      stopped = true
      clearTimeout(retryTimer)
    },
  }
}

/** Empties the outbox, in order, trying again with growing pauses. A sink that is down does not hold up the other. */
export function createSender(destination: () => Destination, report: (problem: string) => void): Sender {
  const senders = (['file', 'webhook'] as const).map((name) => senderFor(name, destination, report))
  return {
    deliver: async () => void (await Promise.all(senders.map((sender) => sender.deliver()))),
    stop() {
      for (const sender of senders) sender.stop()
    },
  }
}
