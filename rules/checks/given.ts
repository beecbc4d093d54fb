import { parseShell } from '../../commands/shell/parse.js'
import { redact } from '../../secrets/redact.js'
import { Fault, messageOf } from '../../toolcall/fault.js'
import type { GivenCheck } from '../../toolcall/instruction.js'
import { code } from '../../toolcall/quote.js'
import type { Check } from './check.js'
import { MAX_PROGRAM_SIZE, regexOf } from './regex.js'

/** The checks that the options of `rules add` stand for. */
export function givenChecks(given: GivenCheck): Check[] {
  const each = (patterns: string[] = [], check: (pattern: string) => Check) => patterns.map(check)
  return [
    ...each(given.forbid_command, (pattern) => ({ kind: 'pattern', pattern })),
    ...each(given.forbid_path, (pattern) => ({ kind: 'path', pattern, access: 'change' })),
    ...each(given.forbid_text, (pattern) => ({ kind: 'text', pattern, files: given.in ?? [] })),
    ...each(given.forbid_message, (pattern) => ({ kind: 'message', pattern })),
    ...each(given.require_message, (pattern) => ({ kind: 'message', pattern, required: true })),
    ...each(given.before, (before) => ({ kind: 'step', before, required: given.require ?? [] })),
  ]
}

function regexFault(pattern: string): string | undefined {
  if (/(?<!\\)\(\?[=!]|(?<!\\)\\[1-9]/.test(pattern))
    return 'look-aheads and back-references are not supported. For a form that commit messages must have, use --require-message'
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
  return commands.length > 1 ? 'a pattern matches one command, so it cannot hold `&&`, `|` or `;`' : undefined
}

function pathFault(pattern: string): string | undefined {
  if (/^[!^]|\$$|\\|[@+!]\(|\|/.test(pattern))
    return 'write it as in .gitignore, such as `db/snapshots/` or `*.{ts,tsx}`'
  return pattern.split('{').length === pattern.split('}').length ? undefined : 'a brace is not closed'
}

const FAULTS: Record<keyof GivenCheck, (pattern: string) => string | undefined> = {
  forbid_command: commandFault,
  forbid_path: pathFault,
  forbid_text: regexFault,
  in: pathFault,
  forbid_message: regexFault,
  require_message: regexFault,
  before: commandFault,
  require: commandFault,
}

/** `API_KEY=\w+` holds none, so only the stretches between a pattern's own signs are looked at. */
const holdsSecret = (pattern: string): boolean =>
  pattern
    .replace(/\\([^\w\s])/g, '$1')
    .split(/\\\w|[*+?|()[\]{}^$]/)
    .some((literal) => !/[=:]\s*\.?$/.test(literal) && redact(literal) !== literal)

/** Throws a fault that names the option and the remedy, if a check could not do what it says. */
export function validateCheck(given: GivenCheck): void {
  const fail = (message: string) => new Fault('bad_pattern', `${message}.`)
  for (const [name, faultOf] of Object.entries(FAULTS)) {
    const option = `--${name.replace('_', '-')}`
    for (const pattern of given[name as keyof GivenCheck] ?? []) {
      if (holdsSecret(pattern)) throw fail(`${option} holds a secret, which is never stored. Describe its form instead`)
      if (!pattern.trim()) throw fail(`${option} is empty`)
      const fault = faultOf(pattern)
      if (fault) throw fail(`${option} ${code(pattern, 80)}: ${fault}`)
    }
  }
  if (given.in?.length && !given.forbid_text?.length) throw fail('--in needs --forbid-text')
  if (given.require?.length && !given.before?.length)
    throw fail("--require needs --before, such as --before 'git push *'")
}
