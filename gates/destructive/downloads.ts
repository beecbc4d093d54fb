import { FED, type ShellCommand, UNKNOWN } from '../../toolcall/shell/command.js'
import { isShell, shellInput } from '../../toolcall/shell/inner-scripts.js'
import { type Finding, type Scene, shown } from '../gate.js'
import { isInterpreter } from '../reading/inline-code.js'

const DOWNLOADERS = /^(curl|wget|fetch|https?|xh|aria2c|iwr|irm)$/

const isSourcing = (program: string) => isShell(program) || program === 'source' || program === '.'

function runsStdin(command: ShellCommand): boolean {
  const { program, argv, stdin } = command
  if (stdin !== undefined) return false
  if (program === 'ssh') return argv.some(({ value }) => /^(sudo )?(ba)?sh( -s)?$/.test(value))
  if (isSourcing(program)) {
    const input = shellInput(command)
    // `xargs sh -c` and `sh -c "$(cat)"` take the script from stdin too.
    return input.stdin ?? [FED, UNKNOWN].includes(input.inline?.[0]?.value ?? '')
  }
  const code = argv.find(({ value }) => !/^-[uIBE]$/.test(value))?.value
  return (isInterpreter(program) || /^(iex|pwsh)$/.test(program)) && (code === undefined || code === '-')
}

/** `bash <(…)`, `sh -c "$(…)"`, `eval "$(…)"`, `bash < <(…)`, or a bare `$(…)`. */
function runsSubstitution(command: ShellCommand): boolean {
  const { program, argv, stdin, redirects } = command
  if (program === 'eval') return argv[0]?.value === UNKNOWN
  if (isInterpreter(program)) return argv.find(({ value }) => !/^-[ce]$/.test(value))?.value === UNKNOWN
  if (!isSourcing(program)) return /^(\$\(|`)/.test(command.path)
  const input = shellInput(command)
  const piped = stdin ?? redirects.find(({ operator }) => operator === '<')?.resolved.value
  return (input.stdin ? piped : (input.inline?.[0] ?? input.file)?.value)?.trim() === UNKNOWN
}

/** Follows each download's text along pipes and into substitutions and variables, to see whether something runs it. */
export function pipedDownloads({ commands }: Scene): Finding[] {
  const carrying = new Map<ShellCommand, ShellCommand>()
  const variables = new Map<string, ShellCommand>()
  const findings: Finding[] = []
  const report = (download: ShellCommand, runner: ShellCommand) =>
    findings.push({
      rule: 'pipe-to-shell',
      action: 'ask',
      reason: `What ${shown(download.text)} downloads is run by ${shown(runner.program)} before anyone has read it.`,
      way: 'Save it to a file, read it, and then run it; or use a package manager.',
      command: download.text,
    })
  for (const command of commands) {
    const { pipedFrom, substitutedInto } = command
    const piped = pipedFrom && carrying.get(pipedFrom)
    if (piped && runsStdin(command)) report(piped, command)
    const held = [...variables].find(([name]) =>
      command.args.some(({ value }) => value.replace(/[{}]/g, '') === `$${name}`),
    )?.[1]
    if (held && runsSubstitution(command)) report(held, command)
    const download = DOWNLOADERS.test(command.program) ? command : (piped ?? held ?? carrying.get(command))
    if (!download) continue
    carrying.set(command, download)
    if (!command.program) for (const name of Object.keys(command.env)) variables.set(name, download)
    if (substitutedInto && runsSubstitution(substitutedInto)) report(download, substitutedInto)
    else if (substitutedInto) carrying.set(substitutedInto, download)
  }
  return findings
}
