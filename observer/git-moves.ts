import { discardOf } from '../commands/effects/git-losses.js'
import { gitOf, isCommit } from '../commands/git.js'
import { revertedBy, stagedBy, stashedBy } from '../commands/git-index.js'
import { unlaunched } from '../commands/launchers.js'
import { commandsOf } from '../commands/parse.js'
import { folderOf } from '../commands/places.js'
import type { ShellCommand } from '../commands/shell/command.js'
import { liesIn, locate } from '../toolcall/locate.js'
import type { Observation } from '../toolcall/observation.js'
import { commandOf } from '../toolcall/parameters.js'

/** What one git command did to the edits in a working tree. */
export type GitMove = { covers(file: string): boolean } & (
  | { kind: 'stage'; untracked?: boolean }
  | { kind: 'stash' }
  | { kind: 'commit'; all: boolean; sha?: string }
  /** `staged`: what was staged goes too. `commits`: so do that many of the latest commits. */
  | { kind: 'discard'; staged: boolean; commits: number }
  | { kind: 'revert'; revision: string }
)

/** How many commits lie between HEAD and a revision such as `HEAD~2` or `HEAD^`. */
export function stepsBack(revision: string): number | undefined {
  const match = /^(?:HEAD|@)(?:~(\d*)|(\^+))?$/.exec(revision)
  if (!match) return undefined
  return match[2]?.length ?? (match[1] === undefined ? 0 : Number(match[1] || 1))
}

function moveOf(
  command: ShellCommand,
  { cwd, root, output }: Observation,
  edited: () => string[],
): GitMove | undefined {
  const git = gitOf(command, command.args)
  if (!git || command.remote || command.joiner === '||') return undefined
  const folder = folderOf(command, cwd)
  const tree = root !== undefined && liesIn(folder, locate(root)) ? locate(root) : folder
  const inTree = (file: string) => liesIn(file, tree)
  const named = (written: string[]) => {
    const paths = written.map((path) => (path === ':/' ? tree : locate(path.replace(/\/?\*$/, '') || '.', folder)))
    // With no folder known, a relative path can only be told by its end.
    return (file: string) => paths.some((path) => liesIn(file, path) || (!cwd && file.endsWith(`/${path}`)))
  }

  const [staging, revision] = [stagedBy(git), revertedBy(git)]
  if (isCommit(git)) {
    const sha = /^\[[^\]\n]* ([0-9a-f]{7,40})\]/m.exec(output ?? '')?.[1]
    return { kind: 'commit', covers: staging?.only ? named(staging.paths) : inTree, all: staging !== undefined, sha }
  }
  if (staging) return { kind: 'stage', covers: named(staging.paths), untracked: staging.untracked }
  if (revision) return { kind: 'revert', covers: inTree, revision }
  if ((stashedBy(git) ?? 'none') !== 'none') return { kind: 'stash', covers: inTree }

  const stated = discardOf(git)
  // `git checkout x` names a branch, unless something in `x` was edited.
  const isBranch = stated?.of === 'edits' && stated.orElse && !edited().some(named(stated.paths.slice(0, 1)))
  const discard = isBranch ? stated.orElse : stated
  if (typeof discard !== 'object' || discard.of !== 'edits' || discard.deletes) return undefined
  const { paths, states, resetTo = 'HEAD' } = discard
  return {
    kind: 'discard',
    covers: paths.length ? named(paths) : inTree,
    staged: states.test('M '),
    commits: stepsBack(resetTo) ?? 0,
  }
}

/** The moves of a shell call that worked, in order. `edited` are the files with edits that could be undone. */
export function gitMoves(observation: Observation, edited: () => string[]): GitMove[] {
  if (!commandOf(observation)?.includes('git')) return []
  return commandsOf(observation).flatMap((command) => moveOf(unlaunched(command), observation, edited) ?? [])
}
