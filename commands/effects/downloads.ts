import type { ReadCall } from '../call.js'
import { powerShellInput, shellInput, sshCommand } from '../inner-scripts.js'
import { readOptions, valuesOf } from '../options.js'
import { hasTrait, isInterpreter, isPowerShell, isSourcing } from '../programs.js'
import { scriptOf } from '../scripts.js'
import { FED, type ShellCommand, type ShellWord, UNKNOWN } from '../shell/command.js'
import type { Harm } from './harm.js'

const REMOTE_SHELL = /^(sudo )?(\/\S*\/)?(ba|z|da|a)?sh( -s)?$/

const entersContainer = ({ program, argv }: ShellCommand): boolean =>
  hasTrait(program, 'entersContainers') && argv.some(({ value }) => /^(exec|run)$/.test(value))

/** Tries every word, since `ssh box pct exec 100 -- bash` hides the shell behind a launcher that is not known. */
function startsShellOnStdin(words: ShellWord[]): boolean {
  const shell = words.findLastIndex(({ value }) => REMOTE_SHELL.test(value))
  if (shell < 0) return false
  const { stdin, inline = [] } = shellInput({ argv: words.slice(shell + 1) })
  return stdin ?? inline.some(({ value }) => value.includes('$(cat)'))
}

function runsStdin(command: ShellCommand): boolean {
  const { program, argv, stdin } = command
  // A lone `.` sources nothing. After a container's image it is an argument, as for jq.
  if (stdin !== undefined || (program === '.' && !argv.length)) return false
  if (program === 'ssh') return !sshCommand(command).length || startsShellOnStdin(argv)
  if (isPowerShell(program)) return powerShellInput(command).stdin === true
  if (entersContainer(command)) return startsShellOnStdin(argv)
  if (isSourcing(program)) {
    const input = shellInput(command)
    // `xargs sh -c` and `sh -c "$(cat)"` take the script from stdin too.
    return input.stdin ?? [FED, UNKNOWN].includes(input.inline?.[0]?.value ?? '')
  }
  const code = argv.find(({ value }) => !/^-[uIBE]$/.test(value))?.value
  // What follows PHP's `--` is for the script.
  if (program === 'php' && code === '--') return true
  return isInterpreter(program) && (code === undefined || code === '-')
}

/** `bash <(…)`, `sh -c "$(…)"`, `eval "$(…)"`, `bash < <(…)`, or a bare `$(…)`. */
function runsSubstitution(command: ShellCommand): boolean {
  const { program, argv, stdin, redirects } = command
  if (program === 'eval') return argv[0]?.value === UNKNOWN
  // `iex "& { $(irm …) } -Quiet"` gives the script an option.
  if (isPowerShell(program))
    return powerShellInput(command).inline?.replace(/^[&.] *\{ *(\S+) *\}.*/s, '$1') === UNKNOWN
  if (isInterpreter(program)) return argv.find(({ value }) => !/^-[ce]$/.test(value))?.value === UNKNOWN
  if (!isSourcing(program)) return /^(\$\(|`)/.test(command.path)
  const input = shellInput(command)
  const piped = stdin ?? redirects.find(({ operator }) => operator === '<')?.resolved.value
  return (input.stdin ? piped : (input.inline?.[0] ?? input.file)?.value)?.trim() === UNKNOWN
}

/** The files that a command fills: those it names, and for `wget URL` or `curl -O URL` the last part of the address. */
function filesWrittenBy(command: ShellCommand, { accesses, places }: ReadCall): string[] {
  const { program, argv, workdir } = command
  const options = readOptions(argv, { valued: program === 'wget' ? '-O -P' : '-o -H -X -d -u' })
  const keepsName = program === 'wget' ? !options.has('-O', '--output-document') : options.has('-O', '--remote-name')
  const [folder = '.'] = valuesOf(options.values('-P'))
  const names = keepsName ? valuesOf(options.operands).flatMap((url) => /\/([^/]+)$/.exec(url)?.[1] ?? []) : []
  return [
    ...accesses.filter((access) => access.command === command && access.kind === 'write').map(({ path }) => path),
    ...names.map((name) => places.pathOf(`${folder}/${name}`, workdir)),
  ]
}

/** Follows each download's text along pipes and into substitutions, variables and files, to see whether something runs it. */
export function downloadHarms(read: ReadCall): Harm[] {
  const { commands, places } = read
  const files = new Map<string, ShellCommand>()
  const carrying = new Map<ShellCommand, ShellCommand>()
  const variables = new Map<string, ShellCommand>()
  const harms: Harm[] = []
  const does = 'downloads code that is run before anyone has read it'
  const report = ({ text }: ShellCommand, { program }: ShellCommand) =>
    harms.push({ rule: 'pipe-to-shell', command: text, does, detail: program })
  for (const command of commands) {
    const { pipedFrom, substitutedInto } = command
    const piped = pipedFrom && carrying.get(pipedFrom)
    if (piped && runsStdin(command)) report(piped, command)
    const held = [...variables].find(([name]) =>
      command.args.some(({ value }) => value.replace(/[{}]/g, '') === `$${name}`),
    )?.[1]
    if (held && runsSubstitution(command)) report(held, command)
    const script = files.size ? scriptOf(command) : undefined
    const saved = script && files.get(places.pathOf(script, command.workdir))
    if (saved) report(saved, command)
    const download = hasTrait(command.program, 'downloads') ? command : (piped ?? held ?? carrying.get(command))
    if (!download) continue
    carrying.set(command, download)
    for (const file of filesWrittenBy(command, read)) files.set(file, download)
    if (!command.program) for (const name of Object.keys(command.env)) variables.set(name, download)
    if (substitutedInto && runsSubstitution(substitutedInto)) report(download, substitutedInto)
    else if (substitutedInto) carrying.set(substitutedInto, download)
  }
  return harms
}
