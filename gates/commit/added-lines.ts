import { join } from 'node:path'
import { type Addition, linesAdded } from '../../commands/repository/diff.js'
import { listFiles } from '../../commands/repository/files.js'
import { DAEMON_READ_BYTES, type Git } from '../../commands/repository/git.js'
import type { Disk, GateInput } from '../gate.js'
import type { Selection } from './selection.js'

export interface Commit {
  /** The top of the repository. */
  top: string
  /** The files that it adds or changes. */
  files: string[]
  additions: Addition[]
}

const MAX_SCANNED_BYTES = 20_000_000

function sizeOf(top: string, file: string, disk: Disk): number {
  const stats = disk.linkStats(join(top, file))
  return stats?.isFile() ? stats.size : Number.POSITIVE_INFINITY
}

function wholeFile(top: string, file: string, disk: Disk): Addition[] {
  if (sizeOf(top, file, disk) > MAX_SCANNED_BYTES) return []
  return [{ file, line: 1, text: disk.readWhole(join(top, file)) }]
}

/** What a commit would add. `git` has to run at `top`. */
export function commitOf(
  git: Git,
  top: string,
  { fromTree, dropped }: Selection,
  { place, gitBudget, disk }: Pick<GateInput, 'place' | 'gitBudget' | 'disk'>,
): Commit {
  const staged = linesAdded(git, 'index').filter(({ file }) => !fromTree.has(file) && !dropped(file))
  const tracked = new Set(fromTree.size ? listFiles(git, ['tracked']) : [])
  const edited = fromTree.size ? linesAdded(git, 'tree').filter(({ file }) => fromTree.has(file)) : []
  const untracked = [...fromTree].filter((file) => !tracked.has(file))
  if (place === 'daemon')
    gitBudget.spent ||= untracked.reduce((sum, file) => sum + sizeOf(top, file, disk), 0) > DAEMON_READ_BYTES
  const created = gitBudget.spent ? [] : untracked.flatMap((file) => wholeFile(top, file, disk))
  const additions = [...staged, ...edited, ...created]
  return {
    top,
    files: [...new Set(additions.map(({ file }) => file))],
    additions: additions.filter(({ text }) => !text.includes('\0')),
  }
}
