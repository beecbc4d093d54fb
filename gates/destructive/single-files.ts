// Removing or overwriting a named file is ordinary, unless nothing could bring that file back.

import { basename, dirname, join, relative } from 'node:path'
import type { Access } from '../../commands/accesses.js'
import {
  isDatabase,
  isDataFile,
  isDataFolder,
  isDisposable,
  isGenerated,
  isInstalled,
  isLeftover,
  isLocalFile,
  isLockFile,
  isOutput,
  isThrowaway,
} from '../../commands/disposable.js'
import { inProject, isKnown, isTemporary, shortPath } from '../../commands/places.js'
import { savedText } from '../../commands/repository/files.js'
import { literally } from '../../commands/repository/git.js'
import { uncommitted } from '../../commands/repository/status.js'
import { matchesOf } from '../disk.js'
import { type Disk, type GateInput, type Objection, shown } from '../gate.js'
import { hasCopy, isKeptByLine, isOnlyIfMissing, shareLost } from './kept.js'
import { isAgentsOwn, isAsAgentLeftIt, makerOf } from './own-files.js'
import { collisionObjections, type Replacement, replacementsOf } from './replacements.js'

/** A call that keeps at least half of a file's unsaved lines is revising it. */
const MAX_SHARE_LOST = 0.5
/** `rm` names the very file that is to go, so a stray note of a line or two is not worth a question. */
const MIN_REMOVED_BYTES = 200
/** A verdict shows only the first few. */
const MAX_JUDGED = 50

const NO_REPOSITORY = 'none'

/**
 * Whether a command can make the file again.
 * Outside a project, `~/Documents/report.txt` is a person's despite its name.
 */
function isMadeAgain(path: string, { places, disk }: GateInput): boolean {
  const short = shortPath(path, places)
  if (!isDisposable(short) && !isOutput(path)) return false
  if (inProject(path, places) || topOf(path, disk) || isGenerated(short)) return true
  return /\/(\.[^/]+|te?mp|caches?|logs?)\/|\.(log\.\d+|err)$/i.test(short)
}

function isAtStake(access: Access, input: GateInput): boolean {
  const { path, glob, command, kind, moved } = access
  const { places, disk } = input
  if (glob || !isKnown(path) || command?.remote || (moved && kind === 'remove') || !disk.stats(path)) return false
  const stats = disk.linkStats(path)
  if (!stats?.isFile() || !stats.size || isTemporary(path, places) || isMadeAgain(path, input)) return false
  if (isLockFile(path) || (isDataFile(path) && isThrowaway(path))) return false
  if (!inProject(path, places) && isInstalled(path)) return false
  return !isKeptByLine(access, input) && !(kind === 'write' && isOnlyIfMissing(access, input))
}

function topOf(path: string, disk: Disk): string | undefined {
  const { root, gitFolder } = disk.projectOf(dirname(path))
  return gitFolder && root
}

/** Git's two letters for each file that it does not have as it is. */
function statesOf(paths: string[], input: GateInput): Map<string, string> {
  const { disk } = input
  const states = new Map(paths.filter((path) => !topOf(path, disk)).map((path) => [path, NO_REPOSITORY]))
  for (const top of new Set(paths.flatMap((path) => topOf(path, disk) ?? []))) {
    const files = paths.filter((path) => topOf(path, disk) === top).map((path) => relative(top, path))
    for (const { state, file } of uncommitted(input.git(top), literally(files), 'files') ?? [])
      states.set(join(top, file), state)
  }
  return states
}

/** Why the file cannot be had again, by its name and what git says of it. */
function lossOf({ path, kind }: Access, state: string, { places, disk }: GateInput): string | undefined {
  if (state[1] === 'M') return 'it has uncommitted edits'
  if (![NO_REPOSITORY, '??', '!!'].includes(state)) return undefined
  const noCopy = 'git keeps no copy of it'
  if (isDataFile(path)) return noCopy
  if (state === NO_REPOSITORY && !inProject(path, places)) return 'it lies outside the project, in no repository'
  if (isLeftover(path) || (kind === 'remove' && (disk.linkStats(path)?.size ?? 0) < MIN_REMOVED_BYTES)) return undefined
  return state !== '!!' || isLocalFile(path) || isDataFolder(shortPath(path, places)) ? noCopy : undefined
}

function isAgents(path: string, input: GateInput): boolean {
  if (!isDataFile(path)) return isAsAgentLeftIt(path, input)
  // An agent that added one row to a database does not own the rest.
  // One that this session made is its own, whatever its server wrote since.
  const session = isDatabase(path) ? makerOf(path, input)?.session_id : undefined
  return (session !== undefined && session === input.call.session_id) || isAgentsOwn(path, input)
}

function losesContent(access: Replacement, state: string, input: GateInput): boolean {
  const { path } = access
  const saved = state[1] === 'M' ? savedText(input.git(dirname(path)), basename(path), 'index') : ''
  // Each line of a `.env` may be the only copy of a key.
  return shareLost(access, saved, input) > (isDataFile(path) ? 0 : MAX_SHARE_LOST)
}

/** Git judges a glob in a repository. Elsewhere, each file that it matches is judged. */
const filesRemovedBy = (access: Access, disk: Disk): Access[] =>
  access.glob && !access.recursive && !access.tested && !access.command?.remote && isKnown(access.path)
    ? matchesOf(access.path, disk).flatMap((path) => (topOf(path, disk) ? [] : { ...access, path, glob: false }))
    : [access]

/** `> link` writes to the file behind the link, as with a `.zshrc` that is kept elsewhere. `mv` replaces the link. */
const throughLink = (access: Replacement, disk: Disk): Replacement =>
  !access.moved && !access.replacesLink && disk.exists(access.path) && disk.linkStats(access.path)?.isSymbolicLink()
    ? { ...access, path: disk.realPath(access.path) }
    : access

export function singleFileObjections(removals: Access[], overwrites: Access[], input: GateInput): Objection[] {
  const replacements = overwrites.flatMap((access) => replacementsOf(access, input))
  const atStake = [
    ...removals.flatMap((access) => filesRemovedBy(access, input.disk)),
    ...replacements.map((access) => throughLink(access, input.disk)),
  ].filter((access) => isAtStake(access, input))
  const states = statesOf(
    atStake.map(({ path }) => path),
    input,
  )
  const unsaved = atStake.filter(({ path }) => states.has(path)).slice(0, MAX_JUDGED)
  const losses = unsaved.flatMap((access): Objection | [] => {
    const { path, kind, command: { text: command } = {} } = access
    const state = states.get(path) ?? ''
    const loss = lossOf(access, state, input)
    if (!loss || isAgents(path, input) || !losesContent(access, state, input) || hasCopy(path, input)) return []
    const [rule, verb] = kind === 'remove' ? ['remove', 'removes'] : ['overwrite', 'overwrites']
    const reason = `${command ? shown(command) : 'This'} ${verb} ${shown(shortPath(path, input.places))}, and ${loss}.`
    return { rule, action: 'ask', reason, way: 'Copy it aside first, or change only a part of it.', command, path }
  })
  return [...collisionObjections(replacements, input), ...losses]
}
