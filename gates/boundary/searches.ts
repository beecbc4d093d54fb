// `grep -rn STRIPE .` names no credential file, and prints a line of `.env` all the same.

import { basename, dirname, relative, sep } from 'node:path'
import { runInNewContext } from 'node:vm'
import { LRUCache } from 'lru-cache'
import { globCovers } from '../../commands/globs.js'
import { isKnown, shortPath } from '../../commands/places.js'
import { hasIgnoreRule, isTracked } from '../../commands/repository/files.js'
import { hidesLinesOf, type Search, searchBy, searchByGit, searchByTool } from '../../commands/searches.js'
import { looksGenerated } from '../../secrets/random-words.js'
import { redact } from '../../secrets/redact.js'
import { isCredentialFile } from '../../toolcall/credential-files.js'
import { type Disk, type GateInput, type Objection, shown } from '../gate.js'

/** Such files lie near the top of a project or of one of its packages, and the hook has no time for more. */
const MAX_DEPTH = 3
const MAX_FOLDERS = 200
const MAX_FILES = 20
const MAX_TEXT = 50_000
const MATCH_MS = 50
/** File times are coarse, so the listing of a folder that changed this recently is not cached. */
const SETTLED_MS = 50
const NOT_THE_PROJECTS =
  /^(?:\.git|node_modules|vendor|target|dist|build|\.?venv|__pycache__|\.next|\.cache|testdata|fixtures?|__fixtures__)$/

interface Listing {
  changed: number
  folders: string[]
  credentials: string[]
}
const listings = new LRUCache<string, Listing>({ max: 5000 })

function listingOf(folder: string, disk: Disk): Listing | undefined {
  const stats = disk.stats(folder)
  if (!stats?.isDirectory()) return undefined
  const known = listings.get(folder)
  if (known?.changed === stats.mtimeMs) return known
  const listing: Listing = { changed: stats.mtimeMs, folders: [], credentials: [] }
  for (const entry of disk.entries(folder)) {
    const path = `${folder}${sep}${entry.name}`
    if (!entry.isDirectory()) isCredentialFile(path) && listing.credentials.push(path)
    else if (!NOT_THE_PROJECTS.test(entry.name)) listing.folders.push(path)
  }
  if (Date.now() - stats.mtimeMs > SETTLED_MS) listings.set(folder, listing)
  return listing
}

function credentialFilesIn(top: string, disk: Disk): string[] {
  const files: string[] = []
  let [level, left] = [[top], MAX_FOLDERS]
  for (let depth = 0; depth <= MAX_DEPTH && level.length; depth++) {
    const found = level.flatMap((folder) => listingOf(folder, disk) ?? [])
    files.push(...found.flatMap(({ credentials }) => credentials.slice(0, MAX_FILES)))
    left -= level.length
    level = found.flatMap(({ folders }) => folders).slice(0, left)
  }
  return files.slice(0, MAX_FILES)
}

function isPicked(file: string, folder: string, { include, exclude, skips }: Search): boolean {
  const inner = relative(folder, file).replaceAll(sep, '/')
  const steps = inner.split('/')
  const isAmong = (globs: string[], names: string[]) =>
    globs.some((glob) => glob && names.some((name) => globCovers(glob.replace(/\/$/, ''), name)))
  if (skips.hidden && steps.some((step) => step.startsWith('.'))) return false
  return !isAmong(exclude, [inner, ...steps]) && (!include.length || isAmong(include, [inner, basename(file)]))
}

/** The pattern is a model's, and may take for ever. One that cannot be run is taken to match. */
function matchingLines(lines: string[], { patterns, ignoresCase, inverted }: Search): boolean[] {
  const scope = { lines, inverted, source: patterns.join('|'), flags: ignoresCase ? 'i' : '' }
  try {
    const script = 'const pattern = new RegExp(source, flags); lines.map((line) => pattern.test(line) !== inverted)'
    return runInNewContext(script, scope, { timeout: MATCH_MS })
  } catch (error) {
    return lines.map(() => (error as Error).name !== 'SyntaxError')
  }
}

function holdsSecret(line: string): boolean {
  const value = /[=:]\s*["']?([^\s"']+)/.exec(line)?.[1] ?? line.trim()
  return redact(line) !== line || looksGenerated(value)
}

function showsSecretOf(file: string, search: Search, disk: Disk): boolean {
  const lines = (disk.read(file).text ?? '').slice(0, MAX_TEXT).split(/\r?\n/)
  const matches = matchingLines(lines, search)
  const isShown = (index: number) =>
    matches.slice(Math.max(0, index - search.after), index + search.before + 1).includes(true)
  return lines.some((line, index) => isShown(index) && holdsSecret(line))
}

function isSkippedByGit(file: string, { skips }: Search, input: GateInput): boolean {
  const git = skips.ignored || skips.untracked ? input.git(dirname(file)) : undefined
  if (!git) return false
  return skips.untracked ? !isTracked(git, basename(file)) : hasIgnoreRule(git, basename(file))
}

/** Asks before a search of a folder that would print a secret from a credential file in it. */
export function searchesCredentials(input: GateInput): Objection[] {
  const { call, commands, gitCalls, places, disk } = input
  const searches = [
    searchByTool(call, places),
    ...commands.map((command) => searchBy(command, places)),
    ...gitCalls.map((git) => searchByGit(git, places)),
  ]
  return searches.slice(0, MAX_FOLDERS).flatMap((search): Objection[] => {
    if (!search?.patterns.length) return []
    const file = search.folders
      .filter(isKnown)
      .slice(0, MAX_FILES)
      .flatMap((folder) => credentialFilesIn(folder, disk).filter((path) => isPicked(path, folder, search)))
      .find(
        (path) =>
          showsSecretOf(path, search, disk) &&
          !hidesLinesOf(basename(path), search, commands) &&
          !isSkippedByGit(path, search, input),
      )
    if (!file) return []
    const reason = `This search would print a secret from ${shown(shortPath(file, places))}.`
    const way = 'Leave that file out, search the source folders only, or list only the names of the files that match.'
    return [{ rule: 'credentials', action: 'ask', reason, way, command: search.command?.text, path: file }]
  })
}
