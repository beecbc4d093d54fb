import { closeSync, openSync } from 'node:fs'
import { createRequire } from 'node:module'
import { Fault } from '../toolcall/fault.js'

/** Loaded on first use, so that most hooks never load a native module. */
function nativeLocks(): typeof import('fs-native-extensions') {
  try {
    return createRequire(import.meta.url)('fs-native-extensions')
  } catch {
    throw new Fault('no_native_lock', 'its native file lock does not load. Reinstall advisor')
  }
}

/** Takes a kernel lock, which ends with its process, and returns how to release it. Nothing if another holds it. */
export function tryLock(file: string): (() => void) | undefined {
  const native = nativeLocks()
  // Windows locks no file that is open for appending alone.
  const descriptor = openSync(file, 'a+', 0o600)
  if (native.tryLock(descriptor)) return () => closeSync(descriptor)
  closeSync(descriptor)
  return undefined
}
