// The working tree at a red run, and how it differs at a green one. Texts stay in memory, and git is only read.

import { readFile, stat } from 'node:fs/promises'
import { join } from 'node:path'
import type { BackgroundGit } from '../../commands/repository/git.js'
import { committedSince, committedTexts, headAndChanges } from '../../commands/repository/history.js'
import type { FileVersions } from '../../observer/weakening/index.js'

/** With more uncommitted files than this, a tree is not followed. */
const MAX_FILES = 300
const MAX_FILE_BYTES = 300_000

export interface Tree {
  root: string
  commit: string
  /** The files that differ from the commit. One that is deleted has no text. */
  texts: Map<string, string | undefined>
}

/** A large file or a folder reads as empty. */
export async function textOf(file: string): Promise<string | undefined> {
  const stats = await stat(file).catch(() => undefined)
  return stats && (stats.isFile() && stats.size <= MAX_FILE_BYTES ? readFile(file, 'utf8').catch(() => '') : '')
}

/** The tree as it is now. Nothing outside git or before the first commit. */
export async function treeAt(root: string, git: BackgroundGit): Promise<Tree | undefined> {
  const { commit, changes: all = [] } = (await headAndChanges(git)) ?? {}
  // Untracked files can be many, such as a folder of downloads. Without them, committed tests are still followed.
  const changes = all.length > MAX_FILES ? all.filter(({ state }) => state !== '??') : all
  if (!commit || changes.length > MAX_FILES) return undefined
  const texts = await Promise.all(changes.map(async ({ file }) => [file, await textOf(join(root, file))] as const))
  return { root, commit, texts: new Map(texts) }
}

/** Each file that differed from the red run's commit then, or does now. */
export async function versionsSince(red: Tree, git: BackgroundGit): Promise<FileVersions[]> {
  const green = await treeAt(red.root, git)
  const since = green && (await committedSince(git, red.commit, green.commit))
  if (!green || !since) return []
  const paths = [...new Set([...red.texts.keys(), ...green.texts.keys(), ...since.slice(0, MAX_FILES)])].filter(
    (path) => !path.includes('\n'),
  )
  const committed = await committedTexts(git, red.commit, paths, MAX_FILE_BYTES)
  return Promise.all(
    paths.map(async (path, index) => ({
      path,
      committed: committed[index],
      atRed: red.texts.has(path) ? red.texts.get(path) : committed[index],
      atGreen: green.texts.has(path) ? green.texts.get(path) : await textOf(join(red.root, path)),
    })),
  )
}
