// Whether two command lines act on the same things. A step that is not known only to read or to check is taken to write.
import { posix } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { diffArrays } from 'diff'
import { checksRunBy, takesManyTasks } from './checks.js'
import { installs } from './effects/installs.js'
import {
  acceptsResults,
  actsOutside,
  areAlike,
  choosesTarget,
  isHarmlessOption,
  isHarmlessVariable,
  isRehearsalOption,
  onlyChecks,
  onlyReads,
  plainProgram,
  plainWords,
} from './harmless.js'
import { unlaunched } from './launchers.js'
import { worksOnDatabase } from './needs.js'
import { isOption, valuesOf } from './options.js'
import { assignmentsOf } from './outreach.js'
import { folderOf, isScratch } from './places.js'
import { hasTrait, isGlue, isInterpreter, isShell, rivalsOf } from './programs.js'
import type { ShellCommand } from './shell/command.js'
import { hasStepTrait } from './step-traits.js'

const NAMES_DATABASE = /(?:^|_|PG)(?:DB|DATABASE|SCHEMA|ENV|ENVIRONMENT|URL|URI|DSN)(?:_|$)/
/** Where a project installs its programs. Any other `bin` of a project holds its scripts: `envs/prod/bin/deploy`. */
const ENVIRONMENT = /(?:^|\/)(?:[\w.-]*venv[\w.-]*|\.?env|node_modules|vendor)\/\.?(?:bin|Scripts)\/[^/]+$/
const WRITES_TO = /^--(?:[\w-]*-)?(?:out(?:put)?(?:-?(?:dir|file))?|\w*xml|basetemp|\w*junit[\w-]*)$/i
const AGREED_BY_RIVALS = /^(?:-[DE]|--(?:save-)?(?:dev|exact)|--frozen-lockfile|--dry-run)$/

/** The program that does the work and its words: `a.py -x` for `uv run python a.py -x` and for `./a.py -x`. */
function workOf(written: ShellCommand): { program: string; words: string[] } {
  const command = unlaunched(written)
  const words = plainWords(command)
  const [script = '', ...rest] = words
  const name = (path: string) => posix.normalize(path).replace(/(?<=\w)\.(?:py|[cm]?js|rb|sh)$/, '')
  if ((isInterpreter(plainProgram(command.program)) || isShell(command.program)) && /^[\w./]/.test(script))
    if (!hasTrait(command.program, 'nodePackages')) return { program: `script ${name(script)}`, words: rest }
  // `python -m shop.report` runs `shop/report.py`.
  if (command.program.includes('.') && isInterpreter(command.launcher?.program ?? ''))
    return { program: `script ${command.program.replaceAll('.', '/')}`, words }
  const isInstalled =
    ENVIRONMENT.test(command.path) || /^[/~$].*(?<![^/])s?bin\/[^/.]+(?:\.[\d.]+)?$/.test(command.path)
  if (command.path.includes('/') && !isInstalled) return { program: `script ${name(command.path)}`, words }
  return { program: command.program.replace(/-compose$/, ''), words }
}

function writesTheSame(before: ShellCommand, after: ShellCommand, cwd?: string): boolean {
  const [old, now] = [workOf(before), workOf(after)]
  const meant = (command: ShellCommand, words: string[]) =>
    words.flatMap((word) => (isHarmlessOption(command, word) ? [] : isRehearsalOption(word) ? '--dry-run' : word))
  const aimed = (command: ShellCommand) =>
    Object.entries(unlaunched(command).env).filter(([name]) => !isHarmlessVariable(name))
  // `pnpm --filter api exec x` and `uv run --directory api x` choose where `x` runs.
  const launchOptions = (command: ShellCommand) =>
    command.argv
      .slice(0, command.argv.length - unlaunched(command).argv.length)
      .flatMap(({ value }, at, all) => (/^-(?![my-]$|-yes)/.test(value) ? [value, all[at + 1]?.value] : []))
  // What it is fed, what the line's variables and loops fill in, and `env -C` or `env -u`.
  const given = ({ stdin, redirects, pipedFrom, args, argv, text, wrappers }: ShellCommand) =>
    [
      stdin,
      redirects.flatMap(({ operator, resolved }) => (operator === '<' ? resolved.value : [])),
      pipedFrom && (isGlue(pipedFrom) ? pipedFrom.text : '|'),
      argv.flatMap(({ value }) => (args.some((word) => word.value === value) ? [] : value)),
      wrappers.includes('env') && /\benv +-\S+ \S+/.exec(text)?.[0],
    ].map((one) => one || undefined)
  // `/srv/staging/bin/deploy` is not `/srv/prod/bin/deploy`.
  const isOtherCopy =
    !old.program.startsWith('script ') &&
    before.path !== after.path &&
    [before, after].every(
      ({ path, program }) => path.includes('/') && !ENVIRONMENT.test(path) && !isInterpreter(program),
    )
  return (
    !isOtherCopy &&
    isDeepStrictEqual(given(before), given(after)) &&
    // `.venv/bin/pip` installs into its own environment.
    !(installs(unlaunched(before)) && /venv\//.test(before.path) && !/venv\//.test(after.path)) &&
    (old.program.startsWith('script ') ? old.program === now.program : areAlike(old.program, now.program)) &&
    folderOf(before, cwd) === folderOf(after, cwd) &&
    isDeepStrictEqual(meant(before, old.words), meant(after, now.words)) &&
    isDeepStrictEqual(aimed(before), aimed(after)) &&
    isDeepStrictEqual(launchOptions(before), launchOptions(after))
  )
}

const filesWritten = (command: ShellCommand, cwd?: string): string[] =>
  command.redirects.flatMap(({ operator, target: { value } }) => {
    // It is the shell that opens the file, so `git -C web` does not move it.
    const folder = folderOf({ ...command, args: [], argv: [] }, cwd)
    return /^&?>[>|]?$/.test(operator) && value !== '/dev/null' ? posix.resolve('/', folder, value) : []
  })

/** `-w api` is one package to npm, and the top one to pnpm. What follows `--` is the script's. */
function handsOptionToRival(before: ShellCommand, after: ShellCommand): boolean {
  const [from, to] = [plainProgram(before.program), plainProgram(after.program)]
  const managesPackages = hasTrait(from, 'nodePackages') || (installs(before) && after.args[0]?.value !== 'pip')
  if (!managesPackages || !rivalsOf(from).includes(to)) return false
  const own = (command: ShellCommand) =>
    valuesOf(command.args)
      .join(' ')
      .split(/ --(?: |$)/, 1)
      .join()
      .split(' ')
  const isDisputed = (word: string) => isOption(word) && !AGREED_BY_RIVALS.test(word) && !isHarmlessOption(after, word)
  return own(after).some((word) => isDisputed(word) && own(before).includes(word))
}

/** The places that a check's options tell it to write to: `-o bin/app`, `--junitxml=a.xml`, `--cov-report=xml:out/a.xml`. */
function placesWritten(command: ShellCommand, cwd?: string): string[] {
  const words = valuesOf(unlaunched(command).args).flatMap((word) => (isOption(word) ? word.split(/=(.*)/s, 2) : word))
  // `mvn -o package` works offline, and `pytest -o a=b` sets an option.
  const isOutput = (word: string) => !/^\w+=/.test(word) && !takesManyTasks(plainProgram(command.program))
  return words.flatMap((word, at) => {
    const option = words[at - 1] ?? ''
    const place =
      WRITES_TO.test(option) || (option === '-o' && isOutput(word))
        ? word
        : option.endsWith('report')
          ? word.split(':')[1]
          : undefined
    return place && !isOption(place) ? posix.resolve('/', folderOf(command, cwd), place) : []
  })
}

/** Tests that were pointed at a test database stay there, and a check's output stays where it was to go. */
function checksTheSame(before: ShellCommand, after: ShellCommand, cwd?: string): boolean {
  const [old, now] = [unlaunched(before), unlaunched(after)]
  const rehearses = ({ args }: ShellCommand) =>
    args.some(({ value }) => isRehearsalOption(value) || value === '--noEmit')
  const leavesTests = ([name, value]: [string, string]) =>
    NAMES_DATABASE.test(name) && /test/i.test(value) && !/test/i.test(now.env[name] ?? '')
  const builds = checksRunBy(after).some(({ kind }) => kind === 'build')
  const [meant, written] = [placesWritten(before, cwd), placesWritten(after, cwd)]
  // Tests may lose an option for a report that their runner does not know.
  const keepsOutput = builds
    ? meant.join() === written.join()
    : !meant.length || written.every((one) => meant.includes(one))
  return (rehearses(after) || !rehearses(before)) && !Object.entries(old.env).some(leavesTests) && keepsOutput
}

function keepsStep(before: ShellCommand, after: ShellCommand, cwd?: string): boolean {
  const written = filesWritten(after, cwd)
  if (!isDeepStrictEqual(filesWritten(before, cwd), written) || handsOptionToRival(before, after)) return false
  const bare = { ...after, redirects: [] }
  // What a look finds may be what `xargs rm` or `rm $(…)` acts on, or what a file is filled with.
  if (onlyReads(bare)) return (!after.substitutedInto && written.every(isScratch)) || writesTheSame(before, after, cwd)
  // `test-harness.sh` is only named like a check, and its subcommands may do anything.
  const [old, now] = [workOf(before), workOf(after)]
  const verbOf = ({ words }: typeof old) => /^[a-z][\w:-]*$/.exec(words[0] ?? '')?.[0]
  // `bin/build --target staging` may build anything, so it keeps its words.
  const builds = checksRunBy(after).some(({ kind }) => kind === 'build' || kind === 'mixed')
  // Not so the switches of `./gradlew`, which are Gradle's own.
  const isKept = (word: string) =>
    now.words.includes(word) || (takesManyTasks(plainProgram(after.program)) && /^--[\w-]+$/.test(word))
  const losesWords = builds && old.program === now.program && !old.words.every(isKept)
  const isOtherWork = now.program.startsWith('script ') && (verbOf(old) !== verbOf(now) || losesWords)
  return (onlyChecks(bare) && !isOtherWork && checksTheSame(before, after, cwd)) || writesTheSame(before, after, cwd)
}

/** A step that a fix puts in front: an export, an activation, or work that stays inside this working tree. */
function mayBeAdded(command: ShellCommand, writers: boolean): boolean {
  if (!isGlue(command) || command.program === 'unset')
    return !actsOutside(command) && !acceptsResults(command) && !(writers && choosesTarget(command))
  return !writers || assignmentsOf(command).every((text) => isHarmlessVariable(text.split('=', 1)[0] ?? ''))
}

/** A migration that is put in front would change another database than the line's, or one that it never saw. */
function risksDatabase(added: ShellCommand, line: ShellCommand[]): boolean {
  if (isGlue(added) || !worksOnDatabase(added.text)) return false
  const picksOne = (text: string) => NAMES_DATABASE.test(text.split('=', 1).join().toUpperCase().replaceAll('-', '_'))
  const named = line.flatMap((one) => [...assignmentsOf(one), ...valuesOf(one.args).filter(isOption)]).filter(picksOne)
  return line.some(choosesTarget) || named.some((text) => !text.includes('=') || !assignmentsOf(added).includes(text))
}

export function keepsSteps(before: ShellCommand[], after: ShellCommand[], cwd?: string): boolean {
  const acting = (commands: ShellCommand[]) =>
    commands.filter((command) => !isGlue(command) || assignmentsOf(command).length > 0 || command.program === 'unset')
  const [old, now] = [acting(before), acting(after)]
  const writers = old.some((command) => !onlyReads(command) && !onlyChecks({ ...command, redirects: [] }))
  const feedsWriter = (command: ShellCommand): boolean =>
    now.some(
      (next) =>
        next.pipedFrom === command &&
        (!onlyReads(next) ? !hasStepTrait([next.program], 'copiesOutput') : feedsWriter(next)),
    )
  const aimOf = (command: ShellCommand) =>
    command.program === 'unset'
      ? command.text
      : assignmentsOf(command).filter((text) => !isHarmlessVariable(text.split('=', 1)[0] ?? ''))
  function comparator(a: ShellCommand, b: ShellCommand): boolean {
    // An `export` writes nothing, and still cannot stand in for a step, or change what a writer is given.
    if (isGlue(a) || isGlue(b)) return a.program === b.program && (!writers || isDeepStrictEqual(aimOf(a), aimOf(b)))
    return feedsWriter(b) && !onlyChecks(b) ? writesTheSame(a, b, cwd) : keepsStep(a, b, cwd)
  }
  const changes = diffArrays(old, now, { comparator })
  const added = changes.flatMap((change) => (change.added ? change.value : []))
  // A second `helm upgrade` beside the first is no preparation for it.
  const repeats = (command: ShellCommand) =>
    old.some((one) => isSameVerb(one, command) && (one.text !== command.text || !writesTheSame(one, command, cwd)))
  const isFit = (one: ShellCommand) => mayBeAdded(one, writers) && !repeats(one) && !risksDatabase(one, old)
  return !changes.some(({ removed }) => removed) && added.every(isFit)
}

function isSameVerb(first: ShellCommand, second: ShellCommand): boolean {
  const [a, b] = [workOf(first), workOf(second)]
  return !onlyChecks(second) && !onlyChecks(first) && a.program === b.program && a.words[0] === b.words[0]
}
