import type { ShellCommand, ShellWord } from '../toolcall/shell/command.js'
import { readOptions } from '../toolcall/shell/options.js'
import { literal } from '../toolcall/shell/words.js'
import { programName, unwrap } from '../toolcall/shell/wrappers.js'

/** Programs that start another, with the subcommands after which they do. No subcommand is needed for `''`. */
const LAUNCHERS = new Map([
  ['npx', ['']],
  ['bunx', ['']],
  ['uvx', ['']],
  ['corepack', ['']],
  ['dotenv', ['']],
  ['cross-env', ['']],
  ['env-cmd', ['']],
  ['npm', ['exec', 'x']],
  ['pnpm', ['exec', 'dlx']],
  ['yarn', ['exec', 'dlx', 'run']],
  ['bun', ['x', 'run']],
  ['bundle', ['exec']],
  ...'uv poetry pipenv pipx pdm hatch rye conda railway'.split(' ').map((name): [string, string[]] => [name, ['run']]),
])
const VALUED = '-p -e -w -C -F --package --with --from --filter --python --project --directory --dir --cwd --env-file'
const OWN_VALUED = new Map([
  ['pnpm', '-C -F --dir --filter --package'],
  ['conda', '-n -p --name --prefix'],
  ['env-cmd', '-e -f --file'],
])
/** They supply secrets or tools to what follows `--`. */
const SUPPLIERS = /^(aws-vault|doppler|op|infisical|dotenvx?|chamber|mise)$/
/** These run any installed program that is named in place of a subcommand. */
const RUNS_BINARIES = /^(pnpm|yarn|bun)$/
/** Their own subcommands and the usual scripts, which other programs share a name with, and scripts such as `db:seed`. */
const NO_BINARY =
  /^(i|install|add|remove|rm|link|ln|unlink|patch|ls|list|view|fetch|env|exec|run|import|node|npm|test|start|serve|build|deploy|publish)$|[:./]/
const MAX_LAUNCHERS = 6

function launchedWords({ program, argv, launcher }: ShellCommand): ShellWord[] {
  const dashes = SUPPLIERS.test(program) ? argv.findIndex(({ value }) => value === '--') : -1
  if (dashes >= 0) return argv.slice(dashes + 1)
  const verbs = /^python[\d.]*$/.test(program) && argv[0]?.value === '-m' ? [''] : LAUNCHERS.get(program)
  // The shell reader has peeled off the wrappers that stand before a launcher, but not those behind it.
  if (!verbs) return (launcher && unwrap([literal(program), ...argv])?.words) || []
  const valued = OWN_VALUED.get(program) ?? VALUED
  const skipOptions = (words: ShellWord[]) => readOptions(words, { valued, leading: true }).operands
  const operands = skipOptions(argv)
  if (verbs.includes('')) return operands
  const named = program === 'yarn' && operands[0]?.value === 'workspace' ? operands.slice(2) : operands
  const verb = named[0]?.value ?? ''
  const words = verbs.includes(verb) ? skipOptions(named.slice(1)) : undefined
  if (!RUNS_BINARIES.test(program) || (words && verb !== 'run')) return words ?? []
  const binary = words ?? named
  return NO_BINARY.test(binary[0]?.value ?? '') ? [] : binary
}

function launchedBy(launcher: ShellCommand, aliased: Aliased): ShellCommand | undefined {
  const words = aliased(launcher) ?? launchedWords(launcher)
  const start = words.findIndex(({ value }) => !/^\w+=/.test(value))
  const [name, ...rest] = words.slice(start)
  if (!name || start < 0) return undefined
  const assignments = words.slice(0, start).map(({ value }) => value.split(/=(.*)/s, 2))
  return {
    ...launcher,
    program: programName(name.value).replace(/@.*/, ''),
    path: name.value,
    args: rest,
    argv: rest,
    env: { ...launcher.env, ...Object.fromEntries(assignments) },
    wrappers: [...launcher.wrappers, launcher.program],
    launcher,
  }
}

/** The words that a command stands for, if it uses an alias. */
export type Aliased = (command: ShellCommand) => ShellWord[] | undefined

/** A command, and what it starts when it is `npx`, `uv run` or the like. */
export function withLaunched(command: ShellCommand, aliased: Aliased, depth = 0): ShellCommand[] {
  const launched = depth < MAX_LAUNCHERS ? launchedBy(command, aliased) : undefined
  return launched ? [command, ...withLaunched(launched, aliased, depth + 1)] : [command]
}
