import { join } from 'node:path'
import { isDataFile, isDataFolder, isDisposable, isFetched } from '../../commands/disposable.js'
import { listFiles } from '../../commands/repository/files.js'
import { type GitIn, literally } from '../../commands/repository/git.js'
import { type Change, uncommitted } from '../../commands/repository/status.js'

/** The files that git could not bring back. */
export interface Unsaved {
  work: Change[]
  /** Those that git ignores. */
  data: Change[]
}

const IGNORED = '!!'
const MAX_NESTED = 20

/** What is unsaved under these paths of a repository, or nothing when git cannot tell. */
export function unsavedIn(top: string, paths: string[], gitIn: GitIn): Unsaved | undefined {
  const git = gitIn(top)

  const changes = uncommitted(git, literally(paths), 'folders')?.filter(({ file }) => !isDisposable(file))
  if (!git || !changes) return undefined
  const ignored = changes.flatMap(({ state, file }) => (state === IGNORED && !isFetched(file) ? file : []))
  const folders = ignored.filter((path) => path.endsWith('/'))
  const pathspecs = [...literally(folders), ':(exclude,glob)**/node_modules/**']
  const inFolders = folders.length ? listFiles(git, ['untracked'], pathspecs) : []
  // An ignored `media/` holds data. The `media/` inside an ignored `public/` is a build's copy.
  const dataFolders = folders.filter(isDataFolder)
  const data = [
    ...ignored.filter((path) => !path.endsWith('/') && (isDataFile(path) || isDataFolder(path))),
    ...inFolders.filter((file) => isDataFile(file) || dataFolders.some((folder) => file.startsWith(folder))),
  ]
  // Git lists a worktree or clone in an ignored folder by its name alone.
  const nested = inFolders
    .filter((path) => path.endsWith('/') && !isDisposable(path) && !isFetched(path))
    .slice(0, MAX_NESTED)
    .flatMap((path) =>
      (uncommitted(gitIn(join(top, path))) ?? []).map(({ state, file }) => ({ state, file: path + file })),
    )
  return {
    work: [...changes, ...nested.filter(({ file }) => !isDisposable(file))].filter(
      ({ state }) => state !== IGNORED && !state.includes('D'),
    ),
    data: data.filter((file) => !isDisposable(file) && !isFetched(file)).map((file) => ({ state: IGNORED, file })),
  }
}
