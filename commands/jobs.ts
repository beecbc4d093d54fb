// What commands mean for a recipe: which start a program, which prepare for a check, and which words can be left out.
import { wordSet } from '../toolcall/text.js'
import { checksRunBy, filterOptionsOf, reportsFaults } from './checks.js'
import { installs } from './effects/installs.js'
import { gitOf } from './git.js'
import { headOf } from './head.js'
import { unlaunched } from './launchers.js'
import { hasTrait, onlyRehearses, onlyViews, spelled, writesFile } from './programs.js'
import { scriptOf } from './scripts.js'
import type { ShellCommand } from './shell/command.js'

/** Options about what one run shows or repeats. */
const INCIDENTAL_SWITCHES = wordSet(
  '-q -qq -v -vv -vvv --quiet --verbose --silent --no-header --no-summary ' +
    '--disable-warnings --no-color --nocapture --no-capture --show-output --exact --no-fail-fast --fail-fast -failfast ' +
    '--bail --exitfirst --lf --ff --last-failed --no-cov --cov --coverage -cover --summary-only --nologo --no-progress ' +
    '--clean-first --output-on-failure --statistics --pretty --color --stacktrace --info --rerun-tasks --rerun-failed -json',
)
const INCIDENTAL_VALUED = wordSet(
  '--tb --reporter --test-reporter --maxfail --durations -count --verbosity --logger ' +
    '--log-level --loglevel --output-format --message-format --format --junitxml --junit-xml --outputFile --output-path ' +
    '--basetemp --cov-report -coverprofile --max-diagnostics --seed --console',
)
const OWN_SWITCHES = new Map([
  ['pytest', wordSet('-s -x -xq -qx -xv -xvs -sv -vs -ra -rA -rf -rs')],
  ['npm', wordSet('-s')],
  ['pnpm', wordSet('-s')],
  ['make', wordSet('-s')],
  ['ctest', wordSet('-V -VV')],
])

/** How many words, from this one on, belong to one run only: 1 for `-q` and `--tb=short`, 2 for `--tb short`. */
export function incidentalWords(program: string, word: string, next = ''): number {
  const [name = ''] = word.split('=', 1)
  if (word === '-p' && next === 'no:cacheprovider') return 2
  if (program === 'dotnet' && word === '-v') return 2
  if (word === '--pretty' && /^(true|false)$/.test(next)) return 2
  if (/^-j\d+$/.test(word)) return 1
  if (INCIDENTAL_VALUED.has(name)) return name === word ? 2 : 1
  return INCIDENTAL_SWITCHES.has(name) || OWN_SWITCHES.get(program)?.has(word) ? 1 : 0
}

/** Its value is a pattern for tests' names in most runners, and no path or module. */
export const takesFilter = (option: string): boolean => /^(?:-[ktg]|-run|--grep|--filter|--example)$/.test(option)

export const isIncidentalVariable = (name: string): boolean =>
  /^((NO|FORCE)_COLOR|\w+_TERM_COLOR|TERM|COLUMNS|DEBUG|VERBOSE|RUST_(LOG|BACKTRACE)|PYTHON(DONTWRITEBYTECODE|UNBUFFERED))$/.test(
    name,
  )

/** Options that skip tests. Those tests were red that day, so a recipe drops the option. */
const LEAVE_TESTS_OUT = wordSet(
  '--ignore --ignore-glob --deselect --exclude --skip -skip --testPathIgnorePatterns --grep-invert',
)

/** What an option's value picks: `some` tests by name, or a `group` that the project has set up, as `-m "not slow"` does. */
export function testsPickedBy(program: string, option: string): 'some' | 'group' | undefined {
  if (program === 'unittest' && option === '-t') return undefined
  if (program === 'cargo' && option === '--exclude') return 'group'
  if (!LEAVE_TESTS_OUT.has(option) && !filterOptionsOf(program).includes(option)) return undefined
  return /^(-m|-L|--project|--tag|--only)$/.test(option) ? 'group' : 'some'
}

/** Its value sets the run up, though it may be named like a test: `--settings shop.testing`. */
export const namesSetup = (option: string): boolean =>
  /^(--(settings|config\S*|rootdir|preset|profile|env|require|import|test-dir|bootstrap)|-[cprsI])$/.test(option)

/** The option whose value picks a member of a workspace. */
export function picksPackage(program: string, option: string): boolean {
  if (program === 'cargo') return option === '-p' || option === '--package'
  if (program === 'npm') return option === '-w' || option === '--workspace'
  if (/^mvnw?$/.test(program)) return option === '-pl'
  if (program === 'yarn') return option === 'workspace'
  return /^(pnpm|turbo|bun|lerna)$/.test(program) && /^(-F|--filter|--scope)$/.test(option)
}

/** A word after these is no value of theirs, unlike `Release` in `--configuration Release`. */
export const isSwitch = (option: string): boolean =>
  /^(--|--(lib|doc|bins|release|workspace|run|check|ignored|locked|offline|strict|noEmit|(all|no)(-[\w-]+)?)|-race|-short)$/.test(
    option,
  )

/** `cargo llvm-cov report` and `vitest list` are no runs of tests named "report" and "list". */
export const isToolsOwnVerb = (word: string): boolean =>
  /^(?:report|clean|show-env|list|install|init|watch|open)$/.test(word)

/** In `go run ./cmd/shop --seed 3`, the match starts the program, and `--seed 3` was that one run's input. */
export const STARTS_PROGRAM: [start: RegExp, example: string][] = [
  [
    /^(npm|pnpm|yarn|bun|deno|make|just|task|mise)( run| task)? (dev|start|serve)(:[\w:-]+)?(?= |$)|^(make|just) run$/,
    'npm run dev',
  ],
  [/^go run( -\S+)* (\.|\.\/cmd\/\S+|main\.go)(?= |$)/, 'go run ./cmd/shop'],
  [
    /^(cargo|dotnet|swift) run( (-p|--bin|--project|--features|-c|--configuration) \S+| --release)*/,
    'cargo run -p shop',
  ],
  [/^(uvicorn|gunicorn|hypercorn|streamlit run) [\w.:/]+/, 'uvicorn shop.main:app'],
  [/^(python[\d.]* )?manage\.py runserver|^flask( --app \S+)? run/, 'python manage.py runserver'],
  [/^(rails s(erver)?|mix phx\.server|php artisan serve|hugo server|mkdocs serve|(next|vite|astro) dev)\b/, 'rails s'],
  [/^(gradlew? (bootR|r)un|mvnw? spring-boot:run)\b/, './gradlew bootRun'],
]

/** For a command that starts the project's program, how many of its last words were that run's input. */
export function inputOfStart(written: ShellCommand): number | undefined {
  for (const command of new Set([written, unlaunched(written)])) {
    // Rust projects keep their chores in a program of this name.
    if (command.argv.some(({ value }) => value === 'xtask')) return undefined
    const line = spelled(command).slice(0, 300)
    const start = STARTS_PROGRAM.map(([pattern]) => pattern.exec(line)?.[0]).find(Boolean)
    if (start) return onlyRehearses(command) ? undefined : command.argv.length + 1 - start.split(' ').length
  }
  return undefined
}

const PREPARING_WORD =
  /(?:^|[:_./ -])(?:(?:code|re|auto)?gen(?:erate)?|setup|bootstrap|prepare|configure|protoc?|fixtures?|migrate|compile|deps|restore|venv)(?:$|[:_. -])/i
const PREPARES =
  /^(?:cmake (?!--(?:version|install|help)|-E )|(?:docker|podman)[ -]compose (?:\S+ )*up\b|autoreconf|git submodule update)/
/** `npm ci` and `pip install -r a.txt`, but not `pip install rich`, which one session happened to want. */
const INSTALLS_PROJECT = /^\S+(?: pip)? (?:install|i|ci|sync)(?: (?:-r \S+|--(?:extra|group|with) \S+|-\S+|\.\S*))*$/
/** `cp .env.example .env` */
export const TEMPLATE = /[._-](?:example|sample|template|dist)(?:\.\w+)?$/

/** The file that `cp config.example.yml config.yml` makes. */
export const copyOfTemplate = ({ program, argv: [from, to, other] }: ShellCommand): string | undefined =>
  program === 'cp' && from && !other && TEMPLATE.test(from.value) && !/[./]$/.test(to?.value ?? '')
    ? to?.text
    : undefined

/**
 * Whether a step may make ready what a check needs. `named`: it says so, as `prisma generate` does. `script`: it runs a
 * script or task that could be anything. `install`, `build`: it often stands before checks that do not need it.
 */
export function preparationOf(written: ShellCommand): 'named' | 'script' | 'install' | 'build' | undefined {
  const command = unlaunched(written)
  const { program, path } = command
  if (onlyRehearses(command)) return undefined
  if (program === 'cp') return copyOfTemplate(command) ? 'named' : undefined
  if (PREPARES.test(spelled(command).slice(0, 300))) return 'named'
  const script = hasTrait(program, 'nodePackages') && !/\.\w+$/.test(scriptOf(command) ?? '') ? '' : scriptOf(command)
  if (hasTrait(program, 'changesPath') || hasTrait(program, 'forge')) return undefined
  if (hasTrait(program, 'handlesText') && !script) return undefined
  const checks = checksRunBy(written)
  if (checks.length) return checks.every(({ kind }) => kind === 'build') ? 'build' : undefined
  if (installs(command)) return INSTALLS_PROJECT.test(spelled(command).slice(0, 300)) ? 'install' : undefined
  if (reportsFaults(written) && !PREPARING_WORD.test(script || headOf(command).join(' '))) return undefined
  if (PREPARING_WORD.test([...headOf(command), script ?? ''].join(' '))) return 'named'
  const isTask = /^(?:(?:make|just|task|rake) \w|(?:npm|pnpm|yarn|bun|mise|composer) run |deno task )/.test(
    spelled(written),
  )
  if (/\b(?:format|fmt|fix|clean)\b/.test(headOf(written).join(' '))) return undefined
  return script || isTask || /^\.{0,2}\/?[\w.-]+\//.test(path) ? 'script' : undefined
}

/** It runs what an earlier step built, and builds nothing itself. */
export const runsWhatWasBuilt = ({ program, path, argv }: ShellCommand): boolean =>
  program === 'ctest' ||
  /(^|\/)(build|out|_build)[\w-]*\//.test(path) ||
  argv.some(({ value }) => value === '--no-build')

/** The first thing that an agent tries in a project of that kind. */
export const isGuessable = (line: string): boolean =>
  /^(npm (run )?(test|lint|build|start|dev)|npx (tsc( --noEmit)?|eslint \.)|go (test|build|vet) \.\/\.\.\.|cargo (test|build|check|clippy|run|fmt --check)|(python3? -m )?(pytest( tests\/?)?|ruff check \.)|make|(dotnet|swift) (test|build|run)|mix (test|compile)|mvn (test|compile|package)|\.\/gradlew (test|build)|bundle exec (rspec|rubocop))$/.test(
    line,
  )

/** It changes files with text from the line itself: `cat > a <<E`, `sed -i`, a script on stdin. */
export const editsFiles = (command: ShellCommand): boolean =>
  command.stdin !== undefined ||
  (/^(?:cat|echo|printf|tee)$/.test(command.program) && writesFile(command)) ||
  (/^(?:sed|perl|patch)$/.test(command.program) && !onlyViews(command)) ||
  /^(?:apply|stash|restore)$/.test(gitOf(command)?.verb ?? '')
