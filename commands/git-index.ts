// What git commands do to the index and the stash. What they throw away is in effects/git-losses.ts.
import type { GitCommand } from './git.js'

/** The files that a command takes from the working tree. */
export interface Staging {
  /** `:/` is the whole tree. */
  paths: string[]
  untracked?: boolean
  ignored?: boolean
  /** `git commit a.ts` leaves out whatever else is staged. */
  only?: boolean
}

/** For `git add`, and for a commit with `-a` or paths. */
export function stagedBy({ verb, options, operands }: GitCommand): Staging | undefined {
  const paths = operands.length ? operands : [':/']
  if (verb === 'commit') {
    const only = operands.length > 0 && !options.has('-i', '--include')
    return operands.length || options.has('-a', '--all') ? { paths, only } : undefined
  }
  if (!/^(add|stage)$/.test(verb) || options.has('-n', '--dry-run')) return undefined
  if (!operands.length && !options.has('-A', '--all', '-u', '--update', '--pathspec-from-file')) return undefined
  return { paths, untracked: !options.has('-u', '--update'), ignored: options.has('-f', '--force') }
}

export function unstagedBy({ verb, options, operands }: GitCommand): string[] | undefined {
  const unstages =
    verb === 'rm' ||
    (verb === 'reset' && !options.has('--soft')) ||
    (verb === 'restore' && options.has('-S', '--staged'))
  const paths = operands.filter((path) => path !== 'HEAD')
  return unstages ? (paths.length ? paths : [':/']) : undefined
}

/** With `-p`, a person picks the changes. */
export const isInteractive = ({ options }: GitCommand): boolean => options.has('-p', '--patch', '--interactive')

/** How much of the uncommitted work a `git stash` puts away. `pop` puts `none` away, and `list` does not count. */
export function stashedBy(git: GitCommand): 'all' | 'some' | 'none' | undefined {
  const [action = 'push', ...paths] = git.operands
  if (git.verb !== 'stash' || /^(list|show)$/.test(action)) return undefined
  if (/^(pop|apply|drop|clear|branch)$/.test(action)) return 'none'
  const isWhole = action === 'save' || (action === 'push' && !paths.length)
  return isWhole && !isInteractive(git) && !git.options.has('-k', '--keep-index', '--staged') ? 'all' : 'some'
}

export const makesRepository = ({ verb }: GitCommand): boolean => verb === 'init' || verb === 'clone'

export const revertedBy = ({ verb, operands }: GitCommand): string | undefined =>
  verb === 'revert' ? operands[0] : undefined
