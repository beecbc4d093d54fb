import { statSync } from 'node:fs'
import { join } from 'node:path'
import { projectOf } from '../toolcall/project.js'
import { replaceFile } from './files.js'
import type { Paths } from './paths.js'
import { readState, stateFolder } from './state-files.js'

/** By a working tree or a git folder: the project ids recorded there, each with its latest time. */
export type Checkouts = Map<string, Record<string, number>>

const fileOf = (paths: Paths): string => join(stateFolder(paths), 'checkouts.json')

export const saveCheckouts = (paths: Paths, checkouts: Checkouts): void =>
  replaceFile(fileOf(paths), JSON.stringify([...checkouts]))

/** The call that changes a remote is recorded under the old id when it ends, which can be this much later. */
const LONGEST_CALL_MS = 900_000

/** When a `.git` was made. Zero where the file system does not know, and Node gives the time of the last change instead. */
function createdAt(path: string): number {
  const stats = statSync(path, { throwIfNoEntry: false })
  // A linked worktree's is a file, which is written once.
  if (stats?.isFile()) return stats.mtimeMs
  return stats && stats.birthtimeMs !== stats.ctimeMs ? stats.birthtimeMs : 0
}

/** The ids that the repository around `cwd` had before its present one. Not those of another that was there before it. */
export function formerIds(checkouts: Checkouts, cwd: string): string[] {
  const { id, root, mainTree, gitFolder } = projectOf(cwd)
  if (!root || !gitFolder) return []
  const wasOurs = (folder: string, at: number) => {
    const configuredAt = statSync(join(gitFolder, 'config'), { throwIfNoEntry: false })?.mtimeMs ?? 0
    const since = Math.max(createdAt(gitFolder), createdAt(join(folder, '.git')))
    return at >= since && at <= configuredAt + LONGEST_CALL_MS
  }
  const found = [root, mainTree ?? root, gitFolder].flatMap((folder) =>
    Object.entries(checkouts.get(folder) ?? {})
      // A move covers only the past, so a call dated in the future would ask for one again and again.
      .filter(([former, at]) => former !== id && at <= Date.now())
      // Before `git init`, the id was the folder itself.
      .filter(([former, at]) => former === root || wasOurs(folder, at)),
  )
  return [...new Set(found.map(([former]) => former))]
}

/** The same for a hook that finds no daemon, which would have moved the project's past to its present id. */
export const savedFormerIds = (paths: Paths, cwd?: string): string[] =>
  cwd ? formerIds(new Map(readState<[string, Record<string, number>][]>(fileOf(paths))), cwd) : []
