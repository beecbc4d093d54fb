import type { Call } from '../../toolcall/call.js'
import { gitOf, isOwnVerb } from '../git.js'
import type { Aliased } from '../launchers.js'
import { asWritten, literal, wordsIn } from '../shell/words.js'
import { entriesOf, type GitIn } from './git.js'

function aliasesIn(folder: string, gitIn: GitIn): Map<string | undefined, string | undefined> {
  try {
    const entries = entriesOf(gitIn(folder)?.('config', '-z', '--get-regexp', String.raw`^alias\.`))
    return new Map(entries.map((entry) => entry.split(/\n(.*)/s)).map(([key, value]) => [key, value]))
  } catch {
    // Without git, the call's own `git st` will fail too.
    return new Map()
  }
}

/** Spells out the git aliases that hold where a call is made. */
export function gitAliases({ cwd = '.' }: Pick<Call, 'cwd'>, gitIn: GitIn): Aliased {
  let aliases: ReturnType<typeof aliasesIn> | undefined
  return (command) => {
    const { verb, words: rest = [] } = gitOf(command) ?? {}
    if (!verb || command.remote || isOwnVerb(verb)) return undefined
    aliases ??= aliasesIn(cwd, gitIn)
    const alias = aliases.get(`alias.${verb.toLowerCase()}`)
    if (!alias) return undefined
    if (alias.startsWith('!'))
      return ['sh', '-c', [alias.slice(1), ...rest.map(({ text }) => text)].join(' ')].map(literal)
    return [literal('git'), ...command.argv.slice(0, -rest.length - 1), ...wordsIn(alias).map(asWritten), ...rest]
  }
}
