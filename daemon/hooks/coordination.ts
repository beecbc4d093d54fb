import { startCoordination as startService } from '../../coordination/service.js'
import type { Daemon } from '../state/daemon.js'

/** Turns hooks into events for a coordinator, and delivers them. */
export function startCoordination(daemon: Daemon): void {
  const service = startService(daemon.paths, daemon.log)
  daemon.on('hook', service.hear).on('stop', service.stop)
}
