import { gitOf } from '../commands/git.js'
import { unlaunched } from '../commands/launchers.js'
import { folderOf } from '../commands/places.js'
import type { ShellCommand } from '../commands/shell/command.js'
import { parseShell } from '../commands/shell/parse.js'
import { liesIn, locate } from '../toolcall/locate.js'
import type { Observation } from '../toolcall/observation.js'
import { commandOf } from '../toolcall/parameters.js'

/** What one git command did to the edits in a working tree. */
export type GitMove = { covers(file: string): boolean } & (
  | { kind: 'stage' | 'stash' }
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

function moveOf(command: ShellCommand, { cwd, root, output }: Observation): GitMove | undefined {
  const git = gitOf(command, command.args)
  if (!git || command.remote || command.joiner === '||') return undefined
  const { verb, operands } = git
  const { has } = git.options
  const folder = folderOf(command, cwd)
  const tree = root !== undefined && liesIn(folder, locate(root)) ? locate(root) : folder
  const inTree = (file: string) => liesIn(file, tree)
  const paths = operands.map((operand) =>
    operand === ':/' ? tree : locate(operand.replace(/\/?\*$/, '') || '.', folder),
  )
  // With no folder known, a relative path can only be told by its end.
  const named = (file: string) => paths.some((path) => liesIn(file, path) || (!cwd && file.endsWith(`/${path}`)))

  switch (verb) {
    case 'add':
      return { kind: 'stage', covers: operands.length ? named : inTree }
    case 'commit': {
      const sha = /^\[[^\]\n]* ([0-9a-f]{7,40})\]/m.exec(output ?? '')?.[1]
      return { kind: 'commit', covers: inTree, all: has('-a', '--all'), sha }
    }
    case 'stash':
      return /^(list|show|pop|apply|drop)$/.test(operands[0] ?? '') ? undefined : { kind: 'stash', covers: inTree }
    case 'checkout':
    case 'restore': {
      const indexOnly = has('--staged', '-S') && !has('--worktree', '-W')
      if (indexOnly || has('-b', '-B', '-p', '--ours', '--theirs', '--patch')) return undefined
      const staged =
        has('--staged', '-S', '-s', '--source') || operands.some((operand) => stepsBack(operand) !== undefined)
      return { kind: 'discard', covers: named, staged, commits: 0 }
    }
    case 'reset':
      if (!has('--hard')) return undefined
      return { kind: 'discard', covers: inTree, staged: true, commits: stepsBack(operands[0] ?? 'HEAD') ?? 0 }
    case 'revert':
      return operands[0] ? { kind: 'revert', covers: inTree, revision: operands[0] } : undefined
    default:
      return undefined
  }
}

/** The moves of a shell call that worked, in order. */
export function gitMoves(observation: Observation): GitMove[] {
  const source = commandOf(observation)
  if (!source?.includes('git')) return []
  return parseShell(source).commands.flatMap((command) => moveOf(unlaunched(command), observation) ?? [])
}
