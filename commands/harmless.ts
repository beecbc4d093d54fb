// What is known to leave a step's target alone. Whatever these tables do not list is taken to change it.
import { checksRunBy, runsTests } from './checks.js'
import { isDeploy } from './deploys.js'
import { installs } from './effects/installs.js'
import { changesRepository, gitOf } from './git.js'
import { headOf } from './head.js'
import { unlaunched } from './launchers.js'
import { valuesOf } from './options.js'
import { hasTrait, onlyViews, operandsOf, rivalsOf, writesFile } from './programs.js'
import type { ShellCommand } from './shell/command.js'
import { programName } from './wrappers.js'

/** Programs whose `list` and `status` are their own, and no script of a project's. */
const OWN_VERBS =
  /^(aws|az|gcloud|helm|terraform|tofu|systemctl|pip[\d.]*|uv|poetry|brew|apt|gem|cargo|go|pnpm|yarn|podman|docker(-compose)?|kubectl)$/
const READING_VERB = /^(ls|list|status|show|logs|ps|version|tree|outdated|freeze|(get|describe|list)(-[\w-]+)?)$/
/** `sort -o out`, `yq -i`, `find -exec` and awk's `print > "out"` write after all. */
const WRITES_AFTER_ALL: [program: RegExp, word: RegExp][] = [
  [/^(sort|tree)$/, /^(-[a-z]*o|--output)/],
  [/^(sed|yq|awk)$/, /^(-[a-zA-Z]*i|--in-?place)|(^|[;/\s])w \S|>|system/],
  [/^(find|fd)$/, /^(-(exec|ok|fprint|fls|[xX]$)|--exec)/],
  [/^git$/, /^--output/],
  [/^gh$/, /^--(input|raw-field)/],
]
const VIEWING_GROUP = /^(compose|container|image|config)$/

/** It is known only to show what is there. */
export function onlyReads(written: ShellCommand): boolean {
  const command = unlaunched(written)
  const { program, argv } = command
  const isWriting = WRITES_AFTER_ALL.some(([name, word]) => name.test(program) && argv.some((w) => word.test(w.value)))
  if (writesFile(command) || isWriting) return false
  if (program === 'git') return !changesRepository(command)
  const [first = '', second = ''] = headOf(command).slice(1)
  // In `docker rm logs` and `npm run list`, the second word is a name.
  if (
    onlyViews(command) &&
    (!first || VIEWING_GROUP.test(first) || hasTrait(program, 'forge') || hasTrait(program, 'views'))
  )
    return true
  if (onlyViews(command) && onlyViews({ ...command, args: command.args.filter(({ value }) => value === first) }))
    return true
  if (hasTrait(program, 'glue')) return true
  // `poetry version patch` raises it.
  if (first === 'version' && (operandsOf(command).length > 1 || hasTrait(program, 'nodePackages'))) return false
  const grouped = /^(aws|az|gcloud)$/.test(program) || VIEWING_GROUP.test(first)
  return OWN_VERBS.test(program) && READING_VERB.test(grouped ? second : first)
}

const MAKES_A_CHECK_WRITE =
  /^(-u|-update|--(fix|write|apply|update|accept|bless|auto-?correct|snapshot-update)[\w-]*)(=|$)|:(fix|update[\w-]*)$/i
const EASES_A_CHECK =
  /^--(deselect|ignore(?!d$)[\w-]*|skip[\w-]*|exclude[\w-]*|pass-?with-?no-?tests|exit-zero|no-fail[\w-]*-on[\w-]*)(=|$)|^(-D)?\w*(UPDATE|BLESS|OVERWRITE|ACCEPT|REGEN|SKIP)\w*(=|$)|^-D(\w+\.)*skip/
const LOWERS_THE_BAR =
  /^--(extend-(ignore|exclude)|cap-lints|disable)(=|$)|^--(issues-exit-code|(cov-)?fail-under)=0$|^-Dmaven\.test\.failure\.ignore/
/** With the word after it, since `-A` alone is also Deno's "allow all". */
const ALLOWS_A_LINT = /^(\w+=["']?)?(-A ?|--allow[ =])(warnings|unused|clippy::\w+|[a-z]+(_[a-z]+)+)(?![\w./-])/

/** An option or an assignment that gets a check to pass by leaving things out, or by accepting what it finds. */
export const easesCheck = (word: string, at = 0, words: string[] = []): boolean =>
  LOWERS_THE_BAR.test(word) ||
  ALLOWS_A_LINT.test(`${word} ${words[at + 1] ?? ''}`) ||
  EASES_A_CHECK.test(word.replace(/^--.*/, (option) => option.toLowerCase())) ||
  MAKES_A_CHECK_WRITE.test(word)

/** `jest -u` and `cargo insta accept` make whatever the tests now find the expected result. */
export function acceptsResults(command: ShellCommand): boolean {
  const inner = unlaunched(command)
  return runsTests(command)
    ? valuesOf(inner.argv).some((word) => MAKES_A_CHECK_WRITE.test(word))
    : !onlyReads(command) && operandsOf(inner).some((word, at) => at < 2 && /^(accept|bless)$/.test(word))
}

const SHIPS = /(^|[:_-])(deploy|publish|release|push|upload|migrate|seed|install)($|[:_-])/

/** It is known only to test, lint or build. `mvn test deploy` and `eslint --fix` do more. */
export function onlyChecks(command: ShellCommand): boolean {
  const inner = unlaunched(command)
  const words = valuesOf(inner.argv)
  return (
    checksRunBy(command).length > 0 &&
    !isDeploy(command) &&
    !SHIPS.test(inner.program) &&
    !words.some((word, at) => MAKES_A_CHECK_WRITE.test(word) || (SHIPS.test(word) && isTask(word, words[at - 1])))
  )
}

const isTask = (word: string, previous = ''): boolean => /^\w[\w:-]*$/.test(word) && !/^(-[ktm]|--\w+)$/.test(previous)

/** It changes history or something outside this working tree, so it is never suggested as a step to run first. */
export function actsOutside(written: ShellCommand): boolean {
  const command = unlaunched(written)
  if (onlyReads(command)) return false
  const git = gitOf(command)
  if (git) return !/^(fetch|submodule|lfs)$/.test(git.verb)
  const isCloud = /^(gh|glab|aws|az|gcloud|ssh(-add)?|scp|rsync|kubectl|helm|psql|mysql|mongosh|redis-cli)$|[-_]proxy$/
  const sends = /(^|[:_./-])(deploy|publish|release|push|upload|apply|log-?in)($|[:_.-])/
  return (
    isDeploy(command) ||
    isCloud.test(command.program) ||
    hasTrait(command.program, 'downloads') ||
    [command.program, ...operandsOf(command).slice(0, 3)].some((word) => sends.test(word))
  )
}

const TOOLCHAIN_SCRIPT = /activate|nvm|rvm|asdf|sdkman|conda|emsdk|\.cargo\/env$|\/setup\.(ba|z)?sh$/i
const PICKS_TOOLCHAIN = /^(nvm|fnm|rvm|sdk|mise|asdf|volta|corepack|\w+env)$/

/** It may choose what later steps act on: `terraform workspace select a`, `source eu.sh`, `unset DB`. */
export function choosesTarget(written: ShellCommand): boolean {
  const command = unlaunched(written)
  const { program } = command
  const operands = operandsOf(command)
  if (/^(source|\.)$/.test(program)) return !TOOLCHAIN_SCRIPT.test(operands[0] ?? '')
  if (program === 'unset') return !operands.every(isHarmlessVariable)
  if (PICKS_TOOLCHAIN.test(program) || onlyReads(command)) return false
  const choosing = /^(use|select|switch|target|version|set|(use|set)-\w+)$/
  return /^kube(ctx|ns)$/.test(program) || operands.slice(0, 2).some((word) => choosing.test(word))
}

/** Launchers that hand their program the secrets of a vault or an env file. */
export const loadsSecrets = (program: string): boolean =>
  /^(dotenvx?|env-cmd|aws-vault|doppler|op|infisical|chamber|railway|direnv)$/.test(program)

/** Variables that choose a toolchain, a locale, or how output is shown. */
const HOW_IT_RUNS =
  /^(PATH|(PYTHON|NODE_|CLASS|GO|GEM_|PKG_CONFIG_|MYPY|(DY)?LD_LIBRARY_)PATH|RUBYLIB|PERL5LIB|JAVA_HOME|GOROOT|DOTNET_ROOT|VIRTUAL_ENV|GOTOOLCHAIN|RUSTUP_TOOLCHAIN|CGO_ENABLED|CC|CXX|CI|TERM|TZ|LANG|LC_\w+|(\w+_)?(PAGER|EDITOR)|(NO|FORCE)_COLOR|DEBIAN_FRONTEND|GIT_TERMINAL_PROMPT|PYTHON(UTF8|UNBUFFERED|IOENCODING)|\w+_TELEMETRY_DISABLED)$/

export const isHarmlessVariable = (name: string): boolean => HOW_IT_RUNS.test(name)

/** `PYTHONPATH` says where code is found, but `DB_PATH` names what a step acts on. */
export const isSearchPath = (name: string): boolean => name.endsWith('PATH') && isHarmlessVariable(name)

/** Options about what is shown, or whether a terminal is waited for. */
const MANNERS =
  /^--(verbose|quiet|silent|(no-)?colou?r|(no-)?progress|no-pager|no-edit|no-input|non-?interactive|no-interaction|batch-mode)(=\w+)?$/

/** Whether a step that writes may gain or lose this option. `-y` agrees only to the packages that the step names. */
export function isHarmlessOption(written: ShellCommand, option: string): boolean {
  const command = unlaunched(written)
  const [program = '', verb = ''] = headOf(command)
  if (MANNERS.test(option) || (option === '' && program === 'sed')) return true
  if (/^(-y|--yes|--assume-yes)$/.test(option))
    return installs(command) || verb === 'init' || (/^(pip[\d.]*|conda)$/.test(program) && verb === 'uninstall')
  if (/^(-s|--signoff)$/.test(option)) return program === 'git' && verb === 'commit'
  return (
    /^-(it|ti|t|i|T)$/.test(option) && hasTrait(program, 'entersContainers') && operandsOf(command).includes('exec')
  )
}

/** `--dry-run` under any of its usual names. */
export const isRehearsalOption = (option: string): boolean =>
  /^--?(dry[-_]?run|dry|no-?op|simulate|pretend|what-?if|preview)(=|$)/i.test(option)

/** `python3` is `python`, and `/opt/bin/gtimeout` is `timeout`. */
export const plainProgram = (path: string): string =>
  programName(path)
    .replace(/(?<=[a-z])[\d.]+$/, '')
    .replace(/^g(?=(timeout|sed|make|grep|date|awk|find)$)|(?<=^(gradle|mvn))w$/, '')

/** Two programs that take the same words for the same job: `python3` and `.venv/bin/python`, `npm` and `pnpm`. */
export const areAlike = (first: string, second: string): boolean =>
  plainProgram(first) === plainProgram(second) || rivalsOf(plainProgram(first)).includes(plainProgram(second))

/** A command's words in one spelling: `pnpm add zod` as `install zod`, `npm run build` as `build`, `uv pip x` as `x`. */
export function plainWords(command: ShellCommand): string[] {
  const { program, args } = command
  const words = valuesOf(args)
  const [first = '', second = ''] = words
  // The folder of `git -C web` is compared as a folder.
  if (program === 'git' && first === '-C') return words.slice(2)
  if (program === 'docker-compose') return ['compose', ...words]
  const rest = (hasTrait(program, 'nodePackages') && first === 'run' && second) || (program === 'uv' && first === 'pip')
  const [verb = '', ...others] = rest ? words.slice(1) : words
  return rivalsOf(plainProgram(program)).length && /^(i|add)$/.test(verb)
    ? ['install', ...others]
    : words.slice(rest ? 1 : 0)
}
