// What is kept of a step that went wrong.
import { isFile, operandsOf } from '../../commands/aims.js'
import { checksRunBy, reportsFaults } from '../../commands/checks.js'
import { followingOption, isServer } from '../../commands/hangs.js'
import { isSettingsFile, jobOf, settingsOf } from '../../commands/needs.js'
import { hasTrait } from '../../commands/programs.js'
import type { ShellCommand } from '../../commands/shell/command.js'
import { hasTag, hookRulesOut, hookSpeaksOf, linesOf, SETUP_TAGS, suggestedWords } from '../../observer/errors/index.js'
import {
  asksConsent,
  couldNotStart,
  lackLine,
  showsWaiting,
  startupLine,
  tellingLines,
  wordDenied,
} from '../../observer/errors/lacks.js'
import { checkAt, outputOf, ranNothing } from '../../observer/troubles.js'
import { baseName } from '../../toolcall/locate.js'
import type { Observation } from '../../toolcall/observation.js'
import { textOf } from '../../toolcall/parameters.js'
import { oneLine } from '../../toolcall/quote.js'
import type { Lesson } from '../lessons/lesson-fields.js'
import { mentions } from '../lessons/mentions.js'
import { evidenceOf } from '../lessons/tally.js'
import { placeOf } from '../parts/context-parts.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import { MAX_LABEL } from '../parts/part.js'
import type { Step } from '../parts/steps.js'
import { traitsOf } from './convention.js'
import type { Attempt } from './cure.js'
import { isIncomplete } from './guard.js'
import { typedStep } from './typed-step.js'

/** A program that turns a call down says so in a few lines. */
const BRIEF = 2000
const TERSE = 3

export type Trouble = Pick<Attempt, 'kind' | 'blamed' | 'doubtful'> & { step: Step; message: string }

export const isAboutSetup = ({ kind, message }: Pick<Lesson, 'kind' | 'message'>): boolean =>
  kind === 'missing-program' || hasTag(message, ...SETUP_TAGS, 'not-executable')

/** The program has no such subcommand, script or target. */
export const isVerbUnknown = ({ kind, job, blamed }: Attempt): boolean =>
  kind === 'unknown-command' || job.names.some((name) => name.endsWith(` ${blamed}`))

export const checkKinds = ({ command }: Step): string[] => checksRunBy(command).map(({ kind }) => kind)

/** Whether a step follows a `cd`, is given source files, or is piped into `head`, `tail` or a filter that the hook's message names. */
export function hasStyle(style: Attempt['style'], message: string, { steps }: ParsedCall, { command }: Step): boolean {
  if (style === 'cd') return command.directories.length > 0
  if (style === 'files')
    return operandsOf(jobOf(command)).some((word) => isFile(word) && !isSettingsFile(baseName(word)))
  const isFed = ({ pipedFrom }: ShellCommand): boolean => pipedFrom === command || (!!pipedFrom && isFed(pipedFrom))
  const isNamed = ({ program }: ShellCommand) =>
    hasTrait(program, 'trimsOutput') || hookSpeaksOf(message, program) || hookRulesOut(message, program)
  return steps.some((next) => isFed(next.command) && isNamed(next.command))
}

/** A hook names the style that it is against. A type checker that is given files may ignore the project's settings. */
function suspectStyle(state: Attempt['state'], error: string, parsed: ParsedCall, step: Step): Attempt['style'] {
  const isSuspect = {
    cd: state === 'stopped' && hasTag(error, 'against-cd'),
    pipe: state === 'stopped' && hasTag(error, 'names-pipe'),
    files: state === 'red' && hasTrait(jobOf(step.command).program, 'ignoresSettingsForFiles'),
  }
  return (['cd', 'pipe', 'files'] as const).find((style) => isSuspect[style] && hasStyle(style, error, parsed, step))
}

function stateOf(
  observation: Observation,
  { step, kind, doubtful }: Trouble,
  lines: string[],
  denied?: string,
): Attempt['state'] {
  if (kind === 'timeout') return 'timeout'
  if (kind === 'blocked' || kind === 'refusal') return 'stopped'
  const check = checkAt(observation, step)
  if (ranNothing(check)) return 'empty'
  if (check?.state === 'broken') return 'broken'
  if (check?.failing.length) return 'red'
  // A script that only says "use Yarn" has found no fault in the code.
  const isVerdict = (line: string) => hasTag(line, 'finding', 'crash', 'bare-verdict') || /\bfail|exit/i.test(line)
  const isReport = check?.failures || lines.length > 2 || lines.some(isVerdict)
  const hasChecked = check?.state === 'red' || ((kind === 'finding' || doubtful) && reportsFaults(step.command))
  return hasChecked && isReport && !denied && !startupLine(lines) ? 'red' : 'failed'
}

export const purposeOf = ({ parameters }: Observation): string | undefined =>
  textOf(parameters.description)?.slice(0, MAX_LABEL)

export function attemptOf(observation: Observation, parsed: ParsedCall, trouble: Trouble): Attempt {
  const { step, kind, message, blamed, doubtful } = trouble
  const { command } = step
  const output = outputOf(observation, step)
  const traits = traitsOf(parsed, step)
  // A hook's rule need not sound like an error.
  const isRule = traits.length > 0 && linesOf(output).length <= TERSE
  const lines =
    kind === 'timeout' ? [] : isRule ? linesOf(output).map((line) => oneLine(line, MAX_LABEL)) : tellingLines(output)
  const isVerdict = kind === 'finding' || observation.outcome === 'SUCCESS'
  const error = oneLine((isVerdict && (startupLine(lines) ?? lackLine(lines))) || message, MAX_LABEL)
  const denied = wordDenied(output, [...step.head.slice(1), ...step.words])
  const state = stateOf(observation, trouble, lines, denied)
  const check = checkAt(observation, step)
  const endless = kind === 'timeout' ? followingOption(command) : undefined
  return {
    job: jobOf(command),
    typed: isIncomplete(command.text) ? undefined : typedStep(parsed, step),
    state,
    doubtful,
    ranTests: Boolean(check?.failing.length || check?.failures) && check?.kind === 'test',
    brief: output.length < BRIEF,
    kind,
    error,
    lines,
    blamed: blamed ?? (/^(?:red|stopped|timeout)$/.test(state) ? endless : denied),
    suggested: state === 'red' ? [] : suggestedWords(output),
    named: step.words.filter((word) => !output.includes(command.text) && mentions(output.slice(0, 600), word)),
    startup: kind === 'missing-program' || couldNotStart(error),
    waited: kind === 'timeout' && (showsWaiting(output) || isServer(command) || endless !== undefined),
    askedConsent: kind === 'timeout' && asksConsent(output),
    checks: checkKinds(step),
    isCheck: reportsFaults(command),
    place: parsed.name(placeOf(step)),
    style: suspectStyle(state, error, parsed, step),
    entered: command.directories.slice(-2),
    settings: settingsOf(command),
    traits,
    line: command.text.slice(0, 1000),
    purpose: purposeOf(observation),
    evidence: evidenceOf(observation),
  }
}
