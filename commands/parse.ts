import { commandOf, type ToolUse } from '../toolcall/parameters.js'
import type { ShellCommand, ShellScript } from './shell/command.js'
import { parsePowerShell, parseShell } from './shell/parse.js'

/** A command line, read as the shell of this tool would read it. The result is shared, so leave it unchanged. */
export const parseLine = (source: string, tool: string): ShellScript =>
  tool === 'PowerShell' && source ? parsePowerShell(source) : parseShell(source)

/** The commands of a call, whatever its shell. A call that is not a shell's has none. */
export const commandsOf = (use: ToolUse): ShellCommand[] => parseLine(commandOf(use) ?? '', use.tool).commands

/** What goes before a step to give it a variable. `value` is a Bash word, as written. */
export function withVariable(name: string, value: string, tool: string): string {
  if (tool !== 'PowerShell') return `${name}=${value} `
  const expanding = `"${value.replace(/^"(.*)"$/s, '$1').replace(/\$\{?([A-Z_]\w*)\}?/g, '$${env:$1}')}"`
  return `$env:${name} = ${value.startsWith("'") ? value : expanding}; `
}
