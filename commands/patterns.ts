import { isAbsolute, join, relative } from 'node:path'
import picomatch from 'picomatch'
import type { Access } from './accesses.js'
import { globCovers } from './globs.js'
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
