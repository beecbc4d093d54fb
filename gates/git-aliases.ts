import { gitOptions } from '../commands/git-call.js'
import type { Aliased } from '../commands/launchers.js'
import type { Call } from '../toolcall/call.js'
import { asWritten, literal, wordsIn } from '../toolcall/shell/words.js'
import { NeedsClient } from './gate.js'
import { entriesOf, gitIn, type Runner } from './git.js'

/** No alias can replace one of git's own verbs, so an ordinary call costs no look at the config. */
const OWN_VERBS = new Set(
  (
    'add am apply archive bisect blame branch bundle cat-file check-ignore checkout cherry cherry-pick clean clone ' +
    'commit config count-objects describe diff diff-tree fetch for-each-ref format-patch fsck gc grep hash-object help ' +
    'init lfs log ls-files ls-remote ls-tree merge merge-base merge-tree mv notes pull push range-diff rebase reflog ' +
    'remote reset restore rev-list rev-parse revert rm shortlog show show-ref stash status submodule switch ' +
    'symbolic-ref tag update-index update-ref version worktree'
  ).split(' '),
)

function aliasesIn(folder: string, runner: Runner): Map<string | undefined, string | undefined> {
  try {
    const entries = entriesOf(gitIn(folder, runner)?.('config', '-z', '--get-regexp', String.raw`^alias\.`))
    return new Map(entries.map((entry) => entry.split(/\n(.*)/s)).map(([key, value]) => [key, value]))
  } catch (error) {
    if (error instanceof NeedsClient) throw error
    // Where git cannot run, no alias can.
    return new Map()
  }
}

/** Spells out the git aliases that hold where a call is made. */
export function gitAliases({ cwd = '.' }: Pick<Call, 'cwd'>, runner: Runner): Aliased {
  let aliases: ReturnType<typeof aliasesIn> | undefined
  return (command) => {
    if (command.program !== 'git' || command.remote) return undefined
    const [verb, ...rest] = gitOptions(command).operands
    if (!verb || OWN_VERBS.has(verb.value)) return undefined
    aliases ??= aliasesIn(cwd, runner)
    const alias = aliases.get(`alias.${verb.value.toLowerCase()}`)
    if (!alias) return undefined
    if (alias.startsWith('!'))
      return ['sh', '-c', [alias.slice(1), ...rest.map(({ text }) => text)].join(' ')].map(literal)
    return [literal('git'), ...command.argv.slice(0, -rest.length - 1), ...wordsIn(alias).map(asWritten), ...rest]
  }
}
