import { existsSync, mkdirSync, rmSync, watch } from 'node:fs'
import { createServer } from 'node:http'
import type { Server } from 'node:net'
import { setImmediate, setTimeout as sleep } from 'node:timers/promises'
import { type DaemonInfo, readDaemonInfo, writeDaemonInfo } from '../../client/daemon-info.js'
import { keepPrivate } from '../../platform/files.js'
import { listenPrivately } from '../../platform/listen.js'
import { rememberSecretsIn } from '../../secrets/seen.js'
import { type Build, buildAt, PACKAGE_ROOT } from '../../settings/package.js'
import type { Paths } from '../../settings/paths.js'
import { portFrom } from '../../settings/port.js'
import { Fault } from '../../toolcall/fault.js'
import { digestOf, storedToken } from '../routes/access.js'
import { Daemon } from '../state/daemon.js'
import { startApp } from './app.js'
import type { Control } from './control.js'
import { listenOnPort } from './listeners.js'
import { takeLock } from './lock.js'
import { type Log, openLog } from './log.js'
import { StartupListener } from './startup-listener.js'

/** Time for responses in progress to be sent before the process exits. */
const LAST_ANSWERS_MS = 20
const CLOSING_MS = 10_000
const BUSY_RECHECK_MS = 1000

/** The life of the daemon's process: its listeners, and when it ends. */
class DaemonProcess implements Control {
  readonly #startup: StartupListener
  readonly #opening: Promise<unknown>
  #daemon?: Daemon
  #socket?: Server
  #loopback?: { server: Server; port: number }
  #tokenDigest: string
  #stopping = false

  constructor(
    private readonly paths: Paths,
    build: Build,
    log: Log,
    inheritedDigest?: string,
  ) {
    const stated = process.env.ADVISOR_TOKEN
    this.#tokenDigest = stated ? digestOf(stated) : (inheritedDigest ?? digestOf(storedToken(paths)))
    const opening = setImmediate().then(async () => {
      this.#daemon = await Daemon.open(paths, build, log)
      return startApp(this.#daemon, this)
    })
    this.#opening = opening
    this.#startup = new StartupListener(opening, { pid: process.pid, build }, (options) => this.stop(options))
  }

  async start(): Promise<void> {
    for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => this.stop({ successor: false }))
    this.#socket = await listenPrivately(this.paths.socket, createServer(this.#startup.listener(true)))
    await this.#opening
    this.#exitWhenIdle()
    // After `rm -r $ADVISOR_HOME`, no hook could reach this daemon and `advisor stop` could not end it.
    const isOrphaned = () => !existsSync(this.paths.lock) || !existsSync(this.paths.socket)
    this.#daemon?.guarded('Watching the home folder', () =>
      watch(this.paths.home, () => isOrphaned() && this.stop({ successor: false })).on('error', () => {}),
    )
  }

  port(): number | null {
    return this.#loopback?.port ?? null
  }

  token(): string {
    return this.#tokenDigest
  }

  async listen(wanted: { port?: number; token?: string }): Promise<number> {
    if (wanted.token) this.#tokenDigest = digestOf(wanted.token)
    if (!this.#loopback || (wanted.port && wanted.port !== this.#loopback.port)) {
      const opened = await listenOnPort(wanted.port ?? portFrom(), this.#startup.listener(false))
      this.#loopback?.server.close()
      this.#loopback = opened
    }
    // A full disk does not keep the port from opening.
    this.#daemon?.guarded('Noting the port', () => writeDaemonInfo(this.paths, this.#info()))
    return this.#loopback.port
  }

  #info(): DaemonInfo {
    return { pid: process.pid, port: this.#loopback?.port, tokenDigest: this.#tokenDigest }
  }

  #exitWhenIdle(): void {
    if (this.#loopback || !this.#daemon) return
    const left = this.#startup.lastRequest + this.#daemon.settings().daemon.idleMinutes * 60_000 - Date.now()
    if (left <= 0 && !this.#daemon.isBusy) this.stop({ successor: false })
    else setTimeout(() => this.#exitWhenIdle(), left > 0 ? left : BUSY_RECHECK_MS)
  }

  stop({ successor }: { successor: boolean }): void {
    if (this.#stopping) return
    this.#stopping = true
    this.#socket?.close()
    this.#loopback?.server.close()
    const portForSuccessor = successor ? this.#loopback?.port : undefined
    Promise.race([sleep(LAST_ANSWERS_MS).then(() => this.#daemon?.close()), sleep(CLOSING_MS)])
      .then(() => {
        if (portForSuccessor) writeDaemonInfo(this.paths, { ...this.#info(), portForSuccessor })
        else rmSync(this.paths.daemonInfo, { force: true })
      })
      .finally(() => process.exit(0))
  }
}

/** Runs the daemon in this process, on its private socket. Gives nothing if a healthy one is running already. */
export async function runDaemon(paths: Paths): Promise<Control | undefined> {
  mkdirSync(paths.home, { recursive: true, mode: 0o700 })
  const log = openLog(paths.log)
  if (!keepPrivate(paths.home)) log(`Other users may be able to read ${paths.home}: its permissions cannot be set.`)
  const build = buildAt(PACKAGE_ROOT)
  if (!build) throw new Fault('broken_install', `${PACKAGE_ROOT} is incomplete. Reinstall advisor`)
  if (!(await takeLock(paths, log))) return undefined
  rememberSecretsIn(paths.home)

  // Past `ulimit -f` a write must fail with EFBIG. Node ignores this signal only until a library has listened for it.
  process.on('SIGXFSZ', () => {})
  process.on('unhandledRejection', (error) => log(`Unhandled: ${error instanceof Error ? error.stack : error}`))
  process.on('uncaughtExceptionMonitor', (error) => log(`Crashed: ${error.stack}`))
  const { portForSuccessor: port, tokenDigest } = readDaemonInfo(paths) ?? {}
  writeDaemonInfo(paths, { pid: process.pid })
  const running = new DaemonProcess(paths, build, log, port ? tokenDigest : undefined)
  await running.start()
  if (port) await running.listen({ port }).catch((error) => log(String(error)))
  return running
}
