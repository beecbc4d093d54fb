import { setTimeout as sleep } from 'node:timers/promises'
import { readDaemonInfo, writeDaemonInfo } from '../../client/daemon-info.js'
import { answers } from '../../client/transport.js'
import { isWorking } from '../../platform/processes.js'
import { tryLock } from '../../settings/lock.js'
import type { Paths } from '../../settings/paths.js'
import { Fault } from '../../toolcall/fault.js'
import type { Log } from './log.js'

const PING_MS = 1000
/** A daemon that is not working, and answers none of this many pings in a row, is hung. */
const SILENT_PINGS = 3
/** One that holds the lock without listening is starting or stopping, and gets this long. */
const UNREACHABLE_MS = 15_000
/** One that is working gets this long, after which it is taken to be in an endless loop. */
const BUSY_MS = 60_000

/** Pings the lock's holder until it answers, leaves, or has been silent for too long. */
async function watchHolder(paths: Paths, pid: number | undefined): Promise<'healthy' | 'gone' | 'hung'> {
  const began = performance.now()
  let lastWorked = began
  for (let silent = 0; ; await sleep(20)) {
    const release = tryLock(paths.lock)
    release?.()
    if (release || readDaemonInfo(paths)?.pid !== pid) return 'gone'
    const now = performance.now()
    if (silent >= SILENT_PINGS || now - lastWorked > UNREACHABLE_MS || now - began > BUSY_MS) return 'hung'
    if (await answers(paths, PING_MS)) return 'healthy'
    if (pid && isWorking(pid)) [silent, lastWorked] = [0, performance.now()]
    else if (performance.now() - now > PING_MS / 2) silent++
  }
}

/** Becomes the one daemon of this home, replacing a hung one. Tells whether it did: a healthy one is left alone. */
export async function takeLock(paths: Paths, log: Log): Promise<boolean> {
  for (let killed: number | undefined; !tryLock(paths.lock); ) {
    const pid = readDaemonInfo(paths)?.pid
    const state = await watchHolder(paths, pid)
    if (state === 'healthy') return false
    if (state === 'gone') continue
    const info = readDaemonInfo(paths)
    if (!info || info.pid === killed) throw new Fault('locked', `another process holds ${paths.lock}. End it`)
    log(`The daemon with pid ${pid} does not answer. Replacing it.`)
    killed = info.pid
    // In the file, since another starting daemon may be the one that gets the lock.
    if (info.port) writeDaemonInfo(paths, { ...info, portForSuccessor: info.port })
    try {
      // The lock is still held and its holder has not changed, so this pid cannot have been reused.
      process.kill(killed, 'SIGKILL')
    } catch {}
  }
  return true
}
