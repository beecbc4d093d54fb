import { setImmediate } from 'node:timers/promises'

const SLICE_MS = 3

/** The hook that an agent waits for comes just behind the one that reports a result. Work that neither needs waits this long. */
export const AFTER_HOOKS_MS = 10

/** Visits every item, letting waiting hooks and requests through every few milliseconds. */
export async function paced<Item>(items: Iterable<Item>, visit: (item: Item) => void, signal?: AbortSignal) {
  let sliceEnd = performance.now() + SLICE_MS
  for (const item of items) {
    visit(item)
    if (performance.now() < sliceEnd) continue
    await setImmediate()
    signal?.throwIfAborted()
    sliceEnd = performance.now() + SLICE_MS
  }
}
