import { normalize, resolve } from 'node:path'
import { isDisposable, isGenerated } from '../../commands/disposable.js'
import { type Discard, TRACKED } from '../../commands/effects/git-losses.js'
import { type GitCall, isCommit } from '../../commands/git.js'
import { isInteractive, makesRepository, stashedBy } from '../../commands/git-index.js'
import { isKnown } from '../../commands/places.js'
import { entriesOf } from '../../commands/repository/git.js'
import { hasStashes } from '../../commands/repository/refs.js'
import { type Change, uncommitted } from '../../commands/repository/status.js'
import { selectionOf } from '../commit/selection.js'
import { type GateInput, listed, type Objection, shown } from '../gate.js'

/** The files whose contents a command would lose, or nothing when that cannot be told. */
type Lost = string[] | undefined

/** An earlier `git stash` of the line has put the changes away. */
function wasStashed(call: GitCall, { gitCalls }: GateInput): boolean {
  const stashes = gitCalls
    .slice(0, gitCalls.indexOf(call))
    .filter(({ folder }) => folder === call.folder)
    .map(stashedBy)
  return stashes.findLast(Boolean) === 'all' && call.command.joiner !== '||'
}

/** An earlier `cp` of the line has kept the file. */
function wasCopied(file: string, call: GitCall, { accesses, commands, places }: GateInput): boolean {
  const target = places.pathOf(file, call.folder)
  return accesses.some(
    ({ sources, moved, command }) =>
      !moved &&
      command &&
      sources?.some(({ path }) => path === target) &&
      commands.indexOf(command) < commands.indexOf(call.command),
  )
}

/** In `git commit -am x && git reset --hard`, the commit has saved the changes. With `;` it may have failed. */
function committedBefore(call: GitCall, input: GateInput): (change: Change) => boolean {
  const earlier = input.gitCalls.slice(0, input.gitCalls.indexOf(call)).filter(({ folder }) => folder === call.folder)
  const commit = earlier.findLast(isCommit)
  if (!commit) return () => false
  const staging = earlier.slice(0, earlier.indexOf(commit))
  const since = input.commands.slice(
    input.commands.indexOf(commit.command) + 1,
    input.commands.indexOf(call.command) + 1,
  )
  const isSure = (git: GitCall) => git.operands.every(isKnown) && !isInteractive(git)
  if (!since.every(({ joiner, launcher }) => launcher || joiner === '&&') || ![...staging, commit].every(isSure))
    return () => false
  const { fromTree, dropped } = selectionOf(commit, staging, input.git)
  return ({ state, file }) => fromTree.has(file) || (state.endsWith(' ') && !dropped(file))
}

function uncommittedIn(call: GitCall, input: GateInput, states: RegExp, paths: string[] = []): Lost {
  const changes = uncommitted(input.git(call.folder), paths.every(isKnown) ? paths : [])
  const isCommitted = committedBefore(call, input)
  return changes?.filter((change) => states.test(change.state) && !isCommitted(change)).map(({ file }) => file)
}

function changed(call: GitCall, input: GateInput, states: RegExp, paths: string[] = []): Lost {
  const isSafe = (path: string) => isGenerated(path) || wasCopied(path, call, input)
  if (wasStashed(call, input) || (paths.length && paths.every(isSafe))) return []
  return uncommittedIn(call, input, states, paths)
}

function byClean(
  call: GitCall,
  { paths, folders, listing, rehearsal }: Discard & { of: 'untracked' },
  input: GateInput,
): Lost {
  const git = input.git(call.folder)
  const output = git?.(...listing, '--', ...(paths.every(isKnown) ? paths : []))
  // Aimed below an ignored folder, `git clean -X` takes the whole folder. Only its own dry run shows that.
  const rehearsed = paths.length && paths.every(isKnown) ? git?.(...rehearsal, '--', ...paths) : undefined
  const above = [...(rehearsed ?? '').matchAll(/^Would remove (.+\/)$/gm)]
    .map(([, folder = '']) => folder)
    .filter((folder) => paths.some((path) => normalize(path).startsWith(folder) && normalize(path) !== folder))
  if (output === undefined && !above.length) return paths.length && paths.every(isDisposable) ? [] : undefined
  return [...entriesOf(output), ...above].filter((file) => !isDisposable(file) && (folders || !file.endsWith('/')))
}

/** Where git cannot look, `git stash drop` fails too, so nothing is lost. */
function byStashDrop(call: GitCall, which: string, input: GateInput): Lost {
  if (hasStashes(input.git(call.folder))) return [which]
  // `git stash && git stash drop` is a way to discard.
  return wasStashed(call, input) ? uncommittedIn(call, input, TRACKED) : []
}

function byWorktreeRemoval({ folder }: GitCall, target: string, input: GateInput): Lost {
  const changes = uncommitted(input.git(input.places.pathOf(target, folder))) ?? []
  return changes.map(({ file }) => file).filter((file) => !isDisposable(file))
}

function lostBy(call: GitCall, discard: Discard, input: GateInput): Lost {
  switch (discard.of) {
    case 'edits': {
      const { states, paths, orElse } = discard
      if (orElse && !input.disk.exists(resolve(call.folder, paths[0] ?? '')))
        return orElse === 'nothing' ? [] : lostBy(call, orElse, input)
      return changed(call, input, states, paths) ?? (discard.deletes ? [] : undefined)
    }
    case 'untracked':
      return byClean(call, discard, input)
    case 'stashes':
      return byStashDrop(call, discard.which, input)
    case 'worktree':
      return byWorktreeRemoval(call, discard.path, input)
  }
}

const WAYS = new Map([
  ['untracked', 'List them with `git clean -n` and remove only what you made, or keep them with `git stash -u`.'],
  ['stashes', 'Apply it first, or keep it with `git stash branch`.'],
])

/** `git init trial && cd trial && git restore .` has no earlier work to lose. */
const isNewRepository = (call: GitCall, { gitCalls, disk }: GateInput): boolean =>
  isKnown(call.folder) && gitCalls.slice(0, gitCalls.indexOf(call)).some(makesRepository) && !disk.exists(call.folder)

export function discardObjections(call: GitCall, discard: Discard, input: GateInput): Objection[] {
  const lost = lostBy(call, discard, input)
  if (lost ? !lost.length : isNewRepository(call, input)) return []
  const command = call.command.text
  const harm = lost
    ? `loses uncommitted work in ${listed(lost)}`
    : 'discards uncommitted work, and whether there is any cannot be told'
  const rule = 'resetTo' in discard ? 'reset-hard' : discard.of === 'untracked' ? 'clean' : 'discard'
  const way = WAYS.get(discard.of) ?? 'Commit the changes or put them away with `git stash` first.'
  return [{ rule, action: 'ask', reason: `${shown(command)} ${harm}.`, way, command }]
}
