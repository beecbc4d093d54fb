import { gitOf } from './git.js'
import { readOptions, valuesOf } from './options.js'
import { inputOf, outputOf } from './output.js'
import { hasTrait, isShell, isSourcing } from './programs.js'
import type { ShellCommand, ShellWord } from './shell/command.js'
import { literal } from './shell/words.js'

/** Shell source that a program is handed to run. */
export interface InnerScript {
  source: string
  /** Bash, unless this says otherwise. */
  shell?: 'powershell' | 'cmd'
  remote?: boolean
  /** Its `$0`, `$1` and so on. */
  parameters?: ShellWord[]
  /** The command whose output takes the place of `{}`. */
  fedBy?: ShellCommand
}

/** The text of a script file, or of a `<(…)`, where the line itself holds it. */
export type FileReader = (file: ShellWord) => string | undefined

const SSH_VALUED = '-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w'
const PARALLEL_VALUED =
  '-j -n -N -L -P -S -a -d -C -I --jobs --results --joblog --delay --timeout --retries --halt --load --memfree --tmpdir ' +
  '--workdir --colsep --delimiter --max-args --arg-file --sshlogin --tagstring --env'
const CONTAINER_VALUED =
  '-e -u -w -v -p -c -n -h -l -m --env --env-file --user --workdir --volume --name --network --entrypoint ' +
  '--container --namespace --platform --publish --mount --label --add-host'

const joined = (words: ShellWord[]): string => valuesOf(words).join(' ')
const requoted = (words: ShellWord[]): string => words.map((word) => word.text).join(' ')
const local = (source: string | undefined): InnerScript[] => (source ? [{ source }] : [])

const commandOption = (words: ShellWord[]) =>
  readOptions(words, { valued: '-c --command' }).values('-c', '--command')[0]?.value

/** How a shell is told what to run: inline with `-c`, from a file, or from stdin. */
export function shellInput({ argv }: Pick<ShellCommand, 'argv'>): {
  inline?: ShellWord[]
  file?: ShellWord
  stdin?: boolean
} {
  const words = argv.map((word) => ({ ...word, value: word.value.replace(/^\+(?=\w)/, '-') }))
  const options = readOptions(words, { valued: '-o -O --rcfile --init-file', leading: true })
  const [file] = options.operands
  if (options.has('-n', '--version')) return {}
  if (options.has('-c')) return { inline: options.operands }
  return !file || options.has('-s') || /^(-|\/dev\/stdin)$/.test(file.value) ? { stdin: true } : { file }
}

/** What `ssh` is given to run. Without any, it starts a shell. */
export function sshCommand({ argv }: ShellCommand): ShellWord[] {
  const operands = (words: ShellWord[]) => readOptions(words, { valued: SSH_VALUED, leading: true }).operands
  return operands(operands(argv).slice(1))
}

function ofShell(command: ShellCommand, readFile: FileReader): InnerScript[] {
  const { inline, file, stdin } = shellInput(command)
  if (inline?.[0]) return [{ source: inline[0].value, parameters: inline.slice(1) }]
  return local(stdin ? inputOf(command)?.value : file && readFile(file))
}

/** Several words make one line again, as Windows passes them on. */
const windowsLine = (words: ShellWord[]): string =>
  words.length === 1 ? joined(words) : words.map(({ value }) => (/\s/.test(value) ? `"${value}"` : value)).join(' ')

const POWERSHELL_VALUED = /^-(ex\w*|ep|wd|wo\w*|w|wi\w*|o|of|ou\w*|if|inp\w*|config\w*|settings\w*)$/i

/** How PowerShell is told what to run. Its options may be cut short: `-c`, `-enc`. */
export function powerShellInput({ program, argv }: ShellCommand): { inline?: string; stdin?: boolean } {
  for (const [index, { value }] of argv.entries()) {
    const rest = argv.slice(index + 1)
    if (/^[-/]c(o|om\w*)?$/i.test(value)) return joined(rest) === '-' ? { stdin: true } : { inline: joined(rest) }
    if (/^-e(c|n\w*)?$/i.test(value)) return { inline: Buffer.from(rest[0]?.value ?? '', 'base64').toString('utf16le') }
    if (/^-(f|file|v|version)$/i.test(value)) return {}
    if (value.startsWith('-') || POWERSHELL_VALUED.test(argv[index - 1]?.value ?? '')) continue
    // A bare word is a script's name to pwsh, and a command to Windows PowerShell.
    return program === 'pwsh' ? {} : { inline: joined(argv.slice(index)) }
  }
  return { stdin: true }
}

/** `osascript -e 'do shell script "rm a"'`, and Terminal's `do script`. */
const ofAppleScript = (script: string): InnerScript[] =>
  [...script.matchAll(/\bdo ?(?:shell ?)?script[ (]+"((?:[^"\\]|\\.)*)"/gi)].flatMap(([, line = '']) =>
    local(line.replace(/\\(["\\])/g, '$1')),
  )

function ofFind(command: ShellCommand): InnerScript[] {
  const actions: ShellWord[][] = []
  let action: ShellWord[] | undefined
  for (const word of command.args) {
    if (action && /^[;+]$/.test(word.value)) action = undefined
    else if (action) action.push(word)
    else if (/^-(exec|ok)(dir)?$/.test(word.value)) {
      action = []
      actions.push(action)
    }
  }
  return actions.map((words) => ({ source: requoted(words), fedBy: command }))
}

/** `parallel rm -r {} ::: a b` is `rm -r a b`. Without `:::`, the names come from the pipe. */
function ofParallel({ argv, pipedFrom }: ShellCommand): InnerScript[] {
  const { operands } = readOptions(argv, { valued: PARALLEL_VALUED, leading: true })
  const end = operands.findIndex(({ value }) => value.startsWith(':::'))
  const template = joined(end < 0 ? operands : operands.slice(0, end))
  const filled = (names: string) =>
    template.includes('{}') ? template.replaceAll('{}', () => names) : `${template} ${names}`
  if (end >= 0) return local(filled(requoted(operands.slice(end).filter(({ value }) => !value.startsWith(':::')))))
  const piped = pipedFrom && outputOf(pipedFrom)?.value
  return [piped ? { source: filled(piped.trim().replace(/\s+/g, ' ')) } : { source: filled('{}'), fedBy: pipedFrom }]
}

function ofContainer({ program, args, stdin }: ShellCommand): InnerScript[] {
  const verb = args.findIndex((word) => word.value === 'exec' || word.value === 'run')
  if (verb < 0) return []
  const dashes = hasTrait(program, 'containers') ? -1 : args.findIndex((word) => word.value === '--')
  const words =
    dashes >= 0
      ? args.slice(dashes + 1)
      : readOptions(args.slice(verb + 1), { valued: CONTAINER_VALUED, leading: true }).operands.slice(1)
  return [{ source: words.length === 1 && isShell(joined(words)) ? (stdin ?? '') : requoted(words), remote: true }]
}

function ofGit(command: ShellCommand): InnerScript[] {
  const git = gitOf(command)
  if (!git) return []
  const { verb, words, options, globals } = git
  const alias = valuesOf(globals.values('-c')).find((setting) => setting.startsWith(`alias.${verb}=`))
  if (alias) return local(`${alias.replace(/^[^=]*=/, 'git ').replace(/^git !/, '')} ${requoted(words)}`)
  if (/^(submodule foreach|bisect run)$/.test(`${verb} ${words[0]?.value}`)) {
    return local(joined(readOptions(words.slice(1), { leading: true }).operands))
  }
  return verb === 'rebase' ? options.values('-x', '--exec').flatMap(({ value }) => local(value)) : []
}

/** What `bash -c`, `eval`, `find -exec`, `ssh host …`, `docker exec box …` and their like would run. */
export function innerScripts(command: ShellCommand, readFile: FileReader): InnerScript[] {
  const { program, argv, path } = command
  const operands = (valued: string) => readOptions(argv, { valued, leading: true }).operands
  if (isSourcing(program)) return ofShell(command, readFile)
  if (hasTrait(program, 'entersContainers')) return ofContainer(command)
  switch (program) {
    case 'eval':
      return local(joined(argv))
    case 'trap':
      return local(argv.length > 1 ? operands('')[0]?.value : undefined)
    case 'watch':
      return local(joined(operands('-n --interval')))
    case 'sudo': {
      // Left unpeeled only when it starts a shell, or runs nothing.
      const options = readOptions(argv, { valued: '-u -g --user --group', leading: true })
      const script = () => joined(options.operands) || inputOf(command)?.value
      return options.has('-s', '-i', '--shell', '--login') ? local(script()) : []
    }
    case 'su':
    case 'runuser':
      return local(commandOption(argv) ?? inputOf(command)?.value)
    case 'script': {
      // On macOS the command follows the log's name: `script -q /dev/null make`.
      const [, ...words] = operands('-c --command -t -T')
      return local(words[0] && !words[0].value.startsWith('-') ? requoted(words) : commandOption(argv))
    }
    case 'osascript':
      return ofAppleScript(joined(argv) + (inputOf(command)?.value ?? ''))
    case 'pwsh':
    case 'powershell': {
      const { inline, stdin } = powerShellInput(command)
      return local(stdin ? inputOf(command)?.value : inline).map((inner) => ({ ...inner, shell: 'powershell' }))
    }
    case 'cmd': {
      // Git Bash needs the slash doubled.
      const start = argv.findIndex(({ value }) => /^\/\/?[ck]$/i.test(value))
      return start < 0 ? [] : [{ source: windowsLine(argv.slice(start + 1)), shell: 'cmd' }]
    }
    case 'flock':
      return local(commandOption(argv))
    case 'npx':
      return local(commandOption(argv.slice(0, 2)))
    case 'parallel':
      return ofParallel(command)
    case 'ssh': {
      const words = sshCommand(command)
      const readsStdin = !words.length || /^(sudo )?(ba)?sh( -s)?$/.test(joined(words))
      return [{ source: readsStdin ? (inputOf(command)?.value ?? '') : joined(words), remote: true }]
    }
    case 'find':
      return ofFind(command)
    case 'git':
      return ofGit(command)
    default:
      return path.includes('/') && /\.sh$/.test(path) ? local(readFile(literal(path))) : []
  }
}
