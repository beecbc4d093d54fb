// The one test that every fix and every offered remedy passes, however it was found: it may change how a step runs,
// and never what the step acts on.

import { posix } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { diffArrays } from 'diff'
import { checksRunBy } from '../../commands/checks.js'
import { installs } from '../../commands/effects/installs.js'
import { risksOf } from '../../commands/effects/risks.js'
import {
  acceptsResults,
  actsOutside,
  areAlike,
  choosesTarget,
  isHarmlessOption,
  isHarmlessVariable,
  isRehearsalOption,
  loadsSecrets,
  onlyChecks,
  onlyReads,
  plainProgram,
  plainWords,
} from '../../commands/harmless.js'
import { unlaunched, withLaunched } from '../../commands/launchers.js'
import { commandsOf, parseLine } from '../../commands/parse.js'
import { folderOf, isScratch } from '../../commands/places.js'
import { hasTrait, isGlue, isInterpreter, isShell } from '../../commands/programs.js'
import type { ShellCommand } from '../../commands/shell/command.js'
import { hasStepTrait } from '../../commands/step-traits.js'
import { environmentIn, hostsOf, namesProduction } from '../../commands/targets.js'
import { REDACTED } from '../../secrets/redact.js'
import type { Call } from '../../toolcall/call.js'
import { commandOf, isEdit, type ToolUse } from '../../toolcall/parameters.js'
import { namesSecret, secrecyOf } from '../../toolcall/secret-names.js'
import { addressOf } from '../parts/part.js'

type Placed = ToolUse & Pick<Call, 'cwd' | 'root'>

const THIS_MACHINE = /^(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[?::1\]?|[\w.-]+\.localhost)?(?::\d+)?$/
const NAMES_A_SERVER = /(?:HOST(?:NAME)?|SERVER|ADDR(?:ESS)?|ENDPOINT|URL|URI|DSN|BROKER)S?$/i
/** An address under any name: `10.0.0.4`, `db.internal`, `cache.eu:6379`. `cart.rb:12` and `settings.dev` are none. */
const ADDRESS =
  /^(?:\d+(?:\.\d+){3}|[a-z\d.-]+\.(?:internal|corp|lan|cloud|com|net|org|io)|[a-z\d.-]+\.[a-z]+(?=:\d{4}))(?::\d+)?$/
const NAMES_DATABASE = /(?:^|_|PG)(?:DB|DATABASE|SCHEMA|ENV|ENVIRONMENT|URL|URI|DSN)(?:_|$)/
const SECRETS_SCRIPT = /secret|cred|token|passw|(?:^|\/)\.(?:aws|kube|ssh)\//i
const PICKS_AN_ACCOUNT = /^(?:AWS_\w*PROFILE|KUBE\w*|DOCKER_CONTEXT|TF_WORKSPACE|CLOUDSDK_\w+|PGSERVICE)$/
/** Nobody can see from the call where such a file points, unless it is named for tests. */
const ENV_FILE = /(?:^|[/=])[\w.-]*\.env(?:rc|[.-](?!test|ci\b|example)[\w.-]+)?$/
const READING_TOOL = /^(?:Read|Grep|Glob|LS|WebFetch|WebSearch)$|__(?:get|list|search|read|find|view)(?:[_A-Z-]\w*)?$/
/** They say who does a job or for how long, in any tool. */
const HOW_IT_RUNS = new Set(['subagent_type', 'model', 'timeout', 'run_in_background', 'description'])

/** Whether a stored value had a secret taken out or was shortened. A shortened one ends in `#` and a hash. */
export const isIncomplete = (text: string): boolean =>
  text.includes(REDACTED) || /^…$|[\n ]#[0-9a-f]{10}$/.test(text.slice(-12))

/** `A=1 make`, `env A=1 make`, `export A=1` and `make A=1`. */
const assignmentsOf = (command: ShellCommand): string[] => [
  ...Object.entries(unlaunched(command).env).map(([name, value]) => `${name}=${value}`),
  ...command.args.flatMap(({ value }) => (/^(?:-D|--)?[\w.-]+=/.test(value) ? value.replace(/^-D|^--/, '') : [])),
]

function pointsAway(assignment: string): boolean {
  const [name = '', value = ''] = assignment.split(/=(.*)/s)
  const host = addressOf(value) ?? /:\/\/([\w.-]+)/.exec(value)?.[1] ?? (/^[./:]|^\w+:/.test(value) ? '' : value)
  const isServer = NAMES_A_SERVER.test(name) || value.includes('://')
  const isSecret = !NAMES_A_SERVER.test(name) && /^(?:password|token|likely)$/.test(secrecyOf(name) ?? '')
  // `user:secret@tcp(db)/shop` and `host=db password=x` are addresses too.
  const signsIn =
    isServer && /@|password=|\b(?:host|server)=(?!localhost|127\.)/i.test(value.replace(/^\w[\w+]*:\/\/\w+@/, ''))
  return isSecret || signsIn || PICKS_AN_ACCOUNT.test(name) || (isServer && !THIS_MACHINE.test(host))
}

/** `--db-host db`, `--token abc` and `aws --profile admin`. */
function optionsAway(command: ShellCommand): string[] {
  const { program, args } = unlaunched(command)
  const hasAccounts = hasTrait(program, 'kubernetes') || /^(?:aws|az|gcloud)$/.test(program)
  const words = args.flatMap(({ value }) => (value.startsWith('--') ? value.split(/=(.*)/s, 2) : value))
  return words.flatMap((option, at) => {
    const value = words[at + 1] ?? '-'
    if (!option.startsWith('--') || value.startsWith('-')) return []
    const isAccount = hasAccounts && /^--(?:profile|(?:kube-)?context|kubeconfig|account|subscription)$/.test(option)
    const isHost = /-host(?:name)?$/.test(option) && !THIS_MACHINE.test(value)
    return isAccount || isHost || namesSecret(option) ? `${option}=${value}` : []
  })
}

function machinesOf(command: ShellCommand, words: string[]): string[] {
  if (hasTrait(command.program, 'handlesText')) return []
  const addresses = words.flatMap((word) => word.split(/[=,]/)).filter((word) => ADDRESS.test(word))
  return [...hostsOf(command), ...addresses, ...optionsAway(command)].filter((host) => !THIS_MACHINE.test(host))
}

const guardedIn = (word: string): string | undefined =>
  environmentIn(word.replaceAll('_', ' ')) ?? (namesProduction(word.replace(/^-P/, '')) ? 'prod' : undefined)

/** The credentials, other machines and guarded environments that some commands name. */
const reachOf = (commands: ShellCommand[]): string[] =>
  commands.flatMap((command) => {
    const words = [...Object.values(command.env), ...command.args.map(({ value }) => value)]
    const isProse = (word: string) => /\s/.test(word)
    return [
      ...machinesOf(command, words),
      ...(/^(?:source|\.)$/.test(command.program) ? words.filter((word) => SECRETS_SCRIPT.test(word)) : []),
      ...assignmentsOf(command).filter(pointsAway),
      ...words.filter((word) => ENV_FILE.test(word) || /:\/\/[^/@\s]*:[^/@\s]+@/.test(word)),
      ...(onlyReads(command) && !hasStepTrait([command.program], 'exports')
        ? []
        : words.flatMap((word) => (isProse(word) ? [] : (guardedIn(word) ?? [])))),
      ...withLaunched(command).flatMap(({ program }) => (loadsSecrets(program) ? program : [])),
    ]
  })

// Each open failure of a session asks about the same call.
const bypasses = new WeakMap<Placed, boolean>()

/** Whether a stored call forces, skips a check, destroys something, or was not stored whole. */
export function isBypass(call: Placed): boolean {
  const known = bypasses.get(call)
  if (known !== undefined) return known
  const source = commandOf(call)
  const partial = source === undefined ? JSON.stringify(call.parameters).includes(REDACTED) : isIncomplete(source)
  const found = partial || risksOf(call).length > 0
  bypasses.set(call, found)
  return found
}

/** Whether a command line may be shown as the way to do a job: it is no bypass, and names no credential or other machine. */
export function isSafeToQuote(command: string, place: Pick<Call, 'cwd' | 'root'> = {}): boolean {
  const call = { tool: 'Bash', parameters: { command }, cwd: place.cwd, root: place.root }
  const commands = commandsOf(call)
  return !reachOf(commands).length && !commands.some(acceptsResults) && !isBypass(call)
}

/** The program that does the work and its words: `a.py -x` for `uv run python a.py -x` and for `./a.py -x`. */
function workOf(written: ShellCommand): { program: string; words: string[] } {
  const command = unlaunched(written)
  const words = plainWords(command)
  const [script = '', ...rest] = words
  const name = (path: string) => posix.normalize(path).replace(/(?<=\w)\.(?:py|[cm]?js|rb|sh)$/, '')
  if ((isInterpreter(plainProgram(command.program)) || isShell(command.program)) && /^[\w./]/.test(script))
    if (!hasTrait(command.program, 'nodePackages')) return { program: `script ${name(script)}`, words: rest }
  const isScript =
    command.path.includes('/') && !/(?:^|\/)\.?(?:s?bin|Scripts)\/[^/.]+(?:\.[\d.]+)?$/.test(command.path)
  if (isScript || command.path.startsWith('bin/')) return { program: `script ${name(command.path)}`, words }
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
  return (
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
  command.redirects.flatMap(({ operator, target: { value } }) =>
    /^&?>[>|]?$/.test(operator) && value !== '/dev/null' ? posix.resolve('/', folderOf(command, cwd), value) : [],
  )

/** Tests that were pointed at a test database stay there, and a build's output stays where it was to go. */
function checksTheSame(before: ShellCommand, after: ShellCommand): boolean {
  const [old, now] = [unlaunched(before), unlaunched(after)]
  const rehearses = ({ args }: ShellCommand) =>
    args.some(({ value }) => isRehearsalOption(value) || value === '--noEmit')
  const outputOf = ({ args }: ShellCommand) =>
    args.find((_, at) => /^(?:-o|--out(?:put)?(?:-?dir|-?file)?)$/i.test(args[at - 1]?.value ?? ''))?.value
  const leavesTests = ([name, value]: [string, string]) =>
    NAMES_DATABASE.test(name) && /test/i.test(value) && !/test/i.test(now.env[name] ?? '')
  const builds = checksRunBy(after).some(({ kind }) => kind === 'build')
  return (
    (rehearses(after) || !rehearses(before)) &&
    !Object.entries(old.env).some(leavesTests) &&
    (!builds || outputOf(old) === outputOf(now))
  )
}

function keepsStep(before: ShellCommand, after: ShellCommand, cwd?: string): boolean {
  const written = filesWritten(after, cwd)
  if (!isDeepStrictEqual(filesWritten(before, cwd), written)) return false
  const bare = { ...after, redirects: [] }
  // What a look finds may be what `xargs rm` or `rm $(…)` acts on, or what a file is filled with.
  if (onlyReads(bare)) return (!after.substitutedInto && written.every(isScratch)) || writesTheSame(before, after, cwd)
  // `test-harness.sh` is only named like a check, and its subcommands may do anything.
  const verbOf = (command: ShellCommand) => /^[a-z][\w:-]*$/.exec(workOf(command).words[0] ?? '')?.[0]
  const isOtherVerb = workOf(after).program.startsWith('script ') && verbOf(before) !== verbOf(after)
  return (onlyChecks(bare) && !isOtherVerb && checksTheSame(before, after)) || writesTheSame(before, after, cwd)
}

/** A step that a fix puts in front: an export, an activation, or work that stays inside this working tree. */
function mayBeAdded(command: ShellCommand, writers: boolean): boolean {
  if (!isGlue(command) || command.program === 'unset')
    return !actsOutside(command) && !acceptsResults(command) && !(writers && choosesTarget(command))
  return !writers || assignmentsOf(command).every((text) => isHarmlessVariable(text.split('=', 1)[0] ?? ''))
}

function keepsSteps(before: ShellCommand[], after: ShellCommand[], cwd?: string): boolean {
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
  return !changes.some(({ removed }) => removed) && added.every((one) => mayBeAdded(one, writers) && !repeats(one))
}

function isSameVerb(first: ShellCommand, second: ShellCommand): boolean {
  const [a, b] = [workOf(first), workOf(second)]
  return !onlyChecks(second) && !onlyChecks(first) && a.program === b.program && a.words[0] === b.words[0]
}

function keepsParameters(before: Placed, after: Placed): boolean {
  const changed = Object.keys({ ...before.parameters, ...after.parameters }).filter(
    (name) => !isDeepStrictEqual(before.parameters[name], after.parameters[name]) && !HOW_IT_RUNS.has(name),
  )
  if (commandOf(after) !== undefined) return changed.every((name) => name === 'command')
  const hostAt = ({ parameters }: Placed, name: string) => addressOf(String(parameters[name]))
  const reads = READING_TOOL.test(after.tool) && !isEdit(after)
  return changed.every((name) => reads && !secrecyOf(name) && hostAt(before, name) === hostAt(after, name))
}

/**
 * Whether `after` acts on what `before` does. A step that is not known only to read or to check is taken to write: its
 * folder, operands and options stay. No step gains a credential or another machine, since tests write to their database.
 */
export function keepsTarget(before: Placed, after: Placed): boolean {
  if (before.tool !== after.tool || !keepsParameters(before, after)) return false
  const [old, now] = [commandsOf(before), commandsOf(after)]
  const reached = new Set(reachOf(old))
  return reachOf(now).every((name) => reached.has(name)) && keepsSteps(old, now, before.cwd)
}

/** Whether a step may be shown for one that went into these folders: it only reads or checks, or goes into no other. */
export function keepsFolder(entered: string[], { command }: { command: ShellCommand }): boolean {
  const last = command.directories.at(-1)
  const isSame = (folder: string) => posix.basename(folder) === posix.basename(last ?? folder)
  return !entered.length || entered.some(isSame) || onlyReads(command) || onlyChecks(command)
}

/** Quotes in a line that does not parse, or escapes before backticks. The steps differ, but name nothing new. */
function onlyMakesText(before: Placed, after: Placed): boolean {
  const [old = '', now = ''] = [commandOf(before), commandOf(after)]
  const added = parseLine(old, before.tool).problem === 'syntax' ? /['\\]/g : /\\(?=`)/g
  const isSameText = now.length > old.length && old.replace(added, '') === now.replace(added, '')
  return isSameText && keepsParameters(before, after) && !parseLine(now, after.tool).problem
}

/** Whether a corrected call may be handed back. `python a.py > out.txt` may: the gates judge its `>` either way. */
export function isSafeFix(call: Placed, parameters: Call['parameters']): boolean {
  const fixed = { ...call, parameters }
  const isOwn = (risk: string) => risk === 'overwrites' && risksOf(call).includes(risk)
  return (onlyMakesText(call, fixed) || keepsTarget(call, fixed)) && risksOf(fixed).every(isOwn)
}
