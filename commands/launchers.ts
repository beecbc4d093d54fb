import { readOptions, valuesOf } from './options.js'
import { isInterpreter, isKnownProgram, isShell } from './programs.js'
import type { ShellCommand, ShellWord } from './shell/command.js'
import { literal } from './shell/words.js'
import { programName, unwrap } from './wrappers.js'

/**
 * Programs that start another. After the name come the words that lead to it: `--` anywhere among the arguments,
 * and `*` for an installed program that stands in place of a subcommand. An example's last word is what it starts.
 */
export const LAUNCHERS: [form: string, example: string][] = [
  ['npx', 'npx -y -p typescript tsc'],
  ['pnpx', 'pnpx prisma'],
  ['bunx', 'bunx vitest'],
  ['uvx', 'uvx --from httpie http'],
  ['corepack', 'corepack npm'],
  ['cross-env', 'cross-env CI=1 jest'],
  ['env-cmd', 'env-cmd -f .env.ci jest'],
  ['nyc', 'nyc mocha'],
  ['c8', 'c8 ava'],
  ['xvfb-run', 'xvfb-run -a playwright'],
  ['xcrun', 'xcrun --sdk iphoneos clang'],
  ['arch', 'arch -arm64e brew'],
  ['rtk proxy', 'rtk proxy gh'],
  ['rtk', 'rtk gh'],
  ['python -m', 'python3.12 -u -m pytest'],
  ['coverage run', 'coverage run -m pytest'],
  ['npm exec', 'npm exec -- prisma'],
  ['npm x', 'npm x prisma'],
  ['pnpm exec', 'pnpm --filter api exec vitest'],
  ['pnpm dlx', 'pnpm dlx prisma'],
  ['pnpm *', 'pnpm -w prisma'],
  ['yarn exec', 'yarn exec jest'],
  ['yarn dlx', 'yarn dlx prisma'],
  ['yarn run *', 'yarn run jest'],
  ['yarn *', 'yarn workspace api prisma'],
  ['bun x', 'bun x tsc'],
  ['bun run *', 'bun run tsc'],
  ['bun *', 'bun prisma'],
  ['bundle exec', 'bundle exec rspec'],
  ['composer exec', 'composer exec phpunit'],
  ['go tool', 'go tool goose'],
  ['uv run', 'uv run --with x pytest'],
  ['uv tool run', 'uv tool run ruff'],
  ['poetry run', 'poetry run alembic'],
  ['pipenv run', 'pipenv run flask'],
  ['pipx run', 'pipx run black'],
  ['pdm run', 'pdm run pytest'],
  ['hatch run', 'hatch run pytest'],
  ['rye run', 'rye run pytest'],
  ['pixi run', 'pixi run pytest'],
  ['conda run', 'conda run -n ml pytest'],
  ['railway run', 'railway run prisma'],
  ['dotenv --', 'dotenv -v A=1 -- prisma'],
  ['dotenv', 'dotenv -e .env.ci prisma'],
  ['dotenvx --', 'dotenvx run -- prisma'],
  ['aws-vault --', 'aws-vault exec prod -- terraform'],
  ['doppler --', 'doppler run -- prisma'],
  ['op --', 'op run --env-file=.env -- prisma'],
  ['infisical --', 'infisical run -- prisma'],
  ['chamber --', 'chamber exec shop -- rails'],
  ['mise --', 'mise exec node@22 -- tsc'],
]

const VALUED = '-p -e -w -C -F --package --with --from --filter --python --project --directory --dir --cwd --env-file'
const OWN_VALUED = new Map([
  ['pnpm', '-C -F --dir --filter --package'],
  ['conda', '-n -p --name --prefix'],
  ['env-cmd', '-e -f --file'],
  ['xcrun', '-sdk --sdk -toolchain --toolchain'],
  ['arch', '-arch'],
])
/** For `*`: `pnpm add` is a subcommand, and `pnpm build` and `pnpm db:seed` are scripts. */
const NO_BINARY =
  /^(i|install|add|remove|rm|link|ln|unlink|patch|ls|list|view|fetch|env|exec|run|import|node|npm|test|start|serve|build|deploy|publish)$|[:./]/
const MAX_LAUNCHERS = 6

const FORMS = new Map<string, string[][]>()
for (const [name = '', ...leads] of LAUNCHERS.map(([form]) => form.split(' '))) {
  FORMS.set(name, [...(FORMS.get(name) ?? []), leads])
}

const isNoAssignment = ({ value }: ShellWord): boolean => !/^\w+=/.test(value)

function behind(leads: string[], program: string, argv: ShellWord[]): ShellWord[] | undefined {
  const read = (words: ShellWord[], valued = OWN_VALUED.get(program) ?? VALUED) =>
    readOptions(words, { valued, leading: true })
  if (leads[0] === '--' || leads[0] === '-m') {
    const at = valuesOf(argv).indexOf(leads[0])
    // In `python a.py -m x`, the option is the script's.
    const isOwn = leads[0] === '--' || !read(argv.slice(0, at), '-W -X').operands.length
    return at >= 0 && isOwn ? argv.slice(at + 1) : undefined
  }
  let words = read(argv).operands
  if (program === 'yarn' && words[0]?.value === 'workspace') words = words.slice(2)
  for (const lead of leads) {
    if (lead === '*') return NO_BINARY.test(words[0]?.value ?? '') ? undefined : words
    if (words[0]?.value !== lead) return undefined
    words = read(words.slice(1)).operands
  }
  return words
}

function launchedWords(program: string, argv: ShellWord[]): ShellWord[] | undefined {
  for (const leads of FORMS.get(program.replace(/^(python[\d.]+|py)$/, 'python')) ?? []) {
    const words = behind(leads, program, argv)
    if (words) return words
  }
  return undefined
}

/** The words that a command stands for, if it uses an alias. */
export type Aliased = (command: ShellCommand) => ShellWord[] | undefined

/** Homebrew's names for the GNU tools. */
const GNU =
  /^g(rm|rmdir|mv|cp|ln|cat|tac|head|tail|tee|dd|shred|truncate|chmod|chown|install|find|grep|tar|sort|base64|printenv)$/

/** `grm` is `rm`, and so is `RM` on the disks of macOS and Windows. */
export const respelled: Aliased = ({ program, argv }) => {
  const lower = program.toLowerCase().replace(/\.exe$/, '')
  const name = GNU.exec(lower)?.[1] ?? (lower !== program && isKnownProgram(lower) ? lower : undefined)
  return name ? [literal(name), ...argv] : undefined
}

function launchedBy(launcher: ShellCommand, aliased?: Aliased): ShellCommand | undefined {
  const { program, argv } = launcher
  // The shell reader has peeled off the wrappers before a launcher, but not the one in `uv run timeout 9 pytest`.
  const words =
    aliased?.(launcher) ??
    launchedWords(program, argv) ??
    (launcher.launcher && unwrap([literal(program), ...argv])?.words)
  const start = words?.findIndex(isNoAssignment) ?? -1
  const [name, ...rest] = words?.slice(start) ?? []
  if (!words || !name || start < 0) return undefined
  const assignments = words.slice(0, start).map(({ value }) => value.split(/=(.*)/s, 2))
  return {
    ...launcher,
    program: programName(name.value).replace(/(?<=.)@.*/, ''),
    path: name.value,
    args: rest,
    argv: rest,
    env: { ...launcher.env, ...Object.fromEntries(assignments) },
    wrappers: [...launcher.wrappers, program],
    launcher,
  }
}

/** A command, then what it starts: `uv run python -m pytest`, `python -m pytest`, `pytest`. */
export function withLaunched(command: ShellCommand, aliased?: Aliased, depth = 0): ShellCommand[] {
  const launched = depth < MAX_LAUNCHERS ? launchedBy(command, aliased) : undefined
  return launched ? [command, ...withLaunched(launched, aliased, depth + 1)] : [command]
}

/** The command behind any launchers, or the command itself. */
export const unlaunched = (command: ShellCommand): ShellCommand => withLaunched(command).at(-1) ?? command

/** The same for words that were stored as text, and without an interpreter: `uv run python a.py -x` is `a.py -x`. */
export function withoutLauncher(text: string): string {
  let words = text.split(' ').map(literal)
  for (let depth = 0; depth < MAX_LAUNCHERS; depth++) {
    const [{ value: program } = literal(''), ...rest] = words
    const runsScript = (isShell(program) || isInterpreter(program)) && !/^(bun|deno)$/.test(program)
    const inner = launchedWords(program, rest) ?? (runsScript ? rest : [])
    if (!inner.length) break
    words = inner.slice(Math.max(0, inner.findIndex(isNoAssignment)))
  }
  return valuesOf(words).join(' ')
}
