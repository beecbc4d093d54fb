// Questions about a repository's files.
import { spawnSync } from 'node:child_process'
import { resolve } from 'node:path'
import { entriesOf, type Git, literally } from './git.js'
import { backgroundGit } from './run.js'

export const isRepository = (git?: Git): boolean => Boolean(git?.('rev-parse', '--git-dir'))

export const topFolderOf = (git?: Git): string | undefined => git?.('rev-parse', '--show-toplevel')?.trim()

export const isTracked = (git: Git, path: string): boolean => Boolean(git('ls-files', '--', ...literally([path])))

/** Whether `git add` would leave the file out. A tracked file is never ignored. */
export const isIgnored = (git: Git, path: string): boolean => git('check-ignore', '--', path) !== undefined

/** Whether a `.gitignore` names the file, tracked or not, which is what ripgrep goes by. */
export const hasIgnoreRule = (git: Git, path: string): boolean =>
  git('check-ignore', '--no-index', '--', path) !== undefined

/** `untracked` takes in ignored files, and `new` does not. */
const KINDS = {
  tracked: ['--cached'],
  modified: ['--modified'],
  untracked: ['--others'],
  new: ['--others', '--exclude-standard'],
}
export type FileKind = keyof typeof KINDS

const listing = (kinds: FileKind[], pathspecs: string[]): string[] => [
  ...['ls-files', '-z', '--full-name'],
  ...kinds.flatMap((kind) => KINDS[kind]),
  ...['--', ...pathspecs],
]

/** The files of any of these kinds, named from the top of the repository. */
export const listFiles = (git: Git | undefined, kinds: FileKind[], pathspecs: string[] = []): string[] =>
  entriesOf(git?.(...listing(kinds, pathspecs)))

/** The project's own files with these names, at any depth. Nothing in `node_modules` or another ignored folder. */
export async function filesNamed(root: string, names: string[]): Promise<string[]> {
  const git = await backgroundGit(root, process.env)
  const globs = names.map((name) => `:(glob)**/${name}`)
  return entriesOf((await git?.(listing(['tracked', 'new'], globs)))?.toString())
}

/** A file as the last commit or the index has it. `git` has to run in the file's folder. */
export const savedText = (git: Git | undefined, name: string, where: 'commit' | 'index'): string | undefined =>
  git?.('cat-file', 'blob', `${where === 'commit' ? 'HEAD' : ''}:./${name}`)

/** Not through `gitIn`, which points git at no hooks at all. */
export function preCommitHookOf(root: string): string | undefined {
  const { status, stdout } = spawnSync('git', ['rev-parse', '--git-path', 'hooks/pre-commit'], { cwd: root })
  return status === 0 ? resolve(root, stdout.toString().trim()) : undefined
}

export const makeEmptyRepository = (git: Git, folder: string): void =>
  void git('init', '--quiet', '--template=', folder)
