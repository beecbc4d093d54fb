import { replaceFile } from '../settings/files.js'
import type { Paths } from '../settings/paths.js'
import { readState } from '../settings/state-files.js'

/** Written by the holder of the lock. It outlives a crash, so it does not prove that a daemon runs. */
export interface DaemonInfo {
  pid: number
  /** The loopback port, while it is open. */
  port?: number
  /** The SHA-256 of the port's token, which may have come from the `ADVISOR_TOKEN` of one shell. */
  tokenDigest?: string
  /** Set when the daemon gives way to a newer one, or is replaced as hung. The next one opens this port. */
  portForSuccessor?: number
}

export const readDaemonInfo = (paths: Paths) => readState<DaemonInfo>(paths.daemonInfo)

export const writeDaemonInfo = (paths: Paths, info: DaemonInfo): void =>
  replaceFile(paths.daemonInfo, JSON.stringify(info))
