// A rule from `packages/api/CLAUDE.md` holds in `packages/api`.

import { join } from 'node:path'
import type { ReadCall } from '../../commands/call.js'
import { matchesPath } from '../../commands/patterns.js'
import { isInside } from '../../commands/places.js'
import type { ShellCommand } from '../../commands/shell/command.js'
import type { SessionState } from '../../session/state.js'
import type { Disk } from '../../settings/disk.js'
import { cachedPerObject } from '../../toolcall/cache.js'

/** For a call that `isPast`, today's files say nothing about what it changed. */
export interface CallInSession extends ReadCall {
  session?: Pick<SessionState, 'runs' | 'looks' | 'changed'>
  isPast?: boolean
  /** A gate's view. A trial or an example has none, and reads the real disk. */
  disk?: Disk
  /** The folder of the rule that it is held against, from the top of the project. */
  folder?: string
}

type Place = Pick<CallInSession, 'places' | 'folder'>

export const isInScope = (path: string, { places, folder }: Place): boolean =>
  !folder || isInside(path, join(places.root, folder))

/** A glob may be written from the rule's folder or from the top of the project. */
export const globsOf = (glob: string, { folder }: Place): string[] =>
  folder && glob.includes('/') ? [glob, join(folder, glob)] : [glob]

export const matchesAny = (globs: string[], path: string, place: Place): boolean =>
  globs.some((glob) => globsOf(glob, place).some((one) => matchesPath(one, path, place.places)))

/** Without globs, every file in the rule's folder is among them. */
export const isAmong = (globs: string[], path: string, place: Place): boolean =>
  isInScope(path, place) && (!globs.length || matchesAny(globs, path, place))

/** `cd api && go test` and `go test ./api/...` both work in `api`. */
export const worksInScope = ({ argv, workdir }: ShellCommand, place: Place): boolean =>
  !place.folder ||
  ['.', ...argv.map(({ value }) => value.replace(/^--?[\w-]+=/, ''))].some((path) =>
    isInScope(place.places.pathOf(path, workdir), place),
  )

const scopes = cachedPerObject((_: ReadCall) => new Map<string, CallInSession>())

/**
 * The call with a rule's folder added.
 * Rules of one folder get the same object, and so share what is cached for it.
 */
export function scoped(read: CallInSession, folder?: string): CallInSession {
  if (!folder) return read
  const known = scopes(read).get(folder) ?? { ...read, folder }
  scopes(read).set(folder, known)
  return known
}
