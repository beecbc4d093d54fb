import { orElse } from '../platform/or-else.js'
import type { Paths } from '../settings/paths.js'
import { Fault } from '../toolcall/fault.js'
import type { Ping } from '../toolcall/status.js'
import { connect, settledPing } from './connect.js'
import { readDaemonInfo } from './daemon-info.js'
import { request, waitUntil } from './transport.js'

const STOP_MS = 15_000

const isAlive = (pid: number): boolean => orElse(false, () => process.kill(pid, 0))

/** Stops the daemon, and gives the pid that it had. Nothing if none was running. */
export async function stopDaemon(paths: Paths): Promise<number | undefined> {
  if (!(await settledPing(paths))) {
    const pid = readDaemonInfo(paths)?.pid
    if (!(pid && isAlive(pid))) return undefined
    // A hung daemon is replaced by one that can be asked to stop.
    if (!(await connect(paths).catch(() => undefined))) return undefined
  }
  const { pid } = await request<Ping>(paths, 'POST', '/stop')
  const gone = () => !isAlive(pid) || readDaemonInfo(paths)?.pid !== pid
  if (await waitUntil(gone, STOP_MS)) return pid
  throw new Fault('not_stopped', `The daemon with pid ${pid} did not stop. See ${paths.log}.`)
}
