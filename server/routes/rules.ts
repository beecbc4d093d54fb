import type { Daemon } from '../daemon.js'
import type { App } from '../routing.js'

export function ruleRoutes(_app: App, _daemon: Daemon): void {}
