import { isCredentialFile, mayNameCredentialFile } from '../credential-files.js'
import { commandOf, fileOf, isEdit, type ToolUse } from '../parameters.js'
import { REDACTED } from '../redact.js'
import type { ShellCommand } from '../shell/command.js'
import { parseShell } from '../shell/parse.js'
import { namesSecret } from './names.js'
import { MAY_PRINT_SECRET, printsBareSecret } from './secret-printers.js'

const READER =
  /^(b?cat|bat|tac|nl|head|tail|less|more|cut|sort|uniq|tr|rev|paste|column|fold|strings|xxd|od|hexdump|base64|diff|comm|tee|dd|xargs|find|openssl|type|gc|Get-Content|Select-String)$/
/** Their first operand is a pattern or a program, and not a file. */
const FILTER = /^([ef]?grep|rg|ag|sed|g?awk|[jy]q)$/
const INTERPRETER = /^(python[\d.]*|node|bun|ruby|perl|php)$/
const CONTENT_FIELD = /^(content|contents|text|old_string|new_string|new_source|edits|patch|diff|input|data)$/

const namesFile = (word: string) => isCredentialFile(word.replace(/^.*[=:]/s, ''))
const valuesOf = ({ args }: ShellCommand) => args.map((arg) => arg.value)
const redirected = ({ redirects }: ShellCommand, operator: RegExp) =>
  redirects.some((redirect) => operator.test(redirect.operator) && namesFile(redirect.target.value))

function printsSecret(command: ShellCommand): boolean {
  const { program, substitutedInto } = command
  if (substitutedInto && !/^(echo|printf|diff|cat)$/.test(substitutedInto.program)) return false
  const args = valuesOf(command)
  if (program === 'printenv') return args.some(namesSecret)
  if (program === 'echo' || program === 'printf') {
    return [...args.join(' ').matchAll(/\$\{?(\w+)/g)].some(([, name = '']) => namesSecret(name))
  }
  if (printsBareSecret(command)) return true
  if (INTERPRETER.test(program)) {
    const source = [...args, command.stdin].join(' ')
    return [...source.matchAll(/(?:open|read\w*|Path|dotenv_values)\(["']([^"'\s]+)/g)].some(([, path = '']) =>
      namesFile(path),
    )
  }
  if (program === 'git') return args.some((arg) => /^(show|diff|blame|grep|-p)$/.test(arg)) && args.some(namesFile)
  if (program === 'find' && !args.includes('-exec')) return false
  const pattern = FILTER.test(program) ? args.findIndex((arg) => !arg.startsWith('-')) : -1
  if (pattern < 0 && !READER.test(program)) return redirected(command, /^<$/) && program === 'read'
  // `argv` has the line's own variables and loop values filled in, and `cd ~/.aws` makes a plain name a credential file's.
  const isRead = (word: string) =>
    !word.startsWith('--exclude') &&
    (namesFile(word) || (!/^[-\d]/.test(word) && namesFile(`${command.workdir}/${word}`)))
  const operands = [args, command.argv.map(({ value }) => value)].flatMap((words) =>
    words.filter((_, index) => index !== pattern),
  )
  return operands.some(isRead) || redirected(command, /^<$/)
}

const sourcesFile = (command: ShellCommand) =>
  /^(source|\.)$/.test(command.program) && valuesOf(command).some(namesFile)

const printsVariables = ({ program, args }: ShellCommand) =>
  /^(env|printenv)$/.test(program) ||
  (/^(echo|printf)$/.test(program) && args.some(({ text }) => /\$\{?[A-Z]/.test(text)))

/** Two quick tests spare nearly every command the parser. */
const commandsIn = (line: string) =>
  mayNameCredentialFile(line) || MAY_PRINT_SECRET.test(line) ? parseShell(line).commands : []

const targetsFile = (use: ToolUse): boolean =>
  use.tool !== 'Glob' &&
  [fileOf(use), use.parameters.path, use.parameters.glob, use.parameters.paths]
    .flat()
    .some((path) => typeof path === 'string' && isCredentialFile(path))

/** Whether the output may hold a credential file's content, or a secret with nothing around it to know it by. */
export function exposesCredentials(use: ToolUse): boolean {
  const line = commandOf(use)
  if (line === undefined) return targetsFile(use)
  const commands = commandsIn(line)
  return commands.some(printsSecret) || (commands.some(sourcesFile) && commands.some(printsVariables))
}

/** The parts of a command line that it writes into a credential file. */
function writtenBy(command: ShellCommand): [text: string, replacement: string][] {
  const { program, text, args, stdin, pipedFrom } = command
  const asOperand = /^(tee|sed)$/.test(program) && valuesOf(command).some(namesFile)
  if (!asOperand && !redirected(command, />/)) return []
  const source = program === 'tee' && pipedFrom ? pipedFrom : command
  const body = (stdin ?? source.stdin)?.trim()
  if (body) return [[body, REDACTED]]
  const words = program === 'sed' ? args.filter((arg) => /^s\W/.test(arg.value)) : source.args
  if (program !== 'sed' && !/^(echo|printf)$/.test(source.program)) return []
  const written = words.filter((word) => !/^-[neE]+$/.test(word.value) && !/\$\(|`/.test(word.text))
  const whole = program === 'sed' ? text : source.text
  const start = whole.indexOf(source.program) + source.program.length
  const rest = written.reduce((kept, word) => kept.replace(` ${word.text}`, ` ${REDACTED}`), whole.slice(start))
  return [[whole, whole.slice(0, start) + rest]]
}

/** The parameters without what they put into a credential file. */
export function withoutCredentialContent(use: ToolUse): ToolUse['parameters'] {
  const line = commandOf(use)
  if (line !== undefined) {
    if (!mayNameCredentialFile(line)) return use.parameters
    const parts = parseShell(line).commands.flatMap(writtenBy)
    const command = parts.reduce((kept, [text, replacement]) => kept.replace(text, () => replacement), line)
    return { ...use.parameters, command }
  }
  if (!targetsFile(use)) return use.parameters
  const isContent = (key: string, value: unknown) =>
    CONTENT_FIELD.test(key) || (isEdit(use) && typeof value === 'string' && value !== fileOf(use))
  return Object.fromEntries(
    Object.entries(use.parameters).map(([key, value]) => [key, isContent(key, value) ? REDACTED : value]),
  )
}
