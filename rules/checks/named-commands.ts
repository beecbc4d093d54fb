// The commands that a rule's own words name, as "never run npm install" does.

import { posix } from 'node:path'
import { readCall } from '../../commands/call.js'
import { formsOf, hasOtherSubcommand, takesOptionsAsText } from '../../commands/command-patterns.js'
import { aborts, gitOf, onlyLists } from '../../commands/git.js'
import { readOptions, valuesOf } from '../../commands/options.js'
import { hasTrait, isSameProgram, rivalsOf, spellingsOf } from '../../commands/programs.js'
import type { ShellCommand } from '../../commands/shell/command.js'
import type { CheckOf } from './check.js'
import { hasOption } from './command-patterns.js'

type Ban = CheckOf<'command'>

/** `./.env` and `api/.env` are both `.env`. */
function isSameFile(word: string, operand: string): boolean {
  const [named, given] = [word, operand].map((path) => posix.normalize(path).replace(/(?<=.)\/$/, ''))
  return /[./]/.test(word) && operand !== '' && (given === named || `/${given}`.endsWith(`/${named}`))
}

const runs = (command: ShellCommand, ban: Ban): boolean => formsOf(command).some((form) => isBanned(form, ban))

function isBanned(command: ShellCommand, ban: Ban): boolean {
  const { program, words } = ban
  if (program && !words.length && command.wrappers.includes(program)) return true
  if (program ? !isSameProgram(program, command.program) : takesOptionsAsText(command)) return false
  const git = gitOf(command)
  // "Never use git stash" is about stashing, and "never rebase" leaves a way out of one.
  if (git && words.join(' ') === git.verb && (onlyLists(git) || aborts(git))) return false
  if (words[0] && hasOtherSubcommand(command, words[0])) return false
  const options = git?.options ?? readOptions(command.argv)
  const operands = [...(git ? [git.verb] : []), ...valuesOf(options.operands)]
  return words.every((word, index) => {
    if (word.startsWith('-')) return hasOption(command, options, word)
    if (git && !index) return git.verb === word
    return operands.some((operand) => spellingsOf(word).includes(operand) || isSameFile(word, operand))
  })
}

/** The command, or the launcher of it, that is written as the rule asks. */
function writtenAs(instead: string, command: ShellCommand): ShellCommand | undefined {
  const [name = '', ...wanted] = instead.split(' ')
  const words = valuesOf(command.argv)
  const isNamed = name.includes('/')
    ? `/${command.path}`.endsWith(`/${posix.normalize(name)}`)
    : command.program === name
  if (isNamed && wanted.every((word) => words.includes(word))) return command
  return command.launcher && writtenAs(instead, command.launcher)
}

/** "Use `uv run pytest`, not `pytest`" must not stop what it asks for. */
function isAskedFor(command: ShellCommand, ban: Ban): boolean {
  const { instead, program = '', words } = ban
  const written = instead && writtenAs(instead, command)
  if (!written) return false
  // "Use `git push`, not `git push --force`" asks for nothing that it bans.
  if (readCall({ tool: 'Bash', parameters: { command: instead } }).commands.some((own) => runs(own, ban))) return true
  // "Use uv, not python" allows `uv run python`. "Use pnpm, not npm" does not allow `pnpm exec npm`.
  const isLauncher = instead.includes(' ') || !hasTrait(instead, 'nodePackages')
  return written !== command && !words.length && isLauncher && !rivalsOf(written.program).includes(program)
}

export const breaksBan = (command: ShellCommand, ban: Ban): boolean => runs(command, ban) && !isAskedFor(command, ban)
