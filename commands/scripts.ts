import { inlineCode } from './inline-code.js'
import { shellInput } from './inner-scripts.js'
import { readOptions } from './options.js'
import { isInterpreter, isShell, isSourcing } from './programs.js'
import type { ShellCommand } from './shell/command.js'

/** The script file that a command runs. A program that is run by its path counts only when named like a script. */
export function scriptOf(command: ShellCommand): string | undefined {
  const { program, argv, path, redirects } = command
  if (isSourcing(program)) {
    const { file, stdin } = shellInput(command)
    return (stdin ? redirects.find(({ operator }) => operator === '<')?.resolved : file)?.value
  }
  if (inlineCode(command)) return undefined
  if (isInterpreter(program)) {
    const options = readOptions(argv, { valued: '-m', leading: true })
    return options.has('-m', '--check') ? undefined : options.operands[0]?.value
  }
  return /\/.*\.((ba|z)?sh|py|pl|rb|ps1)$/.test(path) ? path : undefined
}

/** `bash`, `zsh -l`, `sudo -i` or `pwsh -NoLogo`, with no script and nothing on its stdin. */
export function waitsForTyping(command: ShellCommand): boolean {
  const { program, argv, stdin, pipedFrom, fedBy, redirects } = command
  if (stdin !== undefined || pipedFrom || fedBy || redirects.some(({ operator }) => operator.includes('<')))
    return false
  const words = argv.map(({ value }) => value)
  if (isShell(program)) return shellInput(command).stdin === true && !words.includes('--help')
  if (program === 'sudo') return /^(-[is]|--login|--shell)$/.test(words.join(' '))
  return /^(pwsh|powershell|cmd)(\.exe)?$/i.test(program) && words.every((word) => /^(-no\w+|\/[dq])$/i.test(word))
}
