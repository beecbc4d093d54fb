import { type ChildProcess, spawn } from 'node:child_process'
import { existsSync, mkdirSync, rmSync, statSync, utimes, writeFileSync } from 'node:fs'
import { contentOf } from '../platform/disk.js'
import { startApart } from '../platform/processes.js'
import { SYSTEM_VARIABLES } from '../platform/system.js'
import { distFile } from '../settings/package.js'
import type { Paths } from '../settings/paths.js'
import { codeOf } from '../toolcall/fault.js'

/** A start that has neither succeeded nor failed by now was killed. */
const START_TAKES_MS = 10_000
const RETRY_AFTER_FAILURE_MS = 60_000

/** The daemon outlives the agent that started it, so it does not inherit that agent's API keys. */
const INHERITED =
  /^(HOME|PATH|LANG|LC_\w+|TZ|TMPDIR|XDG_\w+_HOME|ADVISOR_(MODELS|PORT|TOKEN|EMBEDDINGS)|HF_(ENDPOINT|HUB_\w+)|(HTTPS?|ALL|NO)_PROXY|NODE_EXTRA_CA_CERTS|SSL_CERT_\w+)$/i

function daemonVariables(paths: Paths, from: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const inherited = Object.fromEntries(
    Object.entries(from).filter(([name]) => INHERITED.test(name) || SYSTEM_VARIABLES.test(name)),
  )
  return { ...inherited, ADVISOR_HOME: paths.home, ADVISOR_MODELS: paths.models }
}

/** Starts a daemon that outlives this process. If another is running, the new one leaves again. */
export function spawnDaemon(paths: Paths, from = process.env): ChildProcess {
  mkdirSync(paths.home, { recursive: true, mode: 0o700 })
  const env = daemonVariables(paths, from)
  const child = spawn(process.execPath, [distFile('daemon.js')], {
    cwd: '/',
    env,
    detached: true,
    stdio: 'ignore',
    windowsHide: true,
  })
  child.on('error', () => {}).unref()
  return child
}

/** Why the last daemon could not start, if it could not. */
export const startFailure = (paths: Paths): string | undefined => contentOf(paths.startAttempt) || undefined

function attemptWithin(paths: Paths, periodMs: number, failed: boolean): boolean {
  const attempt = statSync(paths.startAttempt, { throwIfNoEntry: false })
  return attempt !== undefined && attempt.size > 0 === failed && Math.abs(Date.now() - attempt.mtimeMs) < periodMs
}

/** Whether a hook has started a daemon that is not up yet. */
export const isStarting = (paths: Paths): boolean => attemptWithin(paths, START_TAKES_MS, false)

/** Starts a daemon for a hook, unless one is on its way or has just failed. Tells whether one is on its way. Throws where the home cannot be written. */
export function spawnOnDemand(paths: Paths): boolean {
  try {
    const attempted = existsSync(paths.startAttempt)
    if (isStarting(paths)) return true
    if (attemptWithin(paths, RETRY_AFTER_FAILURE_MS, true)) return false
    if (attempted) rmSync(paths.startAttempt, { force: true })
    mkdirSync(paths.home, { recursive: true, mode: 0o700 })
    // Of many hooks at once, only the one that creates this file starts a process.
    writeFileSync(paths.startAttempt, '', { flag: 'wx', mode: 0o600 })
    if (!startApart(distFile('daemon.js'), daemonVariables(paths, process.env))) spawnDaemon(paths)
    // The time that PowerShell took is not the daemon's.
    else utimes(paths.startAttempt, new Date(), new Date(), () => {})
    return true
  } catch (error) {
    if (codeOf(error) === 'EEXIST' && existsSync(paths.startAttempt)) return true
    throw error
  }
}
