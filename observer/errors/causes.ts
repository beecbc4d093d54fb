import { reportsFaults } from '../../commands/checks.js'
import { unlaunched } from '../../commands/launchers.js'
import { outputOf } from '../../commands/output.js'
import { hasTrait, onlyViews } from '../../commands/programs.js'
import type { ShellCommand } from '../../commands/shell/command.js'
import { CAUSE_KINDS, type Cause } from '../../toolcall/observation.js'
import { oneLine } from '../../toolcall/quote.js'
import { linesOf, statedErrors } from './details.js'
import { errorLine } from './error-line.js'
import { type ErrorTag, hasTag, patternsOf } from './tags.js'
import { wrongWordIn } from './wrong-word.js'

const MESSAGE_LENGTH = 200
const FIRST_LINES = 8

/** One pass over the output spares most successes the parser and the patterns. */
export const SUSPICIOUS =
  /not (?:be )?found|parameter name|Cannot find path|no (?:such|match|module|rule)|denied|know how|n't expected|cannot execute|bad (?:option|interpreter)|not recogn|unrecogn|unknown|unexpected|illegal|invalid|missing|ignored|read-only variable|unmatched|was replaced|(?:was|been) removed|is not a|not defined|fatal|fail|error|err[!_]|panic|traceback|conflict|\.go:\d|issues|not ok|✖|ELIFE|\*\*\*|Node\.js v|segmentation|-commit|-push|commit-msg|husky/i

/** Errors that say what is wrong with the call, the more telling first. */
export const WRONG_CALLS: ErrorTag[] = [
  'missing-program',
  'unmatched-glob',
  'unknown-option',
  'not-executable',
  'unknown-field',
  'reserved-variable',
  'bare-equals',
  'unparsed',
  'unknown-command',
  'ignored-path',
]
export const MISSING_THINGS: ErrorTag[] = ['too-large', 'stale-file', 'directory', 'missing-path', 'missing-module']
export const CANNOT_START: ErrorTag[] = ['no-project', 'cannot-start']

const because = (kind: Cause['kind'], line: string, subject?: string): Cause => ({
  kind,
  message: oneLine(line.replace(/ Note: your current.*/, ''), MESSAGE_LENGTH),
  ...(subject && { subject }),
})

function saidIn(lines: string[], kind: Cause['kind'], tags = [kind as ErrorTag]): Cause | undefined {
  const line = lines.find((candidate) => hasTag(candidate, ...tags))
  return line === undefined ? undefined : because(kind, line)
}

export function namedIn(lines: string[], tags: ErrorTag[], fits = (_: Cause) => true): Cause | undefined {
  for (const [index, line] of lines.entries()) {
    if (!SUSPICIOUS.test(line) && !/exceeds|large|^EISDIR|ENOENT|^File |not exist|can't open|cannot find/i.test(line))
      continue
    for (const tag of tags) {
      for (const pattern of patternsOf(tag)) {
        const match = pattern.exec(line)
        if (!match) continue
        const named = tag === 'ignored-path' ? lines[index + 1] : match[1]?.replace(/(?<=\w)[.,:;]$/, '')
        const kind = CAUSE_KINDS.find((one) => one === tag) ?? 'other'
        const cause = because(kind, line, tag === 'reserved-variable' ? undefined : named)
        if (fits(cause)) return cause
      }
    }
  }
  return undefined
}

/** Whether the thing that an error names is a word of the command line, and not of what a program went on to do. */
export function isWritten({ kind, subject }: Cause, commands: ShellCommand[]): boolean {
  if (kind === 'ignored-path') return commands.some(({ program }) => program === 'git')
  if (!subject) return kind === 'other'
  if (kind === 'missing-program') {
    return commands.some(
      ({ path, wrappers }) =>
        path === subject || path.replace(/[\d.]+$/, '') === subject.toLowerCase() || wrappers.includes(subject),
    )
  }
  const name = subject.replace(/^-+/, '')
  const matches = (value: string) =>
    kind === 'unknown-option'
      ? value === subject || (value.startsWith('-') && value.includes(name))
      : kind === 'other'
        ? value.split(',').includes(subject)
        : value === subject || value.endsWith(`/${subject}`) || (value.includes('.') && subject.endsWith(`/${value}`))
  return commands.some(({ path, args }) => matches(path) || args.some(({ value }) => matches(value)))
}

/** Where a program says why it could not start: at once, or in its first error. */
const complaintsIn = (lines: string[]): string[] => [...lines.slice(0, FIRST_LINES), ...statedErrors(lines).slice(0, 1)]

/** A complaint about one of the arguments. */
export function wrongWord(lines: string[], commands: ShellCommand[]): Cause | undefined {
  const workers = commands.filter((command) => commands.length === 1 || !onlyViews(command))
  for (const line of complaintsIn(lines)) {
    const found = wrongWordIn(line, workers)
    if (found) return because(found.kind, line, found.subject)
  }
  return undefined
}

const isPackage = ({ kind, subject = '' }: Cause): boolean => kind === 'missing-module' && !/^[./]/.test(subject)

/** Faults that stop a commit or a push are a hook's, and the call had another job. */
const runsHooks = (command: ShellCommand): boolean => command.program === 'git' && !onlyViews(command)

/** A check that fails is taken to have found faults, unless it prints its usage or objects to an operand in quotes. */
function unexplained(lines: string[], commands: ShellCommand[]): Cause {
  // A heading such as `echo "=== invalid rows ==="` is no complaint.
  const echoed = commands.flatMap((command) => linesOf(outputOf(command)?.value ?? ''))
  const said = lines.filter((line) => !echoed.includes(line))
  const line = errorLine(said, commands.length > 1 && commands.every(onlyViews))
  const checks = commands.filter(reportsFaults)
  const isQuoted = (word: string) => word.length > 2 && [`'${word}'`, `"${word}"`].some((one) => line.includes(one))
  const objects = /^error: /i.test(line) && checks.some(({ args }) => args.some(({ value }) => isQuoted(value)))
  const ran = checks.length > 0 && !objects && !lines.some((one) => /^usage:/i.test(one))
  return because(ran ? 'finding' : 'other', line)
}

/** Why a call that is known to have failed did so. `commands` is empty for a tool other than the shell. */
export function causeOfFailure(output: string, commands: ShellCommand[]): Cause {
  const lines = linesOf(output)
  const invalid = commands.length ? -1 : lines.findIndex((line) => hasTag(line, 'bad-parameters'))
  if (invalid >= 0)
    return because(
      'other',
      lines
        .slice(invalid)
        .join(' ')
        .replace(/^(?:MCP error \S+ )+/, ''),
    )
  const written = (cause: Cause) => isWritten(cause, commands)
  const checks = commands.some(reportsFaults)
  const faultIn = (some: string[]) =>
    commands.length
      ? saidIn(some, checks || !commands.map(unlaunched).some(runsHooks) ? 'finding' : 'other', ['finding'])
      : undefined
  return (
    namedIn(lines, WRONG_CALLS, written) ??
    saidIn(lines, 'timeout') ??
    saidIn(lines, 'conflict') ??
    faultIn(lines.filter((line) => !hasTag(line, 'bare-verdict'))) ??
    saidIn(complaintsIn(lines), 'other', CANNOT_START) ??
    saidIn(lines, 'transient') ??
    namedIn(lines, WRONG_CALLS, ({ kind }) => !checks || kind === 'missing-program' || kind === 'unknown-command') ??
    namedIn(lines, MISSING_THINGS, (cause) => !checks || written(cause) || isPackage(cause)) ??
    wrongWord(lines, commands) ??
    faultIn(lines) ??
    unexplained(lines, commands)
  )
}

/** Exit status 1 from a search or a comparison is its answer: no match, or a difference. */
export function isAnAnswer(output: string, commands: ShellCommand[]): boolean {
  const asks = hasTrait(commands.at(-1)?.program ?? '', 'answersByStatus')
  if (!asks || !/^Exit code:? 1(?:\n|$)/.test(output) || !commands.every(onlyViews)) return false
  const complains = (line: string) =>
    /^(?:\S*sh|\(eval\)|fatal|error):/.test(line) ||
    commands.some(({ program, cmdlet = program }) => line.startsWith(`${cmdlet}: `))
  return !linesOf(output).some(complains)
}
