import { type GitCommand, pushOf } from '../git.js'

/** What a git command throws away, if there is any. */
export type Discard =
  | {
      of: 'edits'
      /** Git's status letters of the changes that go. */
      states: RegExp
      /** Empty for the whole working tree. */
      paths: string[]
      /** In `git checkout x`, the first path may be a branch instead. */
      orElse?: Discard | 'nothing'
      /** `git reset --hard HEAD~1` also moves the branch there. */
      resetTo?: string
      /** `git rm -f` deletes the files, where the others put an earlier state back. */
      deletes?: boolean
    }
  | { of: 'untracked'; paths: string[]; folders: boolean; listing: string[]; rehearsal: string[] }
  | { of: 'stashes'; which: string }
  | { of: 'worktree'; path: string }

/** Patterns for git's two status letters: any change to a tracked file, new content, and new content that is not staged. */
export const TRACKED = /[^?]/
const CONTENT = /[MATU]/
const UNSTAGED = /^.[MATU]/

const edits = (states: RegExp, paths: string[] = []) => ({ of: 'edits', states, paths }) as const

function byCheckout({ options, operands }: GitCommand): Discard | undefined {
  const from = (first: number) =>
    first < operands.length
      ? edits(first ? CONTENT : UNSTAGED, operands.slice(first))
      : options.has('-f', '--force')
        ? edits(TRACKED)
        : undefined
  // The paths are in a file that is not read here, so any path may be among them.
  if (options.has('--pathspec-from-file')) return edits(operands.length ? CONTENT : UNSTAGED)
  if (options.dashes !== undefined) return from(options.dashes)
  if (options.has('-b', '-B', '--orphan', '-t', '--track', '--detach')) return from(operands.length)
  const [first] = operands
  if (!first || /^(-|(origin\/)?(main|master))$/.test(first)) return from(1)
  if (/^(\.|:\/)$|\*|\.[a-z]\w{0,5}$/.test(first)) return from(0)
  return { ...edits(UNSTAGED, operands), orElse: from(1) ?? 'nothing' }
}

/** `listing` and `rehearsal` are git's arguments for seeing what would go. */
function byClean({ options, operands: paths }: GitCommand): Discard {
  const ignored = options.has('-x') ? [] : [...(options.has('-X') ? ['--ignored'] : []), '--exclude-standard']
  const kept = options.has('-X') ? [] : options.values('-e', '--exclude').map(({ value }) => `--exclude=${value}`)
  return {
    of: 'untracked',
    paths,
    folders: options.has('-d') || paths.length > 0,
    listing: ['ls-files', '-z', '--others', '--directory', '--no-empty-directory', ...ignored, ...kept],
    rehearsal: ['clean', '-n', ...['-x', '-X', '-d'].filter((name) => options.has(name))],
  }
}

export function discardOf(git: GitCommand): Discard | undefined {
  const { verb, options, operands, globals } = git
  const forced = options.has('-f', '--force')
  const when = (condition: boolean, discard: Discard) => (condition ? discard : undefined)
  if (/^(checkout|restore)$/.test(verb) && options.has('-p', '--patch', '--ours', '--theirs')) return undefined
  switch (verb) {
    case 'reset':
      return when(options.has('--hard'), { ...edits(TRACKED), resetTo: operands[0] ?? 'HEAD' })
    case 'switch':
      return when(forced || options.has('--discard-changes'), edits(TRACKED))
    case 'read-tree':
      return when(options.has('-u') && options.has('--reset'), edits(TRACKED))
    case 'checkout-index':
      return when(forced, edits(UNSTAGED, operands))
    case 'checkout':
      return byCheckout(git)
    case 'restore': {
      const staged = options.has('-S', '--staged')
      return when(!staged || options.has('-W', '--worktree'), edits(staged ? CONTENT : UNSTAGED, operands))
    }
    case 'rm':
      return when(forced && !options.has('--cached'), { ...edits(CONTENT, operands), deletes: true })
    case 'clean': {
      const needsNoForce = globals.values('-c').some(({ value }) => /requireForce/i.test(value))
      return when((forced || needsNoForce) && !options.has('-n', '--dry-run', '-i'), byClean(git))
    }
    case 'stash':
      return when(operands[0] === 'drop' || operands[0] === 'clear', {
        of: 'stashes',
        which: operands[0] === 'clear' ? 'every stash' : operands[1] || 'the latest stash',
      })
    case 'worktree':
      return when(forced && operands[0] === 'remove', { of: 'worktree', path: operands[1] ?? '' })
    default:
      return undefined
  }
}

/** How a git command may leave commits on no branch. */
export function rewriteOf(git: GitCommand): 'push' | 'branch' | 'history' | undefined {
  const { verb, options, operands } = git
  if (verb === 'push') {
    const { targets, leased, dryRun } = pushOf(git)
    return !dryRun && targets.some(({ forced, deleted }) => forced || deleted || leased) ? 'push' : undefined
  }
  if (verb === 'branch' && (options.has('-D') || (options.has('-d', '--delete') && options.has('-f', '--force'))))
    return 'branch'
  const erases =
    /^filter-(branch|repo)$/.test(verb) || (verb === 'reflog' && /^(expire|delete)$/.test(operands[0] ?? ''))
  return erases && !options.has('--dry-run', '--analyze') ? 'history' : undefined
}
