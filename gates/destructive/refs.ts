import { rewriteOf } from '../../commands/effects/git-losses.js'
import { branchSwitchedTo, type GitCall, pushOf } from '../../commands/git.js'
import { isKnown } from '../../commands/places.js'
import type { Git } from '../../commands/repository/git.js'
import {
  checkedOutBranch,
  holdsOwnCommits,
  isRemoteDefault,
  USUAL_DEFAULTS,
  upstreamBranch,
} from '../../commands/repository/refs.js'
import { type GateInput, listed, type Objection, shown } from '../gate.js'

type Loss = Pick<Objection, 'rule' | 'reason' | 'way'>

/** Where a push of `HEAD` lands. */
function pushedBranch(call: GitCall, input: GateInput, git: Git | undefined): string | undefined {
  const switched = branchSwitchedTo(input.gitCalls.slice(0, input.gitCalls.indexOf(call)))
  const named = call.words.some(({ value }) => /(^|[+:/])(HEAD|@)$/.test(value))
  const upstream = named ? undefined : upstreamBranch(git)
  const here = call.folder === input.places.cwd ? input.call.branch : undefined
  return switched ?? upstream ?? checkedOutBranch(git) ?? here
}

function ofPush(call: GitCall, input: GateInput): Loss | undefined {
  const { remote, targets, leased } = pushOf(call)
  if (targets.some(({ forced }) => forced)) {
    const way = 'Use --force-with-lease on a branch of your own, or pull and push without force.'
    return { rule: 'force-push', reason: 'overwrites the remote history, with any commits that others pushed', way }
  }
  const risky = targets.filter(({ deleted }) => deleted || leased)
  const git = risky.some(({ branch }) => !USUAL_DEFAULTS.includes(branch)) ? input.git(call.folder) : undefined
  for (const { branch: written, deleted } of risky) {
    const branch = written === 'HEAD' ? pushedBranch(call, input, git) : written
    if (
      deleted &&
      branch &&
      (isRemoteDefault(branch, remote, git) || holdsOwnCommits(`refs/remotes/${remote}/${branch}`, git))
    ) {
      const reason = `deletes ${shown(branch)} from the remote, with commits that may be nowhere else`
      return { rule: 'delete-ref', reason, way: 'Merge the branch first, or let the user delete it.' }
    }
    if (!deleted && (!branch || !isKnown(branch) || isRemoteDefault(branch, remote, git))) {
      const reason = `rewrites ${branch && isKnown(branch) ? `the default branch ${shown(branch)}` : 'a branch that may be the default'}`
      return { rule: 'force-push', reason, way: 'Push to a branch of your own by name, or add a commit that reverts.' }
    }
  }
  return undefined
}

function lossOf(call: GitCall, input: GateInput): Loss | undefined {
  const rewrite = rewriteOf(call)
  if (rewrite === 'push') return ofPush(call, input)
  if (rewrite === 'history')
    return { rule: 'history', reason: 'rewrites or erases history, with no way back', way: 'Work on a fresh clone.' }
  const git = input.git(call.folder)
  const unmerged = call.operands.filter((branch) => holdsOwnCommits(`refs/heads/${branch}`, git))
  const reason = `deletes ${listed(unmerged)}, whose commits are on no other branch`
  return unmerged.length ? { rule: 'delete-ref', reason, way: 'Merge or push it first, or use -d.' } : undefined
}

export function rewriteObjections(call: GitCall, input: GateInput): Objection[] {
  const loss = lossOf(call, input)
  const command = call.command.text
  return loss ? [{ ...loss, action: 'ask', reason: `${shown(command)} ${loss.reason}.`, command }] : []
}
