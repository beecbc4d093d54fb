import { cachedPerObject } from '../toolcall/cache.js'
import { baseName } from '../toolcall/locate.js'
import { unlaunched, withLaunched } from './launchers.js'
import { readOptions, valuesOf } from './options.js'
import { hasTrait, isGlue, operandsOf } from './programs.js'
import { scriptOf } from './scripts.js'
import type { ShellCommand, ShellWord } from './shell/command.js'
import { programName } from './wrappers.js'

/** `mixed` is a task that does not say what it checks, such as `make verify`. */
export type CheckKind = 'tests' | 'build' | 'types' | 'lint' | 'mixed'

export interface Check {
  kind: CheckKind
  /** The same however it is launched or narrowed: `pytest`, `npm test`, `go vet`. */
  name: string
  /** The files, filters and workspaces that narrow it. Empty for the whole suite. */
  only: string[]
}

/** Programs that are one kind of check. A `format` is one, of kind `lint`, only when it is told not to write. */
export const CHECKERS: [kind: CheckKind | 'format', names: string, example: string][] = [
  [
    'tests',
    'vitest|jest|mocha|ava|tap|tape|uvu|lab|qunit|jasmine|karma|cucumber|cucumber-js|cypress run',
    'npx vitest run',
  ],
  ['tests', 'node --test|tsx --test|react-scripts test|wdio|elm-test', 'node --import tsx --test'],
  [
    'tests',
    'pytest|py.test|unittest|doctest|nose2|nosetests|trial|robot|behave|tox|nox|django-admin test',
    'python3 -m pytest -q',
  ],
  ['tests', 'rspec|phpunit|paratest|pest|behat|codecept run|bats|shellspec|shunit2', 'bundle exec rspec'],
  ['tests', 'ctest|prove|yath|pg_prove|busted|kaocha|Invoke-Pester|helm unittest', 'prove -l t'],
  ['tests', 'gotestsum|ginkgo|cargo nextest|cargo llvm-cov|cargo tarpaulin', 'cargo nextest run'],
  ['types', 'tsc|tsgo|vue-tsc|svelte-check|flow check|astro check|cargo check|deno check', 'npx tsc --noEmit'],
  ['types', 'mypy|dmypy|pyright|basedpyright|pytype|pyre check|pyrefly check|ty check', 'mypy src'],
  ['types', 'dialyzer|mix dialyzer|rebar3 dialyzer|srb tc|steep check|gleam check', 'bundle exec srb tc'],
  [
    'lint',
    'eslint|oxlint|standard|xo|jshint|stylelint|biome check|biome lint|biome ci|knip|depcruise',
    'biome check .',
  ],
  ['lint', 'ruff check|flake8|pylint|pyflakes|pycodestyle|pydocstyle|bandit|semgrep', 'uv run ruff check .'],
  ['lint', 'rubocop|standardrb|brakeman|phpstan|phpcs|phpmd|psalm|credo|perlcritic|luacheck|selene', 'rubocop app'],
  ['lint', 'golangci-lint run|staticcheck|golint|revive|cppcheck|cpplint|clang-tidy|hlint', 'staticcheck ./...'],
  ['lint', 'detekt|ktlint|checkstyle|pmd check|clj-kondo|swiftlint', 'swiftlint --strict'],
  ['lint', 'shellcheck|actionlint|yamllint|hadolint|ansible-lint|sqlfluff lint|buf lint', 'shellcheck a.sh'],
  ['lint', 'tflint|terraform validate|tofu validate|helm lint|cfn-lint', 'terraform validate'],
  ['lint', 'vale|markdownlint|markdownlint-cli2|codespell|cspell|typos', 'markdownlint docs'],
  ['lint', 'bash -n|sh -n|php -l|ruby -c|perl -c|node --check', 'php -l index.php'],
  [
    'format',
    'prettier|biome format|black|isort|ruff format|gofmt|gofumpt|rustfmt|shfmt|dprint',
    'npx prettier --check .',
  ],
  ['format', 'terraform fmt|tofu fmt|stylua|pint|swiftformat|ormolu|fourmolu|scalafmt', 'terraform fmt -check'],
  ['build', 'gcc|g++|cc|c++|clang|clang++|gfortran|ninja|cmake --build|msbuild', 'cmake --build out'],
  ['build', 'javac|kotlinc|scalac|rustc|swiftc|ghc|erlc|elixirc|ocamlopt|py_compile|compileall', 'javac Cart.java'],
  ['build', 'webpack|rollup|esbuild|tsup|sphinx-build|mkdocs build|elm make', 'npx rollup -c'],
  ['mixed', 'pre-commit run|prek run|lefthook run', 'pre-commit run --all-files'],
]

/** Programs that run the task which their first operand names, or which each of them does. */
export const TASK_RUNNERS: [tasks: 'first' | 'each', names: string, example: string][] = [
  ['first', 'npm pnpm yarn bun deno nx lerna ng playwright vite next astro', 'pnpm --filter api test'],
  ['first', 'go cargo dotnet swift mix flutter dart zig bazel bazelisk buck2', 'cargo +nightly test'],
  ['first', 'rebar3 gleam cabal stack dune lein meson crystal shards nimble dub forge', 'cabal test all'],
  ['first', 'terraform tofu dbt', 'terraform test'],
  ['first', 'composer rails manage.py artisan hatch pdm poe invoke mise just task', 'python manage.py test'],
  ['each', 'make gmake rake turbo mvn mvnw gradle gradlew sbt mill ant xcodebuild', 'mvn -q clean test'],
]

/** A word in the name of a task or script. The first row that fits decides. */
export const TASK_WORDS: [kind: CheckKind | 'format', words: RegExp, example: string][] = [
  ['types', /\b(type ?check|check ?types?|types$|tsc)\b/, 'npm run check:types'],
  ['format', /\b(fmt|format|prettier|spotless)\b/, './gradlew spotlessCheck'],
  ['lint', /lint\b|\b(vet|clippy|credo|analy[sz]e)\b/, 'go vet ./...'],
  ['build', /^(run )?(build|compile|assemble)\b/, 'npm run build:test'],
  ['tests', /^(t|ct)$|\b((run)?tests?|specs?|e2e|eunit|pytest)\b/, 'sh scripts/run-tests.sh'],
  ['mixed', /^(check|checks|verify|validate|ci)\b/, 'make verify'],
]

const FILTERS =
  '-F -k -m -t -g -run --filter --scope --grep --testNamePattern --test-name-pattern --testPathPattern --package --test ' +
  '--tests --shard --example -Dtest'
/** Filters of one program only. For others they pick no tests: `tsc -p tsconfig.json`, `cargo test --workspace`. */
const OWN_FILTERS = new Map([
  ['npm', '-w --workspace'],
  ['cargo', '-p'],
  ['ctest', '-R -L -E'],
  ['bats', '-f'],
  ['rspec', '-e --tag'],
  ['mocha', '-f'],
  ['mix', '--only'],
  ['vitest', '--project'],
  ['playwright', '--project'],
])
const VALUED =
  '-C -D -W -c -f -j -n -o -p -r --project --prefix --cwd --dir --config --reporter --import --require --timeout -timeout ' +
  '-tags -count --workers --maxWorkers --maxfail --tb --features --manifest-path --target --max-warnings --format --test-dir --cd'
const NARROWING_SWITCH = /^--(lf|last-failed|changed|onlyChanged|only-failures|lib|doc)$/
/** Operands that narrow nothing. */
const EVERYTHING = /^(run|analy[sz]e|discover|\.|(\.\/)?(\.\.\.|(tests?|spec|src)\/?)|\d+)$/
/** `test:ci` is all of the tests, and `test:unit` is not. */
const WHOLE_TASK = /^[^:]*(:(ci|all|run|cov|coverage|check|fix|once))?$/
const RUNS_NOTHING = /^(--(version|help|init|collect-only|no-run|dry-run|list(Tests)?|showConfig)|-list)$/
/** For these `run` starts the project's program, and names no task. */
const RUNS_PROGRAMS = /^(go|cargo|dotnet|swift|dart|zig|cabal|stack|gleam|bazel)$/
const ONLY_VERIFIES =
  /^(-check|--(check(-only|-formatted)?|test|lint|verify-no-changes|list-different|set-exit-if-changed))$/

const CHECKER_NAMES = CHECKERS.flatMap(([kind, names]) => names.split('|').map((name) => ({ kind, name })))
const CHECKERS_OF = new Map<string, typeof CHECKER_NAMES>()
for (const checker of CHECKER_NAMES) {
  const [program = ''] = checker.name.split(' ')
  CHECKERS_OF.set(program, [...(CHECKERS_OF.get(program) ?? []), checker])
}
const TASKS_OF = new Map(TASK_RUNNERS.flatMap(([tasks, names]) => names.split(' ').map((name) => [name, tasks])))

/** `make lint test` runs both. */
export const takesManyTasks = (program: string): boolean => TASKS_OF.get(program) === 'each'

function kindOfTask(task: string): CheckKind | 'format' | undefined {
  const words = task.replace(/\.\w+$/, '').replace(/(?<=[a-z])(?=[A-Z])|[:_-]+/g, ' ')
  return TASK_WORDS.find(([, pattern]) => pattern.test(words.trim().toLowerCase()))?.[0]
}

/** The options whose value picks some of the tests. */
export const filterOptionsOf = (program: string): string[] =>
  `${FILTERS} ${OWN_FILTERS.get(program) ?? ''}`.trim().split(' ')

function read(program: string, argv: ShellWord[]): { operands: string[]; filters: string[] } {
  const narrowing = filterOptionsOf(program).join(' ')
  const valued = `${narrowing} ${VALUED}`
  // npm hands on what follows `--`. Go's `-race` is no `-r ace`.
  const isSkipped = (word: string) =>
    /^(--$|\+|\w+=)/.test(word) ||
    (/^mvnw?$/.test(program) && /^-(o|am)$/.test(word)) ||
    (/^-[a-z]{3}/.test(word) && !valued.split(' ').includes(word.replace(/=.*/s, '')))
  const options = readOptions(
    argv.filter(({ value }) => !isSkipped(value)),
    { valued },
  )
  const filters = valuesOf(options.values(...narrowing.split(' ')))
  const operands = valuesOf(options.operands)
  if (program === 'yarn' && operands[0] === 'workspace') filters.push(...operands.splice(0, 2).slice(1))
  return { operands, filters: [...filters, ...valuesOf(argv).filter((word) => NARROWING_SWITCH.test(word))] }
}

type Found = Omit<Check, 'kind'> & { kind: CheckKind | 'format' | undefined }

/** A project's script named for one job: `bin/test`, `script/run-lint`. `bin/reset-test-db` has another job than tests. */
const OWN_SCRIPT =
  /^(?!\/(?:bin|usr|opt|nix|snap|home\/linuxbrew)\/)(?:.{1,200}\/)?(?:bin|scripts?)\/(?:(?:run|unit|integration|type|build|compile)[_-])?[a-z\d]+(?:[_-](?:all|ci|unit))?$/

function foundIn(command: ShellCommand): Found[] {
  const script = scriptOf(command) ?? OWN_SCRIPT.exec(command.path)?.[0]
  const isInterpreted = script !== undefined && script !== command.path && !TASKS_OF.has(command.program)
  const words = valuesOf(command.argv)
  const checker = CHECKERS_OF.get(command.program)?.find(({ name }) => {
    const word = name.split(' ')[1]
    return !word || (word[0] === '-' ? words.includes(word) : words[0] === word)
  })
  const runsFile = isInterpreted && !checker
  const program = runsFile ? programName(script) : command.program
  if (!checker && !script && !TASKS_OF.has(program)) return []
  const argv = runsFile ? command.argv.slice(words.indexOf(script) + 1) : command.argv
  const { operands, filters } = read(
    program,
    argv.filter(({ value }) => value !== checker?.name.split(' ')[1]),
  )
  const narrowed = (by: string[]) => [...filters, ...by.filter((word) => !EVERYTHING.test(word))]
  if (checker) return [{ ...checker, only: narrowed(operands) }]

  const tasks = TASKS_OF.get(program)
  if (!tasks) {
    const isOneFile = /^test_|[._](test|spec)\./.test(program)
    return script
      ? [{ kind: kindOfTask(baseName(program)), name: program, only: narrowed(isOneFile ? [script] : operands) }]
      : []
  }
  if (program === 'go' && operands[0] === 'test' && words.includes('-c'))
    return [{ kind: 'build', name: 'go test -c', only: [] }]
  // `npm ci` installs, and `npm run ci` checks.
  if (program === 'npm' && operands[0] === 'ci') return []
  const named =
    /^(run|run-script|task)$/.test(operands[0] ?? '') && !RUNS_PROGRAMS.test(program) ? operands.slice(1) : operands
  // `zig build test` runs tests, and `mvn package` builds.
  if (program === 'zig' && named[0] === 'build' && named[1]) named.shift()
  if (/^mvnw?$/.test(program) && named.some((goal) => /^(package|install)$/.test(goal)))
    return [{ kind: 'build', name: `${program} package`, only: narrowed([]) }]
  if (/^(make|xcodebuild)$/.test(program) && named.every((task) => task === 'all'))
    return [{ kind: 'build', name: program, only: [] }]
  return (tasks === 'each' ? named : named.slice(0, 1)).map((task) => ({
    kind: /[./]/.test(task) && !/\.(test|spec)\./.test(task) ? undefined : kindOfTask(task),
    name: `${program} ${task === 't' ? 'test' : task}`,
    only: narrowed([...(WHOLE_TASK.test(task) ? [] : [task]), ...(tasks === 'each' ? [] : named.slice(1))]),
  }))
}

function readChecks(command: ShellCommand): Check[] {
  const words = valuesOf(command.argv)
  if (words.some((word) => RUNS_NOTHING.test(word))) return []
  const chain = withLaunched(command)
  for (const [depth, inner] of [...chain.entries()].reverse()) {
    const found = foundIn(inner).filter(({ kind }) => kind)
    if (!found.length) continue
    // In `pnpm --filter api exec vitest`, the launcher narrows it.
    const own = command.argv.slice(0, -inner.argv.length - 1)
    const workspaces = depth && hasTrait(command.program, 'nodePackages') ? read(command.program, own).filters : []
    return found.flatMap(({ kind, name, only }) => {
      const verifies =
        /check|verify/i.test(name) || words.some((word) => ONLY_VERIFIES.test(word) || /^(-l|check)$/.test(word))
      const writes = words.some((word) => /^(-w|--write)$/.test(word))
      if (!kind || (kind === 'format' && (writes || !verifies))) return []
      return { kind: kind === 'format' ? 'lint' : kind, name, only: [...workspaces, ...only] }
    })
  }
  return []
}

const knownChecks = cachedPerObject(readChecks)

/** The checks that a command runs, behind any launcher. `make lint test` runs two, and `prettier --write .` none. */
export const checksRunBy = (command: ShellCommand): Check[] => [...knownChecks(command)]

/** The check that a command looks like without naming one: `ruff .` lacks its subcommand, and `make app` may build. */
export function checkMeantBy(command: ShellCommand): Check | undefined {
  const { program, args } = unlaunched(command)
  if (/^g?make$/.test(program))
    return { kind: 'build', name: `${program} ${operandsOf(command)[0] ?? ''}`.trim(), only: [] }
  const checker =
    args.length && !TASKS_OF.has(program) && CHECKER_NAMES.find(({ name }) => name.startsWith(`${program} `))
  return checker && /lint|types/.test(checker.kind)
    ? { kind: checker.kind as CheckKind, name: checker.name, only: [] }
    : undefined
}

/** A formatter, or a runner that is told only to list or compile: `black .`, `pytest --collect-only`. */
export function checksNothing(command: ShellCommand): boolean {
  const { program } = unlaunched(command)
  if (valuesOf(command.argv).some((word) => RUNS_NOTHING.test(word))) return true
  return CHECKER_NAMES.some(({ kind, name }) => kind === 'format' && name === program)
}

/** It puts the code in order: `ruff format .`, `cargo fmt`, `eslint --fix`, `npm run lint:fix`. */
export function formats(command: ShellCommand): boolean {
  if (NEVER_CHECKS.test(command.program) || hasTrait(command.program, 'views') || isGlue(command)) return false
  if (valuesOf(command.argv).some((word) => /^--(?:fix|write|autocorrect)$|:fix$/.test(word))) return true
  const isFormatter = withLaunched(command).some((one) => foundIn(one).some(({ kind }) => kind === 'format'))
  return isFormatter && !checksRunBy(command).length
}

/** `pre-commit run` also fixes files, so its second run may pass without being flaky. */
export const mayFix = ({ name }: Check): boolean => /^(pre-commit|prek|lefthook) /.test(name)

/** True for `pytest` and `go test`, whose output has a known form. False for a script such as `npm test`. */
export const isTool = (name: string): boolean =>
  CHECKER_NAMES.some((checker) => checker.name === name) ||
  RUNS_PROGRAMS.test(name.replace(/ .*/, '')) ||
  /^(deno|bun|mix|playwright|mvnw?) test$/.test(name)

export const runsTests = (command: ShellCommand): boolean => checksRunBy(command).some(({ kind }) => kind === 'tests')

/** These fail unless CI has passed: `gh pr checks`, `gh run watch`. */
export const reportsCi = (command: ShellCommand): boolean =>
  command.program === 'gh' && /^(checks|watch)$/.test(operandsOf(command)[1] ?? '')

const CHECK_WORD =
  /(?:^|[:_./-])(?:tests?|spec|e2e|build|checks?|typecheck|validate|verify|vet|fmt|clippy|audit|compile|analy[sz]e|assemble|nextest|\w*lint)(?:$|[:_.A-Z-])|[a-z](?:Test|Check)$|^(?:biome|ruff|playwright|cypress|pre-commit|xcodebuild)$/
const NEVER_CHECKS = /^(git|mkdir|rm|cp|mv|touch|chmod|ln|curl|wget|tar|kill|pkill|pgrep|killall)$/
const CHANGES_PACKAGES = /^(?:install|add|remove|uninstall|require)$/
const SHOWS_PACKAGES = /^(?:ls|list|view|show|info|why)$/

/**
 * Looser than `checksRunBy`, for reading a failure: what fails here is news about the code, and no mistake in the call.
 * It takes in formatters, `gh pr checks`, and anything named like a check, such as `node scripts/check-links.js`.
 */
export function reportsFaults(command: ShellCommand): boolean {
  const { program, args } = command
  if (NEVER_CHECKS.test(program) || hasTrait(program, 'views') || hasTrait(program, 'glue') || isGlue(command))
    return false
  const operands = operandsOf(command).slice(0, 4)
  if (program === 'gh') return reportsCi(command)
  if (args.some(({ value }) => RUNS_NOTHING.test(value))) return false
  if (args.some(({ value }) => ONLY_VERIFIES.test(value))) return true
  if (operands.some((word) => CHANGES_PACKAGES.test(word)) || SHOWS_PACKAGES.test(args[0]?.value ?? '')) return false
  const isNamedLikeOne = (word: string) => {
    const name = baseName(word)
    if (name.length >= 60 || name.includes(' ')) return false
    return CHECK_WORD.test(name) || CHECKER_NAMES.some((checker) => checker.name === name)
  }
  return [program, ...operands].some(isNamedLikeOne) || checksRunBy(command).length > 0
}

/** Whether the check of this name compiles the code first, as `cargo test` and `go vet` do. */
export const compiles = (name: string): boolean =>
  RUNS_PROGRAMS.test(name.replace(/ .*/, '')) || /^(mvnw?|gradlew?|sbt|mix|xcodebuild|deno|g?make) /.test(name)

/** Whether the build of this name runs the tests too, as `mvn package` does unless its command line skips them. */
export const buildRunsTests = (name: string, line: string): boolean =>
  /^(mvn|gradle)/.test(name) && !/skip|-x test/i.test(line)
