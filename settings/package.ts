import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { orElse } from '../platform/or-else.js'

/** This file is one folder below the package's root, both as source and when bundled into `dist/`. */
export const PACKAGE_ROOT = join(fileURLToPath(import.meta.url), '..', '..')

export const distFile = (name: string): string => join(PACKAGE_ROOT, 'dist', name)

export interface Build {
  version: string
  /** A hash of the source. */
  id: string
  time: number
}

/** The build of the package in a folder, as it is on disk now. Nothing if it is gone or half-written. */
export function buildAt(root: string): Build | undefined {
  const read = (...path: string[]) => JSON.parse(readFileSync(join(root, ...path), 'utf8'))
  return orElse(undefined, () => ({ ...read('dist', 'build.json'), version: read('package.json').version }))
}

/** Only a later build takes over, so that two installs do not keep replacing each other's daemon. */
export function supersedes(other: Build, running: Build): boolean {
  if (other.version === running.version) return other.id !== running.id && other.time > running.time
  return other.version.localeCompare(running.version, 'en', { numeric: true }) > 0
}

export const ownVersion = (): string => buildAt(PACKAGE_ROOT)?.version ?? 'unknown'
