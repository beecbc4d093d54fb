import { setTimeout as sleep } from 'node:timers/promises'
import { readDaemonInfo } from '../client/daemon-info.js'
import { answers } from '../client/transport.js'
import { tryLock } from '../settings/lock.js'
import type { Paths } from '../settings/paths.js'
import { Fault } from '../toolcall/fault.js'
import type { Log } from './log.js'

const PING_MS = 1000
/** A daemon that accepts connections and answers none of this many pings is hung. */
const SILENT_PINGS = 3
/** One that holds the lock without listening is starting or stopping, and gets this long. */
const UNREACHABLE_MS = 15_000

/** Becomes the one daemon of this home, replacing a hung one. Tells whether it did: a healthy one is left alone. */
export async function takeLock(paths: Paths, log: Log): Promise<boolean> {
  const began = performance.now()
  for (let silent = 0; !tryLock(paths.lock); await sleep(20)) {
    const asked = performance.now()
    const holder = readDaemonInfo(paths)?.pid
    if (await answers(paths, PING_MS)) return false
    if (performance.now() - asked > PING_MS / 2) silent++
    const waited = performance.now() - began
    if (waited > UNREACHABLE_MS * 2) throw new Fault('locked', `another process holds ${paths.lock}. End it`)
    if (silent < SILENT_PINGS && waited < UNREACHABLE_MS) continue
    // The lock is still held and its holder has not changed, so this pid cannot have been reused.
    if (tryLock(paths.lock)) break
    if (!holder || holder !== readDaemonInfo(paths)?.pid) continue
    log(`The daemon with pid ${holder} does not answer. Replacing it.`)
    silent = 0
    try {
      process.kill(holder, 'SIGKILL')
    } catch {}
  }
  return true
}
