import { type GitCall, isCommit } from '../../commands/git.js'
import { stagedBy, unstagedBy } from '../../commands/git-index.js'
import { isKnown } from '../../commands/places.js'
import { type FileKind, listFiles } from '../../commands/repository/files.js'
import type { Git, GitIn } from '../../commands/repository/git.js'

/** How a commit will differ from the index as it is now. Files are named from the top of the repository. */
export interface Selection {
  /** Taken as they are in the working tree. */
  fromTree: Set<string>
  /** Whether a file that is staged now will be left out. */
  dropped(file: string): boolean
}

/** `git add $FILES` could add any file. */
const list = (git: Git | undefined, kinds: FileKind[], paths: string[]): string[] =>
  listFiles(git, kinds, paths.every(isKnown) ? paths : [':/'])

/** Follows the line's `git add`, `reset` and `rm` up to the commit, without touching the index. */
export function selectionOf(commit: GitCall, before: GitCall[], gitIn: GitIn): Selection {
  const fromTree = new Set<string>()
  const dropped = new Set<string>()
  for (const call of before) {
    const [staging, unstaged] = [isCommit(call) ? undefined : stagedBy(call), unstagedBy(call)]
    const git = staging || unstaged ? gitIn(call.folder) : undefined
    const others: FileKind[] = staging?.untracked ? [staging.ignored ? 'untracked' : 'new'] : []
    if (staging) for (const file of list(git, ['modified', ...others], staging.paths)) fromTree.add(file)
    if (!unstaged?.every(isKnown)) continue
    for (const file of list(git, ['tracked', 'new'], unstaged)) {
      fromTree.delete(file)
      dropped.add(file)
    }
  }
  const { paths, only } = stagedBy(commit) ?? {}
  const git = gitIn(commit.folder)
  if (only && paths?.every(isKnown)) {
    const known = new Set(list(git, ['tracked'], paths))
    const named = list(git, ['tracked', 'untracked'], paths).filter((file) => known.has(file) || fromTree.has(file))
    return { fromTree: new Set(named), dropped: () => true }
  }
  for (const file of paths ? list(git, ['modified'], paths) : []) if (!dropped.has(file)) fromTree.add(file)
  return { fromTree, dropped: (file) => dropped.has(file) }
}
