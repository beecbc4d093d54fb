import { commandOf, type ToolUse } from '../toolcall/parameters.js'
import type { ShellCommand, ShellScript } from './shell/command.js'
import { parseShell } from './shell/parse.js'

/** A command line, read as the shell of this tool would read it. The result is shared, so leave it unchanged. */
export const parseLine = (source: string, _tool: string): ShellScript => parseShell(source)

/** The commands of a call, whatever its shell. A call that is not a shell's has none. */
export const commandsOf = (use: ToolUse): ShellCommand[] => parseLine(commandOf(use) ?? '', use.tool).commands
