import { parseShell } from '../../commands/shell/parse.js'
import { redact } from '../../secrets/redact.js'
import { cachedPerObject } from '../../toolcall/cache.js'
import { messageOf } from '../../toolcall/fault.js'
import { type GivenCheck, MESSAGE_KINDS, PATH_ACTIONS } from '../../toolcall/instruction.js'
import { code } from '../../toolcall/quote.js'
import { CHANGES, type Check } from './check.js'
import { MAX_PROGRAM_SIZE, regexOf } from './regex.js'

export type PatternOption = Exclude<keyof GivenCheck, 'before_finish' | 'ask'>

const among = <Name extends string>(names: readonly Name[], given: string[] = [], usual: Name[]): Name[] => {
  const named = names.filter((name) => given.includes(name))
  return named.length ? named : usual
}

/** The checks that the options of `rules add` stand for. */
export function givenChecks(given: GivenCheck): Check[] {
  const { in: files = [], require: required = [], on, unless } = given
  const each = (patterns: string[] = [], check: (pattern: string) => Check) =>
    patterns.map((pattern) => (unless?.length ? { ...check(pattern), unless } : check(pattern)))
  const checks: Check[] = [
    ...each(given.forbid_command, (pattern) => ({ kind: 'pattern', pattern })),
    ...each(given.forbid_path, (pattern) => ({ kind: 'path', pattern, on: among(PATH_ACTIONS, on, CHANGES) })),
    ...each(given.forbid_text, (pattern) => ({ kind: 'text', pattern, files })),
    ...each(given.require_text, (pattern) => ({ kind: 'text', pattern, files, required: true })),
    ...each(given.forbid_message, (pattern) => ({
      kind: 'message',
      pattern,
      on: among(MESSAGE_KINDS, on, ['commit', 'pr']),
    })),
    ...each(given.require_message, (pattern) => ({
      kind: 'message',
      pattern,
      on: among(MESSAGE_KINDS, on, ['commit']),
      required: true,
    })),
    ...each(given.before, (before) => ({ kind: 'step', before, required, files })),
    ...(given.before_finish ? [{ kind: 'finish' as const, required, files }] : []),
  ]
  return checks.length || !files.length ? checks : [{ kind: 'touch', files }]
}

function regexFault(pattern: string): string | undefined {
  if (/(?<!\\)\(\?[=!]|(?<!\\)\\[1-9]/.test(pattern))
    return 'look-aheads and back-references are not supported. Give an exception with --unless, and a form that is wanted with --require-message or --require-text'
  try {
    const regex = regexOf(pattern)
    if (regex.programSize() > MAX_PROGRAM_SIZE) return 'it repeats too much. Use smaller counts'
    return regex.test('') && regex.test('\0') ? 'it matches any text' : undefined
  } catch (error) {
    return `it is no regular expression (${messageOf(error).replace(/^error parsing regexp: /, '')})`
  }
}

function commandFault(pattern: string): string | undefined {
  if (!/[^\s*]/.test(pattern)) return 'it matches any command'
  if (/^\^|^\(|\\[sbwd]|\w\.[*+]/.test(pattern)) return 'it is no regular expression: write `*` for any text'
  const commands = parseShell(pattern).commands.filter(
    ({ wrappers, substitutedInto }) => !wrappers.length && !substitutedInto,
  )
  return commands.length > 1
    ? 'a pattern matches one command, so it cannot hold `&&`, `|` or `;`. Leave out a `cd`, and repeat the option for each other command'
    : undefined
}

function pathFault(pattern: string): string | undefined {
  if (/^[!^]|\$$|\\|[@+!]\(|\|/.test(pattern))
    return 'write it as in .gitignore, such as `db/snapshots/` or `*.{ts,tsx}`, and give an exception with --unless'
  return pattern.split('{').length === pattern.split('}').length ? undefined : 'a brace is not closed'
}

const FAULTS: Record<PatternOption, (pattern: string) => string | undefined> = {
  forbid_command: commandFault,
  forbid_path: pathFault,
  forbid_text: regexFault,
  require_text: regexFault,
  in: pathFault,
  forbid_message: regexFault,
  require_message: regexFault,
  before: commandFault,
  require: commandFault,
  unless: (pattern) => (/[^\s*.]/.test(pattern) ? undefined : 'it lets everything through'),
  on: () => undefined,
}

/** `API_KEY=\w+` holds none, so only the stretches between a pattern's own signs are looked at. */
const holdsSecret = (pattern: string): boolean =>
  pattern
    .replace(/\\([^\w\s])/g, '$1')
    .split(/\\\w|[*+?|()[\]{}^$]/)
    .some((literal) => !/[=:]\s*\.?$/.test(literal) && redact(literal) !== literal)

/** An option that would do nothing beside the others. */
function combinationFault(given: GivenCheck): string | undefined {
  const has = (...names: (keyof GivenCheck)[]) => names.some((name) => [given[name] || []].flat().length)
  const onMessages = has('forbid_message', 'require_message')
  const onTexts = has('forbid_text', 'require_text')
  const onCommands = has('forbid_command', 'forbid_path', 'before')
  const known: string[] = [...(has('forbid_path') ? PATH_ACTIONS : []), ...(onMessages ? MESSAGE_KINDS : [])]
  if (has('require') && !has('before', 'before_finish'))
    return "--require needs --before-finish, or --before as in --before 'git push *'"
  if (has('require_text') && !has('in')) return "--require-text needs --in, such as --in '*.go'"
  if (has('in') && (onMessages || onCommands) && !onTexts && !has('before', 'before_finish'))
    return '--in goes with --forbid-text, --require-text, --before or --before-finish, or stands alone'
  if (has('ask', 'unless') && !onMessages && !onTexts && !onCommands)
    return `--${has('ask') ? 'ask' : 'unless'} needs a check on calls, such as --forbid-command 'git push *'`
  if (given.on?.some((name) => !known.includes(name)))
    return '--on takes commit or pr with a check on messages, and create, edit, delete or read with --forbid-path'
  // Beside a command or a path it is no regular expression, and beside a text it may be a glob.
  const isGlob = (pattern: string) => onTexts && !pathFault(pattern) && /[*/]/.test(pattern)
  const broken = given.unless?.find((pattern) => !onCommands && !isGlob(pattern) && regexFault(pattern))
  return broken && `--unless ${code(broken, 80)}: ${regexFault(broken)}`
}

const firstFault = cachedPerObject((given: GivenCheck): string | undefined => {
  for (const [name, faultOf] of Object.entries(FAULTS)) {
    const option = `--${name.replace('_', '-')}`
    for (const pattern of given[name as PatternOption] ?? []) {
      if (holdsSecret(pattern)) return `${option} holds a secret, which is never stored. Describe its form instead`
      if (!pattern.trim()) return `${option} is empty`
      const fault = faultOf(pattern)
      if (fault) return `${option} ${code(pattern, 80)}: ${fault}`
    }
  }
  return combinationFault(given)
})

/** Why a check could not do what it says: a sentence that names the option and the remedy. */
export function checkFault(given?: GivenCheck): string | undefined {
  const fault = given && firstFault(given)
  return fault && `${fault}.`
}
