import type { Control } from '../control.js'
import type { Daemon } from '../daemon.js'
import type { App } from '../routing.js'

/** What a browser may fetch before it has signed in. */
export function dashboardPages(_app: App, _daemon: Daemon, _control: Control): void {}

export function dashboardRoutes(_app: App, _daemon: Daemon, _control: Control): void {}
