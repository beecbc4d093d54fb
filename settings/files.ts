import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import { whenReplaceable } from '../platform/files.js'

/** Replaces a file in one step. Without `mode` it keeps the old one, as it does the owner and a symbolic link. */
export function writeAtomically(path: string, content: string | Buffer, options: writeFileAtomic.Options = {}): void {
  // Given the content itself, the library ignores a short write: on a full disk it would install half a file.
  const tmpfileCreated = (temporary: string) => writeFileSync(temporary, content)
  whenReplaceable(() => writeFileAtomic.sync(path, '', { ...options, tmpfileCreated }))
}

/** The same for one of advisor's own files, which only its owner may read. */
export function replaceFile(path: string, content: string | Buffer, mode = 0o600): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
  writeAtomically(path, content, { mode, fsync: false })
}
