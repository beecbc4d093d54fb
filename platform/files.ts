import { spawnSync } from 'node:child_process'
import { statSync } from 'node:fs'
import { userInfo } from 'node:os'
import { relative } from './path.js'
import { systemProgram } from './processes.js'
import { IS_WINDOWS, userFolder } from './system.js'

const IN_USE = new Set<unknown>(['EPERM', 'EACCES', 'EBUSY'])
const RETRY_WAITS_MS = [5, 10, 20, 40, 80, 160, 320]

/** Runs work that ends in a rename. Windows refuses that while anyone has the target open, as a virus scanner may. */
export function whenReplaceable(replace: () => void, waits = IS_WINDOWS ? RETRY_WAITS_MS : []): void {
  try {
    replace()
  } catch (error) {
    const [wait, ...later] = waits
    if (wait === undefined || !IN_USE.has((error as NodeJS.ErrnoException).code)) throw error
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, wait)
    whenReplaceable(replace, later)
  }
}

const SYSTEM_ACCOUNT = '*S-1-5-18'

/**
 * Keeps what this process writes in the folder from other users. Windows has no modes: files inherit from their
 * folder, which is private inside the user's profile, and elsewhere is made so. Tells whether that worked.
 */
export function keepPrivate(folder: string): boolean {
  process.umask(0o077)
  if (!IS_WINDOWS || !/^(\.\.|\/|\w:)/.test(relative(userFolder(process.env) ?? '', folder))) return true
  const grants = [userInfo().username, SYSTEM_ACCOUNT].flatMap((account) => ['/grant:r', `${account}:(OI)(CI)F`])
  const args = [folder.replaceAll('/', '\\'), '/inheritance:r', ...grants]
  return spawnSync(systemProgram('icacls'), args, { windowsHide: true }).status === 0
}

/** Whether a file's mode lets other users in. */
export const isShared = (file: string): boolean =>
  !IS_WINDOWS && ((statSync(file, { throwIfNoEntry: false })?.mode ?? 0) & 0o077) !== 0
