import { basename, dirname, join } from 'node:path'
import type { Access } from '../../commands/accesses.js'
import { isInside, isKnown, type Places } from '../../commands/places.js'
import { matchesOf } from '../disk.js'
import type { Disk } from '../gate.js'

/** Links followed, for a path that need not exist yet. */
function realPath(path: string, disk: Disk): string {
  if (disk.exists(path)) return disk.realPath(path)
  return path === dirname(path) ? path : join(realPath(dirname(path), disk), basename(path))
}

/** An access as written, then as the file system would take it: with its glob matched, or its links followed. */
export function withRealPaths(access: Access, { root, home }: Places, disk: Disk): Access[] {
  const { path, glob, kind, command } = access
  if (!isKnown(path) || command?.remote) return [access]
  if (glob) return [access, ...matchesOf(path, disk).map((match) => ({ ...access, path: match, glob: false }))]
  // Removing a link leaves its target alone.
  const real = kind === 'remove' ? join(realPath(dirname(path), disk), basename(path)) : realPath(path, disk)
  if (real === path) return [access]
  // The project or home may itself be reached through a link, as /tmp is on macOS.
  const top = [root, home].find((folder) => isInside(real, realPath(folder, disk)))
  return [access, { ...access, path: top ? join(top, real.slice(realPath(top, disk).length)) : real }]
}
