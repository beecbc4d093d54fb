import { COMMIT_VALUED, type GitCall } from '../../commands/git-call.js'
import { isKnown } from '../../commands/places.js'
import { type Options, readOptions, valuesOf } from '../../toolcall/shell/options.js'
import { entriesOf, type Git, gitIn, type Runner } from '../git.js'

/** How a commit will differ from the index as it is now. Files are named from the top of the repository. */
export interface Selection {
  /** Taken as they are in the working tree. */
  fromTree: Set<string>
  /** Whether a file that is staged now will be left out. */
  dropped(file: string): boolean
}

/** A name that the line does not tell could be any file. */
const pathspecs = (words: string[]): string[] => (words.every(isKnown) ? words : [':/'])

const list = (git: Git | undefined, which: string[], paths: string[]): string[] =>
  entriesOf(git?.('ls-files', '-z', '--full-name', ...which, '--', ...pathspecs(paths)))

function added(options: Options, git: Git | undefined): string[] {
  const paths = valuesOf(options.operands)
  const everything = options.has('-A', '--all', '-u', '--update', '--pathspec-from-file')
  if (options.has('-n', '--dry-run') || (!paths.length && !everything)) return []
  const ignored = options.has('-f', '--force') ? [] : ['--exclude-standard']
  const untracked = options.has('-u', '--update') ? [] : ['--others', ...ignored]
  return list(git, ['--modified', ...untracked], paths.length ? paths : [':/'])
}

function unstaged({ verb }: GitCall, options: Options, git: Git | undefined): string[] {
  const unstages =
    verb === 'rm' ||
    (verb === 'reset' && !options.has('--soft')) ||
    (verb === 'restore' && options.has('-S', '--staged'))
  const paths = valuesOf(options.operands).filter((path) => path !== 'HEAD')
  if (!unstages || !paths.every(isKnown)) return []
  return list(git, ['--cached', '--others', '--exclude-standard'], paths.length ? paths : [':/'])
}

/** Follows the line's `git add`, `reset` and `rm` up to the commit, without touching the index. */
export function selectionOf(commit: GitCall, before: GitCall[], runner: Runner): Selection {
  const fromTree = new Set<string>()
  const dropped = new Set<string>()
  for (const call of before.filter(({ verb }) => /^(add|stage|rm|reset|restore)$/.test(verb))) {
    const options = readOptions(call.words)
    const git = gitIn(call.folder, runner)
    if (call.verb === 'add' || call.verb === 'stage') for (const file of added(options, git)) fromTree.add(file)
    for (const file of unstaged(call, options, git)) {
      fromTree.delete(file)
      dropped.add(file)
    }
  }
  const options = readOptions(commit.words, { valued: COMMIT_VALUED })
  const paths = valuesOf(options.operands)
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
