// What is not committed, by `git status`.

import { hash } from 'node:crypto'
import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { topFolderOf } from './files.js'
import { entriesOf, type Git } from './git.js'

const MAX_HASHED_BYTES = 100_000_000
const ENTRY = /(?:^|\n)\d+ (\w+) 0\t([^\0]+)\0 +ctime.*\n +mtime: (\d+):(\d+)\n.*\n.*\n +size: (\d+)/g

/**
 * Git is run without its clean filters, so it calls every file of LFS or git-crypt modified. These are the ones that
 * are not: they have the size and time that the index notes, or the hash in their LFS pointer.
 */
function unchangedBehindFilters(git: Git): Set<string> {
  const top = topFolderOf(git) ?? ''
  const listing = git('ls-files', '-z', '-m', '-s', '--debug', '--full-name', '--', ':/', ':(top,exclude,attr:!filter)')
  let budget = MAX_HASHED_BYTES
  const unchanged = [...(listing ?? '').matchAll(ENTRY)].filter(
    ([, blob = '', file = '', seconds, nanoseconds, size]) => {
      const stats = statSync(join(top, file), { throwIfNoEntry: false, bigint: true })
      if (!stats?.isFile() || `${stats.size}` !== size) return false
      if (stats.mtimeNs === BigInt(`${seconds}${nanoseconds?.padStart(9, '0')}`)) return true
      budget -= Number(size)
      const isSmall = budget > 0 && Number(git('cat-file', '-s', blob)) < 1024
      return (
        isSmall &&
        git('cat-file', 'blob', blob)?.includes(`oid sha256:${hash('sha256', readFileSync(join(top, file)))}`)
      )
    },
  )
  return new Set(unchanged.map(([, , file = '']) => file))
}

export interface Change {
  /** Git's two status letters: for the index, then for the working tree. */
  state: string
  /** From the top of the repository. */
  file: string
}

export const STATUS = [
  'status',
  '--porcelain',
  '-z',
  '--no-renames',
  '--untracked-files=all',
  '--ignore-submodules=dirty',
]

export const changesIn = (status: string): Change[] =>
  entriesOf(status).map((entry) => ({ state: entry.slice(0, 2), file: entry.slice(3) }))

/** `folders` names an ignored folder without walking it, so that `node_modules` costs nothing. */
const IGNORED = { files: '--ignored', folders: '--ignored=matching' }

/** What is not committed, or nothing when that cannot be told. */
export function uncommitted(
  git: Git | undefined,
  pathspecs: string[] = [],
  ignored?: keyof typeof IGNORED,
): Change[] | undefined {
  const output = git?.(...STATUS, ...(ignored ? [IGNORED[ignored]] : []), '--', ...pathspecs)
  if (!git || output === undefined) return undefined
  const changes = changesIn(output)
  const same = git.hasFilters && changes.some(({ state }) => state[1] === 'M') ? unchangedBehindFilters(git) : new Set()
  return changes
    .map(({ state, file }) => ({ file, state: same.has(file) ? `${state[0]} ` : state }))
    .filter(({ state }) => state !== '  ')
}
