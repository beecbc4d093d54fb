import { basename, dirname, join } from 'node:path'
import { globCovers } from '../commands/globs.js'
import type { Disk } from './gate.js'

const MAX_MATCHES = 200
const MAX_FOLDERS = 200
const MAX_PATH_LENGTH = 1024
const WILDCARD = /[*?[]|[!@+]\(/

const inOtherCase = (name: string): string => (name === name.toLowerCase() ? name.toUpperCase() : name.toLowerCase())

/**
 * On a disk that ignores case, `shop/.GIT` is `shop/.git`. Each folder is asked, since one machine can have both kinds.
 * `top` is a folder above the path whose spelling is to be kept.
 */
export function asOnDisk(disk: Disk, path: string, top?: string): string {
  const [parent, name] = [dirname(path), basename(path)]
  if (parent === path || path.length > MAX_PATH_LENGTH) return path
  if (path.length === top?.length) return path === top || disk.exists(path) ? top : path
  const folder = asOnDisk(disk, parent, top)
  const other = inOtherCase(name)
  if (other === name || !disk.exists(join(folder, other)) || !disk.exists(join(folder, name))) return join(folder, name)
  const names = disk.entries(folder).map((entry) => entry.name)
  const same = names.includes(name) ? name : names.find((each) => each.toLowerCase() === name.toLowerCase())
  return join(folder, same ?? name)
}

function foldersBelow(top: string, disk: Disk): string[] {
  const folders = [top]
  for (const folder of folders) {
    if (folders.length >= MAX_FOLDERS) break
    const inner = disk
      .entries(folder)
      .filter((entry) => entry.isDirectory() && !/^(\.git|node_modules)$/.test(entry.name))
    folders.push(...inner.slice(0, MAX_FOLDERS).map(({ name }) => join(folder, name)))
  }
  return folders
}

/** The first paths that an absolute glob names. */
export function matchesOf(glob: string, disk: Disk): string[] {
  if (!WILDCARD.test(glob)) return disk.exists(glob) ? [glob] : []
  const pattern = basename(glob)
  const matchesIn = (folder: string) =>
    pattern === '**'
      ? foldersBelow(folder, disk)
      : disk
          .entries(folder)
          .filter(({ name }) => (pattern.startsWith('.') || !name.startsWith('.')) && globCovers(pattern, name))
          .map(({ name }) => join(folder, name))
  const matches = new Set<string>()
  for (const folder of matchesOf(dirname(glob), disk)) {
    if (matches.size < MAX_MATCHES) for (const match of matchesIn(folder)) matches.add(match)
  }
  return [...matches].slice(0, MAX_MATCHES)
}
