import type { Daemon } from '../daemon.js'
import type { App } from '../routing.js'

export function governanceRoutes(_app: App, _daemon: Daemon): void {}
