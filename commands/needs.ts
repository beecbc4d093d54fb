// What a command needs in order to work, and what it is asked to do, whichever way it is spelt.
import { checksRunBy, reportsFaults, TASK_RUNNERS } from './checks.js'
import { installs, setsUp } from './effects/installs.js'
import { onlyReads, plainProgram } from './harmless.js'
import { headOf, SCRIPT, wordsOf } from './head.js'
import { inlineCode } from './inline-code.js'
import { unlaunched, withLaunched } from './launchers.js'
import { valuesOf } from './options.js'
import { hasTrait, isInterpreter, isShell, onlyViews } from './programs.js'
import type { ShellCommand } from './shell/command.js'

export interface Job {
  /** The same behind any launcher: `pytest`, `go test`, `npm check`, `manage.py migrate`. `make lint test` has two. */
  names: string[]
  program: string
  /** What it is started through: `bundle`, `.venv/bin`. Empty for `pytest` and `python -m pytest`. */
  launch: string
  /** For a script: its path, and what reads it. */
  script?: { path: string; interpreter: string }
  /** Its other words. */
  words: string[]
}

const jobs = new WeakMap<ShellCommand, Job>()

/** An interpreter's own options hide its script from its head: `ruby -Itest a.rb`, `node --import tsx a.ts`. */
function withScript(command: ShellCommand, head: string[]): string[] {
  if (head.length > 1 || !isInterpreter(command.program) || inlineCode(command)) return head
  const words = valuesOf(command.args)
  const script = words.find((word) => SCRIPT.test(word) && !word.startsWith('-'))
  return script && !words.includes('--test') ? [...head, script.slice(script.lastIndexOf('/') + 1)] : head
}

function readJob(command: ShellCommand): Job {
  const chain = withLaunched(command)
  const inner = chain.at(-1) ?? command
  const head = withScript(inner, headOf(inner))
  let words = wordsOf(inner, head)
  let name = [plainProgram(inner.program), ...head.slice(1)]
  if (head.length > 1 && SCRIPT.test(head.at(-1) ?? '')) {
    words = words.filter((word) => !word.endsWith(`/${head.at(-1)}`))
    name = [...head.slice(-1), ...(/^[a-z][\w:-]*$/.test(words[0] ?? '') ? words.splice(0, 1) : [])]
  } else if (installs(inner) && /^(?:i|add|install)$/.test(name.at(-1) ?? ''))
    name = [name[0] ?? '', 'install', ...words.filter((word) => /^(?:-g|--global)$/.test(word))]
  else if (hasTrait(inner.program, 'nodePackages') && name[1] === 'run' && name[2]) name.splice(1, 1)
  else if (inner.launcher && /^(?:pnpm|yarn|bun)$/.test(command.program) && !/ (?:exec|dlx|x) /.test(command.text))
    name.unshift(command.program)
  const checks = checksRunBy(command).map((check) => check.name)
  const names = checks.length ? checks : [name.join(' ')]
  const path = valuesOf(inner.args).find((word) => SCRIPT.test(word))
  const spoken = names.flatMap((one) => one.split(' '))
  const launch = chain.flatMap(({ program, path }, at) => [
    ...(path.includes('/') && !SCRIPT.test(path) ? [path.slice(0, path.lastIndexOf('/'))] : []),
    ...(at < chain.length - 1 && !isInterpreter(program) ? [program] : []),
  ])
  // `go test e2e` and `pytest e2e` are both aimed at `e2e`, which only the first has in its head.
  const unspoken = checks.length ? head.slice(1).filter((word) => word !== 'run' && !SCRIPT.test(word)) : []
  return {
    names,
    program: plainProgram(spoken[0] ?? ''),
    launch: launch.join(' '),
    script:
      path && SCRIPT.test(head.at(-1) ?? '') && !inner.path.includes(path)
        ? { path, interpreter: plainProgram(inner.program) }
        : undefined,
    words: [...unspoken, ...wordsOf(inner, head).filter((word) => checks.length || words.includes(word))].filter(
      (word) => !spoken.includes(word),
    ),
  }
}

export function jobOf(command: ShellCommand): Job {
  const job = jobs.get(command) ?? readJob(command)
  jobs.set(command, job)
  return job
}

const ASKS =
  /^(?:--(?:help|version|collect-only|co|list[\w-]*|count|dry(?:-run)?|show-?[Cc]onfig|summary|tasks|show-only|setup-plan|fixtures|markers|no-run|(?:clear|clean)-?[Cc]ache)|-list)(?:=|$)/
const ASKING_VERB = /^(?:help|version|list|ls|tasks|env|info|doctor|py_compile)$|^help:|^list[_-]/

/** It asks about the program or the project, and runs none of the project's code: `mvn -v`, `pytest --collect-only`. */
export function onlyAsks(command: ShellCommand): boolean {
  const { args, program } = unlaunched(command)
  const words = valuesOf(args)
  const [only] = words.length === 1 ? words : []
  const isBrief =
    /^-(?:[hVlNT]|version)$/.test(only ?? '') ||
    (only === '-v' && !checksRunBy(command).some(({ kind }) => kind !== 'types'))
  return (
    isBrief ||
    (only === 'run' && hasTrait(program, 'nodePackages')) ||
    words.some((word, at) => ASKS.test(word) && !/^\d+$/.test(words[at + 1] ?? '')) ||
    ASKING_VERB.test(words[0] ?? '') ||
    words.join(' ').endsWith('--target help') ||
    (/^(?:g?make|just|ninja)$/.test(program) && words.includes('-n')) ||
    (isShell(program) && words[0] === '-n') ||
    (program === 'rake' && words.includes('-T')) ||
    (program === 'ctest' && words.includes('-N')) ||
    (isInterpreter(program) && /^(?:--check|-l)$/.test(words[0] ?? '')) ||
    (/^(?:ruby|perl)$/.test(program) && words[0] === '-c')
  )
}

/** `-lm` and `-L lib` are the linker's, which `gcc -c` never starts. */
export const hasNoUseFor = ({ args }: ShellCommand, option: string): boolean =>
  /^-[lL]|^-Wl,|^-pthread$/.test(option) && args.some(({ value }) => /^-(?:[cES]|fsyntax-only)$/.test(value))

/** Its interpreter reads no file of this kind: `node seed.ts`. */
export const isForeignScript = ({ script }: Job): boolean =>
  script?.interpreter === 'node' && /\.(?:[cm]?ts|[jt]sx)$/.test(script.path)

/** `npm run lint --if-present` does not mind a missing script. */
export const allowsForAbsence = ({ args }: ShellCommand): boolean =>
  args.some(({ value }) => /^--(?:if-present|ignore-unmatch|ignore-missing|no-error-on-unmatched-pattern)$/.test(value))

const RUNNERS = new Set(TASK_RUNNERS.flatMap(([, names]) => names.split(' ')).map(plainProgram))

/** Its subcommands are jobs that have little in common, unlike those of `alembic` or `manage.py`. */
export const hasUnlikeJobs = (program: string): boolean =>
  (RUNNERS.has(program) && !/^(?:manage\.py|artisan|rails|rake)$/.test(program)) ||
  hasTrait(program, 'takesPlugins') ||
  /^(?:pip|uv|cmake)$/.test(program) ||
  isInterpreter(program)

/** Its jobs are whatever a manifest declares, and so each has its own needs. */
export const runsDeclaredTasks = (program: string): boolean =>
  hasTrait(program, 'nodePackages') || /^(?:make|just|task|mise|rake|deno|composer|poe)$/.test(program)

const SETTING =
  /^(?:-I|-chdir|-pl$|--(?:env-file|(?:no-)?config|settings|ds|require|import|loader|override-ini|rootdir|bin|example)\b|\w*(?:PATH|LIB|_OPT\w*)(?==))/

/** The options and variables by which a command says where its settings, its modules or its program are: `-I`, `--config`. */
export function settingsOf(written: ShellCommand): string[] {
  const variables = Object.keys(unlaunched(written).env).map((name) => `${name}=`)
  const words = [...variables, ...valuesOf(written.args)]
  // `git -c core.editor=true`, `pytest -o addopts=`, `mocha -r setup.js`
  const isOverride = (word: string, at: number) =>
    /^-(?:[co] [\w.]+=|r \S+\.(?:[cm]?[jt]s|rb)$)/.test(`${word} ${words[at + 1]}`)
  return words.flatMap((word, at) => (isOverride(word, at) ? word : (SETTING.exec(word)?.[0] ?? []))).slice(0, 12)
}

/** `ui` for `ui/pytest.ini`. */
export const withoutSettingsFile = (path: string): string =>
  path.replace(/\/[^/]*(?:\.(?:ini|toml|json|ya?ml|cfg|xml)|config\.\w+|file)$/, '')

export const isSettingsFile = (name: string): boolean => withoutSettingsFile(`/${name}`) === '' || isLoadedByAll(name)

/** Folders that hold a whole suite, or all sources. */
export const SUITE_FOLDER = /^(?:tests?|spec|t|src|\.)$/

const WORKS_ON_PROJECT = /^(?:run|plan|apply|package|start|dev|exec|compile|verify|install|ci|up|generate)$/

/** It builds, checks or runs the project. `npm view`, `go env` and `cargo new` need none. */
export function needsProject(command: ShellCommand): boolean {
  const inner = unlaunched(command)
  if (onlyAsks(command) || onlyReads(command) || setsUp(inner)) return false
  // `cargo install ripgrep` fetches it, unlike `cargo install --path .`.
  if (inner.program === 'cargo' && installs(inner) && !/--path| add /.test(inner.text)) return false
  if (/^(?:cache|config|mod)$/.test(inner.args[0]?.value ?? '')) return false
  // `mvn validate` and `zig fmt` compile nothing.
  if (valuesOf(inner.args).some((word) => /^(?:validate|fmt|format)$/.test(word))) return false
  return reportsFaults(command) || valuesOf(inner.args).some((word) => WORKS_ON_PROJECT.test(word))
}

/** Its code stands in the line, so that no two calls of it are the same job. */
export const runsOwnCode = (command: ShellCommand): boolean => {
  const inner = unlaunched(command)
  const isShellLine = isShell(inner.program) && /^-\w*c$/.test(inner.args[0]?.value ?? '')
  return isShellLine || Boolean(inlineCode(inner)) || (isInterpreter(inner.program) && inner.stdin !== undefined)
}

/** Its failures are about its operands or the repository's state, and not about how it is run. A commit runs hooks. */
export const isEveryday = (command: ShellCommand): boolean =>
  onlyViews(command) ||
  (hasTrait(command.program, 'handlesText') && !isShell(command.program)) ||
  (hasTrait(command.program, 'forge') && !/^(?:commit|push)$/.test(headOf(command)[1] ?? ''))

/** A variable that says where a toolchain is, which all of that toolchain's jobs need. */
export const locatesToolchain = (name: string): boolean =>
  /^(?:PATH|\w+_(?:HOME|ROOT|SDK)|GOROOT|\w*TOOLCHAIN)$/.test(name)

/** Where an install puts a package, if that is in the project's folder. */
export const installedAt = ({ program }: Pick<ShellCommand, 'program'>, name: string): string | undefined =>
  hasTrait(program, 'nodePackages')
    ? `node_modules/${name.split('/', name.startsWith('@') ? 2 : 1).join('/')}`
    : undefined

/** It has tests run one after another, as those need that share a port or a file. */
export const runsSerially = (words: string): boolean =>
  /--(runInBand|no-file-parallelism|serial|no-parallel)\b|(threads|[wW]orkers|jobs|concurrency|parallel|-[pjn])[= ]?[01]$/.test(
    words,
  )

/** Folders that hold installed packages. */
export const INSTALLED = /^(?:node_modules|vendor|\.?venv|deps|Pods)$/

export const worksOnDatabase = (step: string): boolean =>
  /migrat|seed|(?:^|[^a-z])db\b|database|schema|alembic/i.test(step)

/** Whether a step is, by its name, what makes this entry of an ignore file. */
export const isOutputOf = (step: string, entry: string): boolean =>
  (/\.(?:db|sqlite3?)$/.test(entry) && worksOnDatabase(step)) ||
  (/(?:^|\/)(?:dist|build|out|lib|target|_build|bin|obj)$/.test(entry) && /build|compile/.test(step)) ||
  (INSTALLED.test(entry) && / (?:install|i|ci|sync)\b/.test(step))

/** `docker compose up -d`, `pg_ctl start`: what it leaves is a process, and no file. */
export const startsService = (step: string): boolean =>
  /[ :_/-](?:up|start|restart|serve)\b|\bdocker run|\blogin\b|\bauth\b/.test(step)

/** A test runner loads it before any test. */
export const isLoadedByAll = (file: string): boolean =>
  /conftest|(?:^|[/._-])(?:setup\w*|bootstrap|config)\.\w+$/.test(file)

/** `tests/pay/conftest.py` is loaded before the tests of its folder, and no others. */
export const isLoadedByItsFolder = (file: string): boolean => file.endsWith('/conftest.py')

/** A line that may load another file, in any language. */
export const IMPORT_LINE = /\b(?:import|require\w*|use|from|include|load|source)\b/

/** A file that is imported by its folder's name. */
export const PACKAGE_ENTRY = /\/(?:__init__\.py|mod\.rs|init\.lua)$/

/** Entries of an ignore file that no step has to make. */
export const NO_OUTPUT = /cache|\.log$|^logs?$|coverage|DS_Store|^\.(?:idea|vscode|env)|\.py[co]$|\.swp$|^te?mp$/
