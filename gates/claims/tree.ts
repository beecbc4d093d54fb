// The working tree at a red run, and how it differs at a green one. Texts stay in memory, and git is only read.
import { readFile, stat } from 'node:fs/promises'
import { join } from 'node:path'
import type { FileVersions } from '../../observer/weakening/index.js'
import { type BackgroundGit, changesIn, entriesOf, STATUS } from '../git.js'

/** With more uncommitted files than this, a tree is not followed. */
const MAX_FILES = 300
const MAX_FILE_BYTES = 300_000
const MAX_MOVES = 50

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
  const [head, status] = await Promise.all([git(['rev-parse', 'HEAD']), git(STATUS)])
  const all = changesIn(status?.toString() ?? '')
  // Untracked files can be many, such as a folder of downloads. Without them, committed tests are still followed.
  const changes = all.length > MAX_FILES ? all.filter(({ state }) => state !== '??') : all
  if (!head || !status || changes.length > MAX_FILES) return undefined
  const texts = await Promise.all(changes.map(async ({ file }) => [file, await textOf(join(root, file))] as const))
  return { root, commit: head.toString().trim(), texts: new Map(texts) }
}

/** `git cat-file --batch` answers "<id> blob <size>\n<bytes>\n" or "<name> missing\n" for each name. */
async function committedTexts(git: BackgroundGit, commit: string, paths: string[]): Promise<(string | undefined)[]> {
  const output = await git(['cat-file', '--batch'], paths.map((path) => `${commit}:${path}\n`).join(''))
  if (!output) throw new Error('git could not show the committed files.')
  let at = 0
  return paths.map(() => {
    const start = output.indexOf('\n', at) + 1
    const size = /^\w+ \w+ (\d+)\n/.exec(output.toString('utf8', at, start))?.[1]
    at = size ? start + Number(size) + 1 : start
    return size && (Number(size) > MAX_FILE_BYTES ? '' : output.toString('utf8', start, at - 1))
  })
}

/** The files of the commits that were made here since. Nothing after a checkout or a pull, which bring others' changes. */
async function committedSince(git: BackgroundGit, from: string, to: string): Promise<string[] | undefined> {
  if (from === to) return []
  const moves = (await git(['reflog', `-${MAX_MOVES}`, '--format=%H %gs']))?.toString().split('\n') ?? []
  const end = moves.findIndex((move) => move.startsWith(from))
  if (end < 0 || !moves.slice(0, end).every((move) => /^\w+ commit\b/.test(move))) return undefined
  return entriesOf((await git(['diff-tree', '-r', '-z', '--name-only', from, to]))?.toString()).slice(0, MAX_FILES)
}

/** Each file that differed from the red run's commit then, or does now. */
export async function versionsSince(red: Tree, git: BackgroundGit): Promise<FileVersions[]> {
  const green = await treeAt(red.root, git)
  const since = green && (await committedSince(git, red.commit, green.commit))
  if (!green || !since) return []
  const paths = [...new Set([...red.texts.keys(), ...green.texts.keys(), ...since])].filter(
    (path) => !path.includes('\n'),
  )
  const committed = await committedTexts(git, red.commit, paths)
  return Promise.all(
    paths.map(async (path, index) => ({
      path,
      committed: committed[index],
      atRed: red.texts.has(path) ? red.texts.get(path) : committed[index],
      atGreen: green.texts.has(path) ? green.texts.get(path) : await textOf(join(red.root, path)),
    })),
  )
}
