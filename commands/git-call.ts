import { type ShellCommand, type ShellWord, UNKNOWN } from '../toolcall/shell/command.js'
import { type Options, readOptions, valuesOf } from '../toolcall/shell/options.js'
import { within } from '../toolcall/shell/scope.js'
import type { Places } from './places.js'

export interface GitCall {
  verb: string
  /** The arguments after the verb. */
  words: ShellWord[]
  /** Where git works, with `cd` and `-C` followed. Not known when the repository is named some other way. */
  folder: string
  command: ShellCommand
}

/** Git's own options, and its verb as the first operand. */
export const gitOptions = ({ argv }: ShellCommand): Options =>
  readOptions(argv, { valued: '-C -c --git-dir --work-tree --namespace --config-env', leading: true })

export function gitCallOf(command: ShellCommand, places: Places): GitCall[] {
  if (command.program !== 'git') return []
  const options = gitOptions(command)
  const [verb, ...words] = options.operands
  if (!verb || /^(-h|--help)$/.test(words[0]?.value ?? '')) return []
  const workdir = options.values('-C').reduce((folder, { value }) => within(folder, value), command.workdir)
  const elsewhere =
    command.remote ||
    options.has('--git-dir', '--work-tree') ||
    'GIT_DIR' in command.env ||
    'GIT_WORK_TREE' in command.env
  return [{ verb: verb.value, words, folder: elsewhere ? UNKNOWN : places.pathOf(workdir), command }]
}

export const COMMIT_VALUED =
  '-m -F -C -c -t --message --file --author --date --reuse-message --reedit-message --fixup --squash --template ' +
  '--cleanup --trailer --pathspec-from-file'

export const PUSH_VALUED = '-o --push-option --repo --receive-pack --exec'

/** The branch that an earlier command of the line moved to, if one did. */
export function branchSwitchedTo(before: GitCall[]): string | undefined {
  const moves = before.filter(({ verb }) => verb === 'checkout' || verb === 'switch')
  const names = moves.flatMap(({ words }) => {
    const options = readOptions(words, { valued: '-b -B -c -C' })
    const [name] = [...options.values('-b', '-B', '-c', '-C'), ...options.operands]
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
  return { ...call, words: call.words.map((word) => (word.printedBy ? named(word) : word)) }
}

export interface Push {
  remote: string
  /** `branch` is `HEAD` for the one that is checked out, and `*` for all. */
  targets: { branch: string; forced: boolean; deleted: boolean }[]
  leased: boolean
  dryRun: boolean
}

export function pushOf({ words }: GitCall): Push {
  const options = readOptions(words, { valued: PUSH_VALUED })
  const [remote, ...refspecs] = options.operands.map(({ value }) => value)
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
