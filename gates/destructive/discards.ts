import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { COMMIT_VALUED, type GitCall } from '../../commands/git-call.js'
import { isKnown } from '../../commands/places.js'
import { type Options, readOptions, valuesOf } from '../../toolcall/shell/options.js'
import { selectionOf } from '../commit/selection.js'
import { type Finding, type GateInput, listed, shown } from '../gate.js'
import { type Change, entriesOf, gitIn, uncommitted } from '../git.js'
import { isCommit } from '../pre-commit.js'
import { isDisposable, isGenerated } from './disposable.js'

/** The files whose contents a command would lose, or nothing when that cannot be told. */
type Lost = string[] | undefined

/** Status letters of changes: any to a tracked file, those that hold new content, and those not staged. */
const TRACKED = /[^?]/
const CONTENT = /[MATU]/
const UNSTAGED = /^.[MATU]/

const VALUED = '-b -B -c -C -s -e --source --exclude --orphan --conflict'

/** An earlier `git stash` of the line has put the changes away. */
function wasStashed(call: GitCall, { gitCalls }: GateInput): boolean {
  const stash = gitCalls
    .slice(0, gitCalls.indexOf(call))
    .findLast(({ verb, folder }) => verb === 'stash' && folder === call.folder)
  if (!stash || call.command.joiner === '||') return false
  const options = readOptions(stash.words, { valued: '-m --message' })
  const [action = 'push', ...paths] = valuesOf(options.operands)
  return (
    (action === 'save' || (action === 'push' && !paths.length)) && !options.has('-k', '--keep-index', '-p', '--staged')
  )
}

/** An earlier `cp` of the line has kept the file. */
function wasCopied(file: string, call: GitCall, { accesses, commands, places }: GateInput): boolean {
  const target = places.pathOf(file, call.folder)
  return accesses.some(
    ({ kind, path, command }) =>
      kind === 'read' &&
      path === target &&
      command?.program === 'cp' &&
      commands.indexOf(command) < commands.indexOf(call.command),
  )
}

/** Whether a commit that has to succeed before this command takes in the whole of a change. */
function committedBefore(call: GitCall, input: GateInput): (change: Change) => boolean {
  const earlier = input.gitCalls.slice(0, input.gitCalls.indexOf(call)).filter(({ folder }) => folder === call.folder)
  const commit = earlier.findLast(isCommit)
  if (!commit) return () => false
  const staging = earlier.slice(0, earlier.indexOf(commit))
  const since = input.commands.slice(
    input.commands.indexOf(commit.command) + 1,
    input.commands.indexOf(call.command) + 1,
  )
  const isSure = ({ words }: GitCall) => {
    const options = readOptions(words, { valued: COMMIT_VALUED })
    return valuesOf(options.operands).every(isKnown) && !options.has('-p', '--patch', '--interactive')
  }
  if (!since.every(({ joiner, launcher }) => launcher || joiner === '&&') || ![...staging, commit].every(isSure))
    return () => false
  const { fromTree, dropped } = selectionOf(commit, staging, input)
  return ({ state, file }) => fromTree.has(file) || (state.endsWith(' ') && !dropped(file))
}

function uncommittedIn(call: GitCall, input: GateInput, states: RegExp, paths: string[] = []): Lost {
  const changes = uncommitted(gitIn(call.folder, input), paths.every(isKnown) ? paths : [])
  const isCommitted = committedBefore(call, input)
  return changes?.filter((change) => states.test(change.state) && !isCommitted(change)).map(({ file }) => file)
}

function changed(call: GitCall, input: GateInput, states: RegExp, paths: string[] = []): Lost {
  const isSafe = (path: string) => isGenerated(path) || wasCopied(path, call, input)
  if (wasStashed(call, input) || (paths.length && paths.every(isSafe))) return []
  return uncommittedIn(call, input, states, paths)
}

function byCheckout(call: GitCall, options: Options, input: GateInput): Lost {
  const operands = valuesOf(options.operands)
  const isPath = (word: string) => /^(\.|:\/)$|\*|\.[a-z]\w{0,5}$/.test(word) || existsSync(resolve(call.folder, word))
  if (options.has('-p', '--patch', '--ours', '--theirs')) return []
  const branches = options.has('-b', '-B', '--orphan', '-t', '--track', '--detach')
  const firstPath = options.dashes ?? (branches ? operands.length : operands[0] && isPath(operands[0]) ? 0 : 1)
  if (firstPath < operands.length)
    return changed(call, input, firstPath ? CONTENT : UNSTAGED, operands.slice(firstPath))
  return options.has('-f', '--force') ? changed(call, input, TRACKED) : []
}

function byClean(call: GitCall, options: Options, input: GateInput): Lost {
  const forced = options.has('-f', '--force') || /requireForce/i.test(call.command.text)
  if (!forced || options.has('-n', '--dry-run', '-i')) return []
  const paths = valuesOf(options.operands)
  const ignored = options.has('-x')
    ? []
    : options.has('-X')
      ? ['--ignored', '--exclude-standard']
      : ['--exclude-standard']
  const kept = options.has('-X') ? [] : options.values('-e', '--exclude').map(({ value }) => `--exclude=${value}`)
  const listing = ['ls-files', '-z', '--others', '--directory', '--no-empty-directory', ...ignored, ...kept]
  const output = gitIn(call.folder, input)?.(...listing, '--', ...(paths.every(isKnown) ? paths : []))
  if (output === undefined) return paths.length && paths.every(isDisposable) ? [] : undefined
  const takesFolders = options.has('-d') || paths.length > 0
  return entriesOf(output).filter((file) => !isDisposable(file) && (takesFolders || !file.endsWith('/')))
}

/** These fail in a folder that is not there, so that is no reason to ask. */
function byHousekeeping(call: GitCall, options: Options, input: GateInput): Lost {
  const [action, target = ''] = valuesOf(options.operands)
  if (call.verb === 'stash' && (action === 'drop' || action === 'clear')) {
    const stashes = gitIn(call.folder, input)?.('rev-list', '--walk-reflogs', '--count', 'refs/stash', '--')
    if (Number(stashes)) return [action === 'clear' ? 'every stash' : target || 'the latest stash']
    // `git stash && git stash drop` is a way to discard.
    return wasStashed(call, input) ? uncommittedIn(call, input, TRACKED) : []
  }
  if (!options.has('-f', '--force')) return []
  if (call.verb === 'rm' && !options.has('--cached'))
    return changed(call, input, CONTENT, valuesOf(options.operands)) ?? []
  if (call.verb !== 'worktree' || action !== 'remove') return []
  const changes = uncommitted(gitIn(input.places.pathOf(target, call.folder), input)) ?? []
  return changes.map(({ file }) => file).filter((file) => !isDisposable(file))
}

function lostBy(call: GitCall, input: GateInput): Lost {
  const options = readOptions(call.words, { valued: VALUED })
  switch (call.verb) {
    case 'reset':
      return options.has('--hard') ? changed(call, input, TRACKED) : []
    case 'switch':
      return options.has('-f', '--force', '--discard-changes') ? changed(call, input, TRACKED) : []
    case 'read-tree':
      return options.has('-u') && options.has('--reset') ? changed(call, input, TRACKED) : []
    case 'checkout-index':
      return options.has('-f', '--force') ? changed(call, input, UNSTAGED, valuesOf(options.operands)) : []
    case 'checkout':
      return byCheckout(call, options, input)
    case 'restore': {
      const staged = options.has('-S', '--staged')
      if ((staged && !options.has('-W', '--worktree')) || options.has('-p', '--patch', '--ours', '--theirs')) return []
      return changed(call, input, staged ? CONTENT : UNSTAGED, valuesOf(options.operands))
    }
    case 'clean':
      return byClean(call, options, input)
    default:
      return byHousekeeping(call, options, input)
  }
}

const WAYS = new Map([
  ['clean', 'List them with `git clean -n` and remove only what you made, or keep them with `git stash -u`.'],
  ['stash', 'Apply it first, or keep it with `git stash branch`.'],
])

/** The line makes the repository itself, so there is no earlier work in it. */
const isNewRepository = (call: GitCall, { gitCalls }: GateInput): boolean =>
  isKnown(call.folder) &&
  gitCalls.slice(0, gitCalls.indexOf(call)).some(({ verb }) => verb === 'init' || verb === 'clone') &&
  !existsSync(call.folder)

export const discards = (input: GateInput): Finding[] =>
  input.gitCalls.flatMap((call) => {
    const lost = lostBy(call, input)
    if (lost ? !lost.length : isNewRepository(call, input)) return []
    const command = call.command.text
    const harm = lost
      ? `loses uncommitted work in ${listed(lost)}`
      : 'discards uncommitted work, and whether there is any cannot be told'
    return {
      rule: call.verb === 'reset' ? 'reset-hard' : call.verb === 'clean' ? 'clean' : 'discard',
      action: 'ask',
      reason: `${shown(command)} ${harm}.`,
      way: WAYS.get(call.verb) ?? 'Commit the changes or put them away with `git stash` first.',
      command,
    }
  })
