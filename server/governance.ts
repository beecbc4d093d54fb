import type { Daemon } from './daemon.js'

/** Keeps the small files that gates read while the daemon is down. */
export function startGovernance(_daemon: Daemon): void {}
