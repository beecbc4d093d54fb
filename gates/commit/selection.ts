import { type GitCall, isCommit } from '../../commands/git.js'
import { stagedBy, unstagedBy } from '../../commands/git-index.js'
import { isKnown } from '../../commands/places.js'
import { entriesOf, type Git, gitIn, type Runner } from '../git.js'

/** How a commit will differ from the index as it is now. Files are named from the top of the repository. */
export interface Selection {
  /** Taken as they are in the working tree. */
  fromTree: Set<string>
  /** Whether a file that is staged now will be left out. */
  dropped(file: string): boolean
}

/** `git add $FILES` could add any file. */
const pathspecs = (words: string[]): string[] => (words.every(isKnown) ? words : [':/'])

const list = (git: Git | undefined, which: string[], paths: string[]): string[] =>
  entriesOf(git?.('ls-files', '-z', '--full-name', ...which, '--', ...pathspecs(paths)))

/** Follows the line's `git add`, `reset` and `rm` up to the commit, without touching the index. */
export function selectionOf(commit: GitCall, before: GitCall[], runner: Runner): Selection {
  const fromTree = new Set<string>()
  const dropped = new Set<string>()
  for (const call of before) {
    const [staging, unstaged] = [isCommit(call) ? undefined : stagedBy(call), unstagedBy(call)]
    const git = staging || unstaged ? gitIn(call.folder, runner) : undefined
    const others = staging?.untracked ? ['--others', ...(staging.ignored ? [] : ['--exclude-standard'])] : []
    if (staging) for (const file of list(git, ['--modified', ...others], staging.paths)) fromTree.add(file)
    if (!unstaged?.every(isKnown)) continue
    for (const file of list(git, ['--cached', '--others', '--exclude-standard'], unstaged)) {
      fromTree.delete(file)
      dropped.add(file)
    }
  }
  const { paths, only } = stagedBy(commit) ?? {}
  const git = gitIn(commit.folder, runner)
  if (only && paths?.every(isKnown)) {
    const known = new Set(list(git, ['--cached'], paths))
    const named = list(git, ['--cached', '--others'], paths).filter((file) => known.has(file) || fromTree.has(file))
    return { fromTree: new Set(named), dropped: () => true }
  }
  for (const file of paths ? list(git, ['--modified'], paths) : []) if (!dropped.has(file)) fromTree.add(file)
  return { fromTree, dropped: (file) => dropped.has(file) }
}
