import type { Daemon } from '../daemon.js'
import type { App } from '../routing.js'

export function teamRoutes(_app: App, _daemon: Daemon): void {}
