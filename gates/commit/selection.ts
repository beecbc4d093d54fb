import type { GitCall } from '../../commands/git.js'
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

function added({ options, operands: paths }: GitCall, git: Git | undefined): string[] {
  const everything = options.has('-A', '--all', '-u', '--update', '--pathspec-from-file')
  if (options.has('-n', '--dry-run') || (!paths.length && !everything)) return []
  const ignored = options.has('-f', '--force') ? [] : ['--exclude-standard']
  const untracked = options.has('-u', '--update') ? [] : ['--others', ...ignored]
  return list(git, ['--modified', ...untracked], paths.length ? paths : [':/'])
}

function unstaged({ verb, options, operands }: GitCall, git: Git | undefined): string[] {
  const unstages =
    verb === 'rm' ||
    (verb === 'reset' && !options.has('--soft')) ||
    (verb === 'restore' && options.has('-S', '--staged'))
  const paths = operands.filter((path) => path !== 'HEAD')
  if (!unstages || !paths.every(isKnown)) return []
  return list(git, ['--cached', '--others', '--exclude-standard'], paths.length ? paths : [':/'])
}

/** Follows the line's `git add`, `reset` and `rm` up to the commit, without touching the index. */
export function selectionOf(commit: GitCall, before: GitCall[], runner: Runner): Selection {
  const fromTree = new Set<string>()
  const dropped = new Set<string>()
  for (const call of before.filter(({ verb }) => /^(add|stage|rm|reset|restore)$/.test(verb))) {
    const git = gitIn(call.folder, runner)
    if (call.verb === 'add' || call.verb === 'stage') for (const file of added(call, git)) fromTree.add(file)
    for (const file of unstaged(call, git)) {
      fromTree.delete(file)
      dropped.add(file)
    }
  }
  const { options, operands: paths } = commit
  const git = gitIn(commit.folder, runner)
  if (paths.length && paths.every(isKnown) && !options.has('-i', '--include')) {
    const known = new Set(list(git, ['--cached'], paths))
    const named = list(git, ['--cached', '--others'], paths).filter((file) => known.has(file) || fromTree.has(file))
    return { fromTree: new Set(named), dropped: () => true }
  }
  if (paths.length || options.has('-a', '--all')) {
    for (const file of list(git, ['--modified'], paths.length ? paths : [':/']))
      if (!dropped.has(file)) fromTree.add(file)
  }
  return { fromTree, dropped: (file) => dropped.has(file) }
}
