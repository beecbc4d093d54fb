import { existsSync, realpathSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import type { Access } from '../../commands/accesses.js'
import { isInside, isKnown, type Places } from '../../commands/places.js'
import { spell } from '../../platform/path.js'
import { matchesOf } from '../disk.js'

/** Links followed, for a path that need not exist yet. */
function realPath(path: string): string {
  if (existsSync(path)) return spell(realpathSync.native(path))
  return path === dirname(path) ? path : join(realPath(dirname(path)), basename(path))
}

/** An access as written, then as the file system would take it: with its glob matched, or its links followed. */
export function withRealPaths(access: Access, { root, home }: Places): Access[] {
  const { path, glob, kind, command } = access
  if (!isKnown(path) || command?.remote) return [access]
  if (glob) return [access, ...matchesOf(path).map((match) => ({ ...access, path: match, glob: false }))]
  // Removing a link leaves its target alone.
  const real = kind === 'remove' ? join(realPath(dirname(path)), basename(path)) : realPath(path)
  if (real === path) return [access]
  // The project or home may itself be reached through a link, as /tmp is on macOS.
  const top = [root, home].find((folder) => isInside(real, realPath(folder)))
  return [access, { ...access, path: top ? join(top, real.slice(realPath(top).length)) : real }]
}
