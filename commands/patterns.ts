import { dirname, isAbsolute, join, relative } from 'node:path'
import { LRUCache } from 'lru-cache'
import picomatch from 'picomatch'
import type { Access } from './accesses.js'
import { isInside, type Places } from './places.js'

/** Matches the whole text. `*` stands for anything, and a run of spaces for any other. */
export function matchesText(pattern: string, text: string): boolean {
  const flat = (spaced: string) => spaced.trim().replace(/\s+/g, ' ')
  const [first = '', ...rest] = flat(pattern).split('*')
  const whole = flat(text)
  const last = rest.pop()
  if (last === undefined) return whole === first
  let position = first.length
  for (const piece of rest) {
    position = whole.indexOf(piece, position)
    if (position < 0) return false
    position += piece.length
  }
  return whole.startsWith(first) && whole.slice(position).endsWith(last)
}

/** Matching backtracks, at a cost that grows with each star. */
const MAX_STARS = 10

const globs = new LRUCache<string, (path: string) => boolean>({
  max: 1000,
  memoMethod: (glob) =>
    glob && glob.split(/\*+/).length <= MAX_STARS ? picomatch(glob, { dot: true, nonegate: true }) : () => false,
})

/** Whether a glob names this path, or a folder that it lies in. */
export function globCovers(glob: string, path: string): boolean {
  if (isInside(path, glob)) return true
  if (!/[*?[{]|[!@+]\(/.test(glob)) return false
  const matches = globs.memo(glob)
  for (let folder = path; folder !== dirname(folder); folder = dirname(folder)) if (matches(folder)) return true
  return false
}

/** The absolute globs that a pattern stands for when it is read from the top of the project. */
function anchored(pattern: string, { home, root }: Places): string[] {
  const glob = pattern.replace(/(?<=.)\/+$/, '')
  if (/^~(\/|$)/.test(glob)) return [join(home, glob.slice(1))]
  return isAbsolute(glob) && glob !== '/' ? [glob, join(root, glob)] : [join(root, glob)]
}

/** As in .gitignore: a bare name matches at any depth, a path from the top of the project, and a folder with its contents. */
export function matchesPath(pattern: string, path: string, places: Places): boolean {
  const name = pattern.replace(/\/+$/, '')
  const inner = isInside(path, places.root) ? relative(places.root, path) : undefined
  if (/^(~|\.?$|\.{0,2}\/)/.test(name)) return anchored(pattern, places).some((glob) => globCovers(glob, path))
  if (name.includes('/') && !name.startsWith('**')) return inner !== undefined && globCovers(name, inner)
  return globCovers(`**/${name}`, inner ?? path.replace(/^\//, ''))
}

/** Whether `glob`, or the contents of the folder that it names, take in what a pattern protects. */
const reachesPattern = (glob: string, pattern: string, places: Places): boolean =>
  anchored(pattern, places).some((protectedGlob) => {
    const { base, isGlob } = picomatch.scan(protectedGlob)
    return globCovers(glob, isGlob ? base : protectedGlob)
  })

/** Whether an access falls on what a pattern names: directly, through a glob, or by removing a folder above it. */
export const touchesPattern = ({ path, glob, kind, recursive }: Access, pattern: string, places: Places): boolean =>
  matchesPath(pattern, path, places) ||
  ((glob || (kind === 'remove' && Boolean(recursive))) && reachesPattern(path, pattern, places))
