import { mkdirSync, renameSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'

/** Writes one of advisor's own files, for its owner alone, so that no reader ever sees half of it. */
export function replaceFile(path: string, content: string, mode = 0o600): void {
  const partial = `${path}.${process.pid}.partial`
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
  writeFileSync(partial, content, { mode })
  renameSync(partial, path)
}
