import { commandsOf } from '../../commands/parse.js'
import { isShell } from '../../commands/programs.js'
import { commandOf, type ToolUse } from '../../toolcall/parameters.js'
import { type FoundPart, part } from './part.js'

export const BARE_EQUALS = 'an unquoted word that starts with ='
const MAX_COMMANDS = 40

export const assignmentTo = (name: string): string => `an assignment to ${name}`

/** What the shell itself may stumble over: zsh reserves `status`, and looks `===` up as a program. */
export function lineParts(call: ToolUse): FoundPart[] {
  if (!commandOf(call)?.includes('=')) return []
  const found = new Set<string>()
  for (const { program, env, args, remote, wrappers } of commandsOf(call).slice(0, MAX_COMMANDS)) {
    // From here on, a variable may be read-only by the line's own doing.
    if (program === 'readonly') break
    if (remote || wrappers.some((wrapper) => isShell(wrapper) && wrapper !== 'zsh')) continue
    if (!program) for (const name of Object.keys(env)) found.add(assignmentTo(name.slice(0, 60)))
    if (args.some(({ text }) => /^=./.test(text))) found.add(BARE_EQUALS)
  }
  return [...found].map((value) => part('syntax', '', value))
}
