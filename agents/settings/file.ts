import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { dirname, resolve } from 'node:path'

const MAX_LINKS = 40

/** The text of a settings file, byte order mark included, or nothing if there is no such file. */
export function readSettings(file: string): string | undefined {
  if (!existsSync(file)) return undefined
  const bytes = readFileSync(file)
  try {
    return new TextDecoder('utf-8', { ignoreBOM: true, fatal: true }).decode(bytes)
  } catch {
    throw new Error('it is not UTF-8 text')
  }
}

/** Where a chain of symbolic links leads, even if nothing is there yet. */
export function targetOf(file: string): string {
  let path = file
  for (let links = 0; lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink(); links++) {
    if (links === MAX_LINKS) throw new Error('its symbolic links form a loop')
    path = resolve(realpathSync(dirname(path)), readlinkSync(path))
  }
  return path
}

/** Replaces the file in one step, keeping its links, mode and owner. Returns the topmost folder that it had to create. */
export function writeSettings(file: string, text: string): string | undefined {
  const target = targetOf(file)
  const old = statSync(target, { throwIfNoEntry: false })
  // Renaming over a file ignores its mode, and a read-only one is meant to stay as it is.
  if (old) accessSync(target, constants.W_OK)
  const created = mkdirSync(dirname(target), { recursive: true })
  const partial = `${target}.${process.pid}.partial`
  try {
    writeFileSync(partial, text, { mode: 0o600, flush: true })
    if (old && process.getuid?.() === 0) chownSync(partial, old.uid, old.gid)
    if (old) chmodSync(partial, old.mode)
    renameSync(partial, target)
  } finally {
    rmSync(partial, { force: true })
  }
  return created
}
