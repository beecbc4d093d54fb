// Questions about a repository's branches and stashes.
import type { Git } from './git.js'

export const USUAL_DEFAULTS = ['main', 'master']

export function isRemoteDefault(branch: string, remote: string, git: Git | undefined): boolean {
  if (USUAL_DEFAULTS.includes(branch) || branch.includes('*')) return true
  const head = git?.('symbolic-ref', '--quiet', `refs/remotes/${remote}/HEAD`)?.trim()
  if (head) return head === `refs/remotes/${remote}/${branch}`
  return /^(trunk|develop)$/.test(branch) || git?.('config', 'init.defaultBranch')?.trim() === branch
}

/** Whether commits would be left on no branch or tag once this ref is gone. */
export function holdsOwnCommits(ref: string, git: Git | undefined): boolean {
  const exclude = `--exclude=${ref.replace(/^refs\/\w+\//, '')}`
  return Boolean(git?.('rev-list', '-1', ref, '--not', exclude, '--branches', exclude, '--remotes', '--tags', '--'))
}

export const checkedOutBranch = (git?: Git): string | undefined =>
  git?.('symbolic-ref', '--quiet', '--short', 'HEAD')?.trim()

/** The remote's branch that a bare `git push` goes to. */
export const upstreamBranch = (git?: Git): string | undefined =>
  git?.('rev-parse', '--abbrev-ref', '@{push}')
    ?.trim()
    .replace(/^[^/]+\//, '')

export const hasStashes = (git?: Git): boolean =>
  Number(git?.('rev-list', '--walk-reflogs', '--count', 'refs/stash', '--')) > 0
