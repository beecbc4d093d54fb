// Whose error the output holds.

import { reportsFaults } from '../../commands/checks.js'
import { gitOf } from '../../commands/git.js'
import { headOf, SCRIPT } from '../../commands/head.js'
import { withLaunched } from '../../commands/launchers.js'
import { hasTrait, isGlue, onlyViews } from '../../commands/programs.js'
import { scriptOf } from '../../commands/scripts.js'
import type { ShellCommand } from '../../commands/shell/command.js'
import { hasStepTrait } from '../../commands/step-traits.js'
import type { Cause } from '../../toolcall/observation.js'
import {
  CANNOT_START,
  causeOfFailure,
  isWritten,
  MISSING_THINGS,
  namedIn,
  SUSPICIOUS,
  WRONG_CALLS,
  wrongWord,
} from '../errors/causes.js'
import { type ErrorTag, hasTag, linesOf, statedErrors, subjectIn } from '../errors/index.js'
import type { Plan } from './plan.js'
import type { Printed, Section } from './printed.js'
import type { Step } from './step.js'

const MAX_PER_SECTION = 8
/** Git and gh say what is wrong in a few lines. More than these are something that they show. */
const TERSE_LINES = 40
const TOOL_GAVE_UP = /^(?:fatal: |error: failed to push|gh: .{0,200}\(HTTP \d+\)$)/m
const GIT_ERROR = /^(?:fatal|error): |^CONFLICT /
const FROM_SHELL = /^(?:\S*sh|\(eval\)):/
const GIT_FAILURES = new Map<string | undefined, ErrorTag>([
  ['push', 'push-failed'],
  ['commit', 'commit-failed'],
  ['add', 'add-failed'],
])

export interface Complaint {
  cause: Cause
  /** The steps that it may come from. One, where that is clear. */
  suspects: Step[]
  /** It holds even if the step exited 0, as a script that hides its tests' status does. */
  outweighsStatus: boolean
}

const commandsOf = (steps: Step[]): ShellCommand[] => steps.map(({ command }) => command)

/** "cp: cannot stat 'a'", "/usr/bin/cp: …", and the shell's words for its own `cd`. */
const signs = (message: string, { program, cmdlet = program }: ShellCommand): boolean =>
  program === 'cd' ? hasTag(message, 'failed-cd') : message.replace(/^\S*\/(?=[^\s/]+: )/, '').startsWith(`${cmdlet}: `)

const isTool = ({ program, args }: ShellCommand): boolean =>
  program === 'git' || (program === 'gh' && args[0]?.value !== 'run')

/** It writes a file from the line's own text, or tidies files: it fails in its own name or not at all. */
export function isChore(command: ShellCommand): boolean {
  if (isGlue(command) || hasTrait(command.program, 'views')) return true
  const head = [command.program, gitOf(command)?.verb ?? '']
  return hasStepTrait(head, 'tidiesFiles') || hasStepTrait(head, 'namesItsFailure')
}

/** Keeps the suspects that each clue fits, as long as it fits any. */
function narrow(suspects: Step[], ...clues: ((command: ShellCommand) => boolean)[]): Step[] {
  let left = suspects
  for (const clue of clues) {
    const fitting = left.length > 1 ? left.filter(({ command }) => clue(command)) : left
    if (fitting.length) left = fitting
  }
  return left
}

/** Which of these steps an error comes from. */
export function suspectsOf(cause: Cause, steps: Step[], lines: string[]): Step[] {
  const { kind, message } = cause
  const words = (text: string) => new Set(text.toLowerCase().split(/[^\w:.-]+|[:.](?!\w)/))
  const [said, saidElsewhere] = [words(message), words(statedErrors(lines).join(' '))]
  const isNamedIn = (text: Set<string>) => (command: ShellCommand) =>
    withLaunched(command).some((one) => text.has(headOf(one).at(-1) ?? ''))
  const gaveUp = (command: ShellCommand) => {
    const tag = GIT_FAILURES.get(gitOf(command)?.verb)
    return tag !== undefined && lines.some((line) => hasTag(line, tag))
  }
  const onlyGitWorks = steps.every(({ command }) => command.program === 'git' || isChore(command))
  return narrow(
    steps,
    (command) => signs(message, command),
    (command) => cause.subject !== undefined && isWritten(cause, [command]),
    gaveUp,
    (command) => TOOL_GAVE_UP.test(message) && isTool(command),
    (command) => !isChore(command),
    (command) => !onlyViews(command),
    (command) =>
      !reportsFaults(command) && SCRIPT.test(scriptOf(command) ?? '') && message.includes(`${scriptOf(command)}:`),
    (command) => kind === 'finding' && reportsFaults(command),
    (command) => kind === 'conflict' && hasStepTrait(headOf(command), 'canConflict'),
    (command) => hasTag(message, 'git-hook') && /^(?:commit|push)$/.test(gitOf(command)?.verb ?? ''),
    // Git's other verbs say "fatal:" when they fail. A hook that refuses a commit may say anything.
    (command) => gitOf(command)?.verb === 'commit' && onlyGitWorks && !lines.some((line) => GIT_ERROR.test(line)),
    isNamedIn(said),
    isNamedIn(saidElsewhere),
  )
}

/** zsh trips over `echo ===` and `status=1`, and its error names no argument. */
function tripsShell(message: string, { args, env }: ShellCommand): boolean {
  if (hasTag(message, 'bare-equals')) return args.some(({ text }) => /^=\S/.test(text))
  return Object.hasOwn(env, subjectIn(message, 'reserved-variable') ?? '')
}

/** Errors that name a word of the line. Some agents put stderr after all of stdout, so any step may be meant. */
function namedComplaints(lines: string[], section: Section, plan: Plan, exited: boolean): Complaint[] {
  const { steps } = plan
  const commands = commandsOf(steps)
  const hasWorker = section.steps.some(({ command }) => !onlyViews(command))
  const terse = commands.length > 1 && lines.length <= TERSE_LINES && commands.some(isTool)
  // A look may show any error, but hardly one that opens the output and goes on with a usage.
  const isUsage = (at: number) => !at && lines.slice(1, 4).some((line) => hasTag(line, 'shows-usage'))
  const complaints: Complaint[] = []
  for (const [at, line] of lines.entries()) {
    if (complaints.length >= MAX_PER_SECTION) break
    if (!SUSPICIOUS.test(line) || complaints.some(({ cause }) => cause.message === line)) continue
    const text = lines.slice(at, at + (hasTag(line, 'ignored-path') ? 2 : 1))
    const fromShell = FROM_SHELL.test(line)
    const signed = commands.some((command) => signs(line, command))
    const meant = (cause: Cause) => (step: Step) =>
      cause.subject ? isWritten(cause, [step.command]) : tripsShell(line, step.command)
    const wrong = namedIn(text, WRONG_CALLS, (cause) =>
      cause.kind === 'ignored-path' || steps.some(meant(cause))
        ? fromShell || signed || hasWorker || isUsage(at) || exited || (terse && /^(?:unknown|error|fatal)/i.test(line))
        : (plan.script.problem === 'syntax' && hasTag(line, 'unparsed')) ||
          (fromShell &&
            hasWorker &&
            commands.length > 1 &&
            /^(?:missing-program|unmatched-glob|other)$/.test(cause.kind)),
    )
    const cause = wrong ?? (signed ? namedIn(text, MISSING_THINGS, (one) => steps.some(meant(one))) : undefined)
    if (!cause) continue
    const named = steps.filter(meant(cause))
    const near = named.filter((step) => section.steps.includes(step))
    const suspects = suspectsOf(cause, near.length ? near : named.length ? named : section.steps, lines)
    // Every step that names a missing program or an unmatched glob fails, so the first one has.
    const first = named.length && (fromShell || suspects.every(({ command }) => signs(line, command)))
    complaints.push({ cause, suspects: first ? suspects.slice(0, 1) : suspects, outweighsStatus: wrong !== undefined })
  }
  return complaints
}

/** A failure among the steps of a section, whose words name none of them. */
function otherComplaint(lines: string[], { steps, output }: Section, plan: Plan): Complaint | undefined {
  const workers = steps.filter(({ command }) => !onlyViews(command) && !isChore(command))
  // Before `;` or `||`, something that is missing has often been reckoned with.
  const piped = workers.filter(({ index }) => plan.placings[index]?.pipedTo)
  const says = (...tags: ErrorTag[]) => lines.some((line) => hasTag(line, ...tags))
  const found = workers.some(({ command }) => reportsFaults(command)) && says('finding')
  const commits = workers.some(({ command }) => gitOf(command)?.verb === 'commit')
  const failed =
    found ||
    (workers.length > 0 && (hasTag(lines[0] ?? '', ...CANNOT_START) || says('crash', 'conflict'))) ||
    (commits && says('git-hook') && !says('committed')) ||
    statedErrors([wrongWord(lines, commandsOf(piped))?.message ?? '']).length > 0 ||
    (steps.some(({ command }) => isTool(command)) &&
      TOOL_GAVE_UP.test(output) &&
      lines.some((line) => TOOL_GAVE_UP.test(line)))
  if (!failed) return undefined
  const cause = causeOfFailure(lines.join('\n'), commandsOf(steps))
  return { cause, suspects: suspectsOf(cause, steps, lines), outweighsStatus: found }
}

/** The failures that the output tells of, whatever the exit status. `mayHaveRun` leaves out steps that were skipped. */
export function complaintsIn(
  plan: Plan,
  printed: Printed,
  exited: boolean,
  mayHaveRun: (step: Step) => boolean,
): Complaint[] {
  return printed.sections.flatMap((section) => {
    // One pass over the output spares most successes the patterns.
    if (!SUSPICIOUS.test(section.output)) return []
    const lines = linesOf(section.output).filter((line) => !printed.isEchoed(line))
    const steps = section.steps.filter(mayHaveRun)
    const named = namedComplaints(lines, { ...section, steps }, plan, exited)
    const blamed = new Set(named.flatMap(({ suspects }) => (suspects.length === 1 ? suspects : [])))
    const rest = lines.filter((line) => !named.some(({ cause }) => line.startsWith(cause.message.slice(0, 100))))
    const other = otherComplaint(rest, { ...section, steps: steps.filter((step) => !blamed.has(step)) }, plan)
    return other ? [...named, other] : named
  })
}
