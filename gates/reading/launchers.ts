import type { ShellCommand } from '../../toolcall/shell/command.js'
import { readOptions } from '../../toolcall/shell/options.js'
import { programName } from '../../toolcall/shell/wrappers.js'

/** Programs that start another, with the subcommands after which they do. No subcommand is needed for `''`. */
const LAUNCHERS = new Map([
  ['npx', ['']],
  ['bunx', ['']],
  ['uvx', ['']],
  ['corepack', ['']],
  ['dotenv', ['']],
  ['npm', ['exec', 'x']],
  ['pnpm', ['exec', 'dlx']],
  ['yarn', ['exec', 'dlx']],
  ['bun', ['x']],
  ['uv', ['run']],
  ['poetry', ['run']],
  ['pipenv', ['run']],
  ['pipx', ['run']],
  ['bundle', ['exec']],
])
const VALUED = '-p -e -w -C --package --with --from --filter --python --project --directory --env-file'
const MAX_LAUNCHERS = 4

function launchedBy(command: ShellCommand): ShellCommand | undefined {
  const { program, argv } = command
  const verbs = /^python[\d.]*$/.test(program) && argv[0]?.value === '-m' ? [''] : LAUNCHERS.get(program)
  if (!verbs) return undefined
  const skipOptions = (words: typeof argv) => readOptions(words, { valued: VALUED, leading: true }).operands
  const operands = skipOptions(argv)
  const [name, ...rest] = verbs.includes('')
    ? operands
    : verbs.includes(operands[0]?.value ?? '')
      ? skipOptions(operands.slice(1))
      : []
  if (!name) return undefined
  const wrappers = [...command.wrappers, program]
  return {
    ...command,
    program: programName(name.value).replace(/@.*/, ''),
    path: name.value,
    args: rest,
    argv: rest,
    wrappers,
  }
}

/** A command, and what it starts when it is `npx`, `uv run` or the like. */
export function withLaunched(command: ShellCommand, depth = 0): ShellCommand[] {
  const launched = depth < MAX_LAUNCHERS ? launchedBy(command) : undefined
  return launched ? [command, ...withLaunched(launched, depth + 1)] : [command]
}
