// Under Codex and Cursor the model can type into a running command, and no hook is told what. Only the start can be judged.
import { shellInput } from '../../commands/inner-scripts.js'
import { isShell } from '../../commands/programs.js'
import type { ShellCommand } from '../../commands/shell/command.js'
import { type GateInput, type Objection, shown } from '../gate.js'

/** `bash`, `zsh -l`, `sudo -i` or `pwsh -NoLogo`, with no script and nothing on its stdin. */
function waitsForTyping(command: ShellCommand): boolean {
  const { program, argv, stdin, pipedFrom, fedBy, redirects } = command
  if (stdin !== undefined || pipedFrom || fedBy || redirects.some(({ operator }) => operator.includes('<')))
    return false
  const words = argv.map(({ value }) => value)
  if (isShell(program)) return shellInput(command).stdin === true && !words.includes('--help')
  if (program === 'sudo') return /^(-[is]|--login|--shell)$/.test(words.join(' '))
  return /^(pwsh|powershell|cmd)(\.exe)?$/i.test(program) && words.every((word) => /^(-no\w+|\/[dq])$/i.test(word))
}

export const openShellObjections = ({ commands, hidesTyping }: GateInput): Objection[] =>
  (hidesTyping ? commands.filter(waitsForTyping) : []).map(({ text }) => ({
    rule: 'open-shell',
    action: 'ask',
    reason: `${shown(text)} opens a shell, and what is typed into it cannot be checked.`,
    way: 'Run each command as a call of its own.',
    command: text,
  }))
