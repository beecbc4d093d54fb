import { parseShell } from '../../commands/shell/parse.js'

export const commandsIn = (line) => parseShell(line).commands
export const last = (line) => commandsIn(line).at(-1)
export const bash = (command) => ({ tool: 'Bash', parameters: { command }, cwd: '/work/shop' })
export const lines = (text) => text.trim().split(/\n\s*/)
