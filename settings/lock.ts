import { closeSync, openSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { codeOf, Fault } from '../toolcall/fault.js'

const PACKAGE = 'fs-native-extensions'

interface NativeLocks {
  /** A length of 0 is the whole file. Throws EAGAIN while another process has the lock. */
  tryLock(descriptor: number, offset: 0, length: 0, exclusive: true): void
}

/** The package's binary alone: its own loader has 17 modules, and would be a fifteenth of a daemon's start. */
function nativeLocks(): NativeLocks {
  const require = createRequire(import.meta.url)
  try {
    const system = `${process.platform}-${process.arch}`
    return require(join(dirname(require.resolve(PACKAGE)), 'prebuilds', system, `${PACKAGE}.node`))
  } catch {
    throw new Fault('no_native_lock', 'its native file lock does not load. Reinstall advisor')
  }
}

/** Takes a kernel lock, which ends with its process, and returns how to release it. Nothing if another holds it. */
export function tryLock(file: string): (() => void) | undefined {
  const native = nativeLocks()
  // Windows locks no file that is open for appending alone.
  const descriptor = openSync(file, 'a+', 0o600)
  try {
    native.tryLock(descriptor, 0, 0, true)
    return () => closeSync(descriptor)
  } catch (error) {
    closeSync(descriptor)
    if (codeOf(error) === 'EAGAIN') return undefined
    throw error
  }
}
