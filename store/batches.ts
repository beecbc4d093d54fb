import { setImmediate } from 'node:timers/promises'

/** An observation is about 12 KB at most and a tombstone 24 KB, so a batch is always within the limit on bodies. */
const BATCH_SIZE = 1000
/** The batch in flight is written, and its answer read, only while the event loop turns. */
const ITEMS_IN_A_TURN = 20

export interface BatchWork<Item> {
  send(batch: Item[]): Promise<void>
  /** Work on an item that the daemon will do unless it is done here. */
  prepare(item: Item): Item
}

/** Builds the next batch while the daemon stores the last. If the daemon is still busy, the wait is used to `prepare` items here. */
export async function sendInBatches<Item>(items: AsyncIterable<Item>, { send, prepare }: BatchWork<Item>) {
  let batch: Item[] = []
  let inFlight: Promise<void> | undefined

  async function flush(): Promise<void> {
    for (const [index, item] of batch.entries()) {
      if (index % ITEMS_IN_A_TURN === 0) await setImmediate()
      if (!inFlight) break
      batch[index] = prepare(item)
    }
    await inFlight
    inFlight = send(batch).then(() => {
      inFlight = undefined
    })
    // A failure is met at the next `await`, not as an unhandled one before it.
    inFlight.catch(() => {})
    batch = []
  }

  for await (const item of items) {
    if (batch.push(item) === BATCH_SIZE) await flush()
    else if (batch.length % ITEMS_IN_A_TURN === 0) await setImmediate()
  }
  await flush()
  await inFlight
}
