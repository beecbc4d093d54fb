import { hasTrait, isInterpreter, isShell } from './programs.js'
import type { ShellCommand } from './shell/command.js'

/** What programs and their subcommands have in common, for telling which part of a failed command line is at fault. */
const TRAITS = {
  // `echo --stat` has no options that could be wrong. Lesson ids depend on this row.
  takesAnyWords: 'echo, printf, export, sleep',
  // In `make 2>&1 | grep error`, make is expected to fail.
  filters: 'grep, egrep, rg, wc',
  // `gh api … | jq .name` can fail in jq, unlike `… | tail`.
  transforms: 'jq, awk',
  // `command -v rg && rg x` allows for a missing rg.
  findsPrograms: 'which, command, type',
  // `git add a && frob` with a vague error failed in frob: these name themselves or their path.
  namesItsFailure: 'git add, git fetch, mkdir, touch, chmod, source, .',
  // These write nothing but files, and sign their errors: "cp: cannot stat".
  tidiesFiles: 'echo, printf, tee, cp, mv, rm, ln, rmdir',
  canConflict: 'git merge, git rebase, git pull, git cherry-pick, git stash',
  // `git log -- gone.ts` works, and the file is still missing.
  provesNoPath: 'rm, test, [, git log, git check-ignore, git ls-files, git status',
  needsItsFiles: 'git add, git mv, git rm',
  // `git diff origin/main` may work after one of these.
  bringsRevisions: 'git fetch, git pull, git commit',
  // `git pull origin main` names `origin/main`.
  namesRemoteBranches: 'git pull, git fetch',
  changesFolder: 'cd',
  limitsTime: 'timeout, gtimeout',
  // Many machines have only `python3`.
  alsoNamedWith3: 'python, pip',
  commits: 'git commit',
  putsWorkAside: 'git stash',
  // `sudo make` is another step than `make`. Lesson ids depend on this row.
  runsAsRoot: 'sudo',
  // Its command gets more words than the line shows.
  addsWords: 'xargs',
  // These fail for a path in an ignored folder.
  stagesFiles: 'git add',
  // Its "did not match" is said of a file that is there, but not in the index.
  keepsIndex: 'git',
  makesExecutable: 'chmod',
  // After `sleep 30` a server may be up.
  letsTimePass: 'sleep',
  // `ls a` shows that a file is there, and not what it holds.
  onlyNames: 'ls',
  copiesOutput: 'tee',
  exports: 'export',
}

const HEADS = new Map(Object.entries(TRAITS).map(([trait, heads]) => [trait, new Set(heads.split(', '))]))

/** `head` is a program with its subcommands, as `headOf` gives them. */
export function hasStepTrait([program = '', verb]: string[], trait: keyof typeof TRAITS): boolean {
  const heads = HEADS.get(trait)
  return heads !== undefined && (heads.has(program) || heads.has(`${program} ${verb}`))
}

/** `cat a.txt`, `git add a.txt` and `python -u a.txt` fail without the file. */
export function needsItsFiles(head: string[]): boolean {
  const [program = ''] = head
  const reads = hasTrait(program, 'needsItsFiles') || isInterpreter(program) || isShell(program)
  return (reads && head.length === 1) || hasStepTrait(head, 'needsItsFiles')
}

/** `brew install ripgrep` brings `rg`: a package is often not named after its program. */
export const installsSystemPackages = ({ program }: ShellCommand): boolean =>
  /^(?:brew|apt|apt-get|dnf|yum|apk|pacman|winget|choco|scoop)$/.test(program)

/** `terraform init`, `gh auth login`, `aws configure`. */
export const readiesProgram = (head: string[]): boolean =>
  head.slice(1).some((word) => /^(?:init|login|configure)$/.test(word))

/** `gh help`, `go version`, `npm --version`. */
export const asksForHelp = ({ head, words }: { head: string[]; words: string[] }): boolean =>
  head[1] === 'help' ||
  (head[1] === 'version' && !words.length) ||
  words.some((word) => /^(?:--help|--version)$/.test(word))

const OPTIONS = {
  // `docker exec -it`
  wantsTerminal: /^-(?:i?ti?|-tty)$/,
  // `git -C web status`
  namesFolder: /^-C$/,
  // `psql -h db`
  namesHost: /^(?:-h|--host|--hostname|--server)$/,
  // The `*.ts` of `find -name *.ts` is meant for find, and not for the shell.
  takesGlob: /^(?:-i?name|--include|--exclude)$/,
  // In `cargo test -q core`, `core` is no value of `-q`.
  takesNoValue: /^(?:-[qvx]|--(?:quiet|verbose|release))$/,
}

export const optionMeans = (option: string, meaning: keyof typeof OPTIONS): boolean => OPTIONS[meaning].test(option)

/** The branch names that agents guess at. */
export const isDefaultBranch = (name: string): boolean =>
  /^(?:(?:origin|upstream)\/)?(?:main|master|develop|trunk)$/.test(name)

/** The first word of an SQL statement that changes nothing. */
export const onlyQueries = (word: string): boolean => /^(?:select|show|explain|describe)$/.test(word)

const IMPORT = /(?:^|[;\n]) {0,8}(?:import|from) ([\w, ]{1,80})|require\(['"]([@\w/-]{1,60})['"]\)/g

/** `sys` and `yaml` for `python3 -c "import sys, yaml"`. */
export function inlineImports({ program, stdin = '', args }: ShellCommand): string[] {
  if (!/^(?:python|node)/.test(program)) return []
  const script = `${args[1]?.value.slice(0, 1000) ?? ''}\n${stdin.slice(0, 1000)}`
  return [...script.matchAll(IMPORT)].flatMap(
    ([, list = '', required]) => required ?? list.split(',').map((item) => item.trim().split(' ', 1)[0] ?? ''),
  )
}

/** Agents often run `git add` between a failure and the run that passes, but it cures nothing. */
export const isRoutine = ({ head, words }: { head: string[]; words: string[] }): boolean =>
  /(?:^| )git (?:add|commit|push)\b|^(?:clear|open|code)$/.test([...head, words[0]].join(' ').trim())
