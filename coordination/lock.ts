import { closeSync, openSync } from 'node:fs'
import { createRequire } from 'node:module'

/** Takes a kernel lock, which ends with its process, and returns how to release it. Nothing if another holds it. */
export function tryLock(file: string): (() => void) | undefined {
  // Loaded only here, so that neither a hook nor the library pays for a native module that it has no use for.
  const native: typeof import('fs-native-extensions') = createRequire(import.meta.url)('fs-native-extensions')
  const descriptor = openSync(file, 'a', 0o600)
  if (native.tryLock(descriptor)) return () => closeSync(descriptor)
  closeSync(descriptor)
  return undefined
}
