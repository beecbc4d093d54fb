import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { orElse } from '../platform/or-else.js'
import { replaceFile } from '../settings/files.js'
import { tryLock } from '../settings/lock.js'
import type { Windows } from './windows.js'

const LOCK_ATTEMPTS = 100
const LOCK_RETRY_MS = 2

const fileIn = (outbox: string) => join(outbox, 'windows.json')

function lockBriefly(file: string): (() => void) | undefined {
  for (let attempt = 0; attempt < LOCK_ATTEMPTS; attempt++) {
    const release = tryLock(file)
    if (release) return release
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, LOCK_RETRY_MS)
  }
  // The holder is stuck. Going on without the lock can miscount progress, but keeps no agent waiting.
  return undefined
}

export const readWindows = (outbox: string): Windows =>
  orElse(new Map(), () => new Map(JSON.parse(readFileSync(fileIn(outbox), 'utf8'))))

/** Changes the windows that the daemon, hooks without a daemon and `advisor emit` share. They outlast a restart. */
export function withWindows<Result>(outbox: string, change: (windows: Windows) => Result): Result {
  const release = lockBriefly(join(outbox, 'windows.lock'))
  try {
    const windows = readWindows(outbox)
    const result = change(windows)
    if (windows.size) replaceFile(fileIn(outbox), JSON.stringify([...windows]))
    else rmSync(fileIn(outbox), { force: true })
    return result
  } finally {
    release?.()
  }
}
