import {
  accessSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
} from 'node:fs'
import { dirname, resolve } from 'node:path'
import { writeAtomically } from '../../settings/files.js'
import { NOT_UTF8 } from '../../toolcall/utf8.js'

const MAX_LINKS = 40

/** The text of a settings file, byte order mark included, or nothing if there is no such file. */
export function readSettings(file: string): string | undefined {
  if (!existsSync(file)) return undefined
  const bytes = readFileSync(file)
  try {
    return new TextDecoder('utf-8', { ignoreBOM: true, fatal: true }).decode(bytes)
  } catch {
    throw new Error(NOT_UTF8)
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
  const exists = existsSync(target)
  // Renaming over a file ignores its mode, and a read-only one is meant to stay as it is.
  if (exists) accessSync(target, constants.W_OK)
  const created = mkdirSync(dirname(target), { recursive: true })
  writeAtomically(target, text, exists ? {} : { mode: 0o600 })
  return created
}
