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

/** Zero where the file system does not know, and Node gives the time of the last change instead. */
function createdAt(folder: string): number {
  const { birthtimeMs = 0, ctimeMs } = statSync(folder, { throwIfNoEntry: false }) ?? {}
  return birthtimeMs === ctimeMs ? 0 : birthtimeMs
}

/** The ids that the repository around `cwd` had before its present one. Not those of another that was there before it. */
export function formerIds(checkouts: Checkouts, cwd: string): string[] {
  const { id, root, mainTree, gitFolder } = projectOf(cwd)
  if (!gitFolder) return []
  const seen = [root, mainTree, gitFolder].flatMap((folder = '') => Object.entries(checkouts.get(folder) ?? {}))
  const own = seen
    // A move covers only the past, so a call dated in the future would ask for one again and again.
    .filter(([former, at]) => former !== id && at <= Date.now())
    // Before `git init`, the id was the folder itself.
    .filter(([former, at]) => former === root || at >= createdAt(gitFolder))
  return [...new Set(own.map(([former]) => former))]
}

/** The same for a hook that finds no daemon, which would have moved the project's past to its present id. */
export const savedFormerIds = (paths: Paths, cwd?: string): string[] =>
  cwd ? formerIds(new Map(readState<[string, Record<string, number>][]>(fileOf(paths))), cwd) : []
