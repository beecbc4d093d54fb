import type { ShellCommand } from './command.js'

const words = (list: string) => new Set(list.split(' '))

/** They arrange a command line and do no work of their own. */
const GLUE = words('cd pushd popd echo printf true false : sleep wait export set unset exit pwd date Set-Location ')

const VIEWERS = words(
  'cat bat ls tree find fd grep egrep rg ag head tail less wc sort uniq cut tr awk sed jq yq diff cmp file stat du df ' +
    'which type command whereis test [ ps lsof env printenv basename dirname realpath readlink xxd od nl column ' +
    'strings whoami uname journalctl Get-Content Get-ChildItem Select-Object Select-String',
)
const GIT_VIEWS = words(
  'status diff log show blame grep ls-files ls-tree ls-remote rev-parse rev-list cat-file reflog describe shortlog ' +
    'merge-base check-ignore branch remote',
)
const VIEWING_VERBS = words('view list ls logs status diff show get describe search info checks watch')

const CHECK_WORD =
  /(?:^|[:_./-])(?:tests?|spec|e2e|lint|build|check|checks|typecheck|validate|verify|vet|fmt|clippy|audit|compile|analy[sz]e|assemble|nextest)(?:$|[:_.A-Z-])|[a-z](?:Test|Check)$/
const CHECK_PROGRAM =
  /^(?:tsc|vitest|jest|mocha|pytest|unittest|tox|nox|rspec|phpunit|pest|phpstan|phpcs|psalm|bats|ginkgo|gotestsum|cucumber|credo|dialyzer|detekt|knip|vue-tsc|cppcheck|clang-tidy|xcodebuild|mypy|pyright|ruff|flake8|biome|prettier|rubocop|playwright|cypress|shellcheck|staticcheck|pre-commit|vale|ctest|gcc|g\+\+|clang|javac|rustc|\w*lint[\w-]*)$/
const NEVER_CHECKS = words('git mkdir rm cp mv touch chmod ln curl wget tar kill pkill pgrep killall')
const CHANGES_PACKAGES = /^(?:install|add|remove|uninstall|require)$/
const SHOWS_PACKAGES = /^(?:ls|list|view|show|info|why)$/
const RUNS_NOTHING = /^--(?:version|help|init|collect-only|list(?:Tests)?)$/
const ONLY_VERIFIES = /^--(?:check|test|verify-no-changes)$/

/** The arguments that are not options, without the values of git's own `-C` and `-c`. */
export function operandsOf({ program, args }: ShellCommand): string[] {
  let start = 0
  if (program === 'git') while (/^-[Cc]$/.test(args[start]?.value ?? '')) start += 2
  const operands: string[] = []
  for (const { value } of args.slice(start)) if (!value.startsWith('-')) operands.push(value)
  return operands
}

export const writesFile = ({ redirects }: ShellCommand): boolean =>
  redirects.some(({ operator, target }) => /^&?>[>|]?$/.test(operator) && target.value !== '/dev/null')

export const isGlue = (command: ShellCommand): boolean => GLUE.has(command.program) && !writesFile(command)

/** It only shows what is there, so error text in its output may be someone else's. */
export function onlyViews(command: ShellCommand): boolean {
  const { program, args } = command
  if (writesFile(command)) return false
  if (GLUE.has(program)) return true
  if (VIEWERS.has(program)) {
    const changes = program === 'sed' ? /^(-i|--in-place)/ : program === 'find' ? /^-delete$/ : undefined
    return !args.some(({ value }) => changes?.test(value))
  }
  const [first = '', second = ''] = operandsOf(command)
  if (program === 'git') return GIT_VIEWS.has(first) && !(/^(branch|remote)$/.test(first) && second)
  if (program === 'gh' && first === 'api') return !args.some(({ value }) => /^(-[XfF]|--method|--field)/.test(value))
  return /^(gh|glab|docker|kubectl|npm)$/.test(program) && (VIEWING_VERBS.has(first) || VIEWING_VERBS.has(second))
}

/** A test, lint or build, whose job is to report faults. */
export function isCheck(command: ShellCommand): boolean {
  const { program, args } = command
  if (NEVER_CHECKS.has(program) || VIEWERS.has(program) || GLUE.has(program)) return false
  const operands = operandsOf(command).slice(0, 4)
  if (program === 'gh') return operands[1] === 'checks' || operands[1] === 'watch'
  if (args.some(({ value }) => RUNS_NOTHING.test(value))) return false
  if (args.some(({ value }) => ONLY_VERIFIES.test(value))) return true
  if (operands.some((word) => CHANGES_PACKAGES.test(word)) || SHOWS_PACKAGES.test(args[0]?.value ?? '')) return false
  return [program, ...operands].some((word) => {
    const name = word.slice(word.lastIndexOf('/') + 1)
    return name.length < 60 && !name.includes(' ') && (CHECK_PROGRAM.test(name) || CHECK_WORD.test(name))
  })
}
