import { wordSet } from '../toolcall/text.js'
import { type Options, readOptions, valuesOf } from './options.js'
import { type ShellCommand, type ShellWord, UNKNOWN } from './shell/command.js'

/** A git command, read from its verb on: `git --no-pager -C sub checkout -- a.ts` is a `checkout`. */
export interface GitCommand {
  verb: string
  /** The arguments after the verb. */
  words: ShellWord[]
  options: Options
  operands: string[]
  /** The options before the verb. */
  globals: Options
  /** The values of `-C`, in order. */
  folders: string[]
}

/** A git command in a call whose places are known. */
export interface GitCall extends GitCommand {
  /** Where git works, with `cd` and `-C` followed. Not known when the repository is named some other way. */
  folder: string
  command: ShellCommand
}

const GLOBAL_VALUED = '-C -c --git-dir --work-tree --namespace --config-env --super-prefix --attr-source'
const FROM_FILE = '--pathspec-from-file'

const COMMIT_VALUED = `-m -F -C -c -t --message --file --author --date --reuse-message --reedit-message --fixup --squash --template --cleanup --trailer ${FROM_FILE}`

/** Each verb's options that take a value. */
const VALUED = new Map([
  ['add', FROM_FILE],
  ['checkout', `-b -B --orphan --conflict ${FROM_FILE}`],
  ['clean', '-e --exclude'],
  ['commit', COMMIT_VALUED],
  ['log', '-n -S -G --grep --author'],
  ['ls-files', '-x -X --exclude'],
  ['merge', '-m -F -s -X --message --file'],
  ['push', '-o --push-option --repo --receive-pack --exec'],
  ['rebase', '-x -s -X --exec --onto'],
  ['reset', FROM_FILE],
  ['restore', `-s --source --conflict ${FROM_FILE}`],
  ['rm', FROM_FILE],
  ['stash', `-m --message ${FROM_FILE}`],
  ['switch', '-c -C --create --force-create --orphan --conflict'],
  ['tag', '-m -F -u --message --file'],
])

const VIEWS = wordSet(
  'status diff log show blame grep ls-files ls-tree ls-remote rev-parse rev-list cat-file reflog describe shortlog ' +
    'merge-base check-ignore branch remote',
)
const TAKES_REVISIONS = wordSet(
  'diff log show rev-parse rev-list merge-base checkout switch branch merge rebase reset push pull fetch',
)
const OTHER_VERBS = wordSet(
  'am apply archive bisect bundle cherry cherry-pick clone config count-objects diff-tree for-each-ref format-patch ' +
    'fsck gc hash-object help init lfs merge-tree mv notes range-diff revert show-ref submodule symbolic-ref ' +
    'update-index update-ref version worktree',
)

/** Whether git has this verb built in. Git ignores an alias of such a name. */
export const isOwnVerb = (verb: string): boolean =>
  [VALUED, VIEWS, TAKES_REVISIONS, OTHER_VERBS].some((known) => known.has(verb))

export const takesRevisions = (verb: string): boolean => TAKES_REVISIONS.has(verb)

// Cached, since the gates, the observer and the advisor each read the same command several times.
const known = new WeakMap<ShellWord[], GitCommand>()

/** Pass `command.args` for the words as written. */
export function gitOf(command: Pick<ShellCommand, 'program' | 'argv'>, from = command.argv): GitCommand | undefined {
  if (command.program !== 'git') return undefined
  if (known.has(from)) return known.get(from)
  const globals = readOptions(from, { valued: GLOBAL_VALUED, leading: true })
  const [verb, ...words] = globals.operands
  if (!verb) return undefined
  const options = readOptions(words, { valued: VALUED.get(verb.value) })
  const folders = valuesOf(globals.values('-C'))
  const git = { verb: verb.value, words, options, operands: valuesOf(options.operands), globals, folders }
  known.set(from, git)
  return git
}

/** `git branch` lists, and `git branch topic` does not. */
export function onlyViewsRepository(command: ShellCommand): boolean {
  const { verb = '', operands = [] } = gitOf(command) ?? {}
  return VIEWS.has(verb) && !(/^(branch|remote)$/.test(verb) && operands.length)
}

/** `git stash list`, `git tag` and `git config user.name`: a verb that can change things, and here does not. */
export function onlyLists({ verb, operands, options }: GitCommand): boolean {
  const [first = ''] = operands
  if (/^(stash|worktree|remote|submodule|notes)$/.test(verb))
    return /^(list|show|status|get-url)$/.test(first) || (!first && verb !== 'stash')
  if (/^(tag|branch)$/.test(verb))
    return (
      !options.has('-d', '-D', '--delete', '-u', '--set-upstream-to', '--unset-upstream') &&
      (!first || options.has('-l', '--list', '--contains', '--merged', '--no-merged', '--points-at'))
    )
  if (verb !== 'config' || options.has('--unset', '--unset-all', '--remove-section', '-e', '--edit')) return false
  return (
    /^(get|list)$/.test(first) ||
    options.has('--get', '--get-all', '--get-regexp') ||
    (operands.length < 2 && first !== 'edit')
  )
}

const OTHER_VIEWS = wordSet('cherry count-objects diff-tree for-each-ref help range-diff show-ref version')

export function changesRepository(command: ShellCommand): boolean {
  const git = gitOf(command)
  if (!git || onlyLists(git)) return false
  if (git.verb === 'reflog') return /^(expire|delete|drop)$/.test(git.operands[0] ?? '')
  return /^(branch|remote)$/.test(git.verb) || !(VIEWS.has(git.verb) || OTHER_VIEWS.has(git.verb))
}

export function createsBranch(command: ShellCommand): boolean {
  const { verb = '', options } = gitOf(command) ?? {}
  return verb === 'branch' || (/^(checkout|switch)$/.test(verb) && options?.has('-b', '-B', '-c', '-C') === true)
}

export const isCommit = ({ verb, options }: GitCommand): boolean => verb === 'commit' && !options.has('--dry-run')

/** The branch that an earlier command of the line moved to, if one did. */
export function branchSwitchedTo(before: GitCommand[]): string | undefined {
  const moves = before.filter(({ verb }) => verb === 'checkout' || verb === 'switch')
  const names = moves.flatMap(({ options }) => {
    const [name] = [
      ...options.values('-b', '-B', '-c', '-C', '--create', '--force-create', '--orphan'),
      ...options.operands,
    ]
    return name && options.dashes === undefined ? [name.value] : []
  })
  return names.at(-1)
}

const PRINTS_BRANCH =
  /^(branch --show-current|rev-parse --abbrev-ref HEAD|symbolic-ref (-q |--quiet )?--short (-q |--quiet )?HEAD)$/
const WHOLE_REF = /(?<=^|[+:]|refs\/heads\/)\$\{\?\}(?=:|$)/g

/** Reads `$(git branch --show-current)` in a push as `HEAD`, or as the branch that the line has left since. */
export function withCurrentBranch(call: GitCall, calls: GitCall[], startedOn = UNKNOWN): GitCall {
  if (call.verb !== 'push') return call
  const named = (word: ShellWord): ShellWord => {
    const at = calls.findIndex(({ command }) => command === word.printedBy)
    const asked = calls[at]
    if (asked?.folder !== call.folder || !PRINTS_BRANCH.test([asked.verb, ...valuesOf(asked.words)].join(' ')))
      return word
    const hasLeft = branchSwitchedTo(calls.slice(at, calls.indexOf(call)))
    const branch = hasLeft ? (branchSwitchedTo(calls.slice(0, at)) ?? startedOn) : 'HEAD'
    return { ...word, value: word.value.replace(WHOLE_REF, () => branch) }
  }
  const argv = call.command.argv.map((word) => (word.printedBy ? named(word) : word))
  return { ...call, ...gitOf(call.command, argv) }
}

export interface Push {
  remote: string
  /** `branch` is `HEAD` for the one that is checked out, and `*` for all. */
  targets: { branch: string; forced: boolean; deleted: boolean }[]
  leased: boolean
  dryRun: boolean
}

export function pushOf({ words, options, operands: [remote, ...refspecs] }: GitCommand): Push {
  // Spelled out, as `--force` would count as short for `--force-with-lease`.
  const leased = words.some(({ value }) => value.startsWith('--force-w'))
  const implied = options.has('--all', '--mirror', '--branches') ? ['*'] : options.has('--tags') ? [] : ['HEAD']
  const targets = (refspecs.length ? refspecs : implied).map((refspec) => ({
    branch: refspec.replace(/^\+?(.*:)?(refs\/heads\/)?/, '').replace(/^@$/, 'HEAD'),
    forced: refspec.startsWith('+') || options.has('-f', '--force', '--mirror'),
    deleted: refspec.startsWith(':') || options.has('-d', '--delete'),
  }))
  if (!targets.length && options.has('-f', '--force')) targets.push({ branch: 'tags', forced: true, deleted: false })
  return { remote: remote ?? 'origin', targets, leased, dryRun: options.has('-n', '--dry-run') }
}

export const isPush = (call: GitCommand): boolean => call.verb === 'push' && !pushOf(call).dryRun

export const showsCommits = ({ verb }: GitCommand): boolean => verb === 'log' || verb === 'show'

export const showsState = ({ verb }: GitCommand): boolean =>
  /^(log|show|status|branch|rev-(parse|list)|ls-remote|fetch|pull)$/.test(verb)

/** It puts earlier contents back: `git stash pop`, `git restore a.ts`, `git checkout -- a.ts`. */
export function restoresFiles({ verb, words, options }: GitCommand): boolean {
  if (verb === 'checkout') return words.some(({ value }) => value === '--' || /^\.$|\.[a-z]{1,4}$/.test(value))
  return verb === 'restore' ? !options.has('--staged') : verb === 'stash' && /^(pop|apply)$/.test(words[0]?.value ?? '')
}

/** `git commit -a` takes in changes that were not staged. */
export const commitsOnlyStaged = (git?: GitCommand): boolean =>
  git?.verb === 'commit' && !git.options.has('-a', '--all')

export const reusesMessage = (git?: GitCommand): boolean => git?.options.has('--amend', '--fixup', '--no-edit') === true

/** A commit that takes its message from another opens no editor: `-C HEAD`. */
export const opensNoEditor = (git?: GitCommand): boolean =>
  git?.verb === 'commit' && git.options.has('-C', '--reuse-message', '--fixup')

/** It gives up a merge, a rebase or the like. */
export const aborts = (git?: GitCommand): boolean => git?.options.has('--abort') === true

export const COMMIT = 'git commit'

export const switchToNew = (branch: string): string => `git switch -c ${branch}`

/** The words that may name a revision: no option, no pattern to search for, and no path after `--`. */
export function mayNameRevisions({ options }: GitCommand, words: string[]): string[] {
  const searched = options.values('--grep', '--author', '-S', '-G', '-m').map(({ value }) => value)
  const end = words.includes('--') ? words.indexOf('--') : undefined
  return words.slice(0, end).filter((word) => word[0] !== '-' && !searched.includes(word))
}

/** `git add -A` and `git add .`. */
export const stagesAll = (git?: GitCommand): boolean =>
  git?.verb === 'add' &&
  !git.options.has('-n', '--dry-run', '-p', '--patch', '-i', '--interactive', '-N', '--intent-to-add') &&
  (git.operands.length ? git.operands.includes('.') : git.options.has('-A', '--all'))
