import { inlineCode } from './inline-code.js'
import { shellInput } from './inner-scripts.js'
import { readOptions } from './options.js'
import { isInterpreter, isShell } from './programs.js'
import type { ShellCommand } from './shell/command.js'

export const isSourcing = (program: string): boolean => isShell(program) || program === 'source' || program === '.'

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
