import { parseLine } from '../commands/parse.js'
import { hasTrait, spelled } from '../commands/programs.js'
import type { ShellCommand } from '../commands/shell/command.js'
import { hasStepTrait } from '../commands/step-traits.js'
import { redact } from '../secrets/redact.js'
import type { Marks, Said } from '../session/state.js'
import type { GatesSettings } from '../settings/gates.js'
import { digest } from '../settings/state-files.js'
import type { Call } from '../toolcall/call.js'
import type { Reply } from '../toolcall/hook-event.js'
import type { Observation } from '../toolcall/observation.js'
import { commandOf } from '../toolcall/parameters.js'
import { code } from '../toolcall/quote.js'
import type { Gate, GateSurroundings, Views } from './gate.js'
import { runUserCommand } from './user-command.js'
import { isOn } from './verdicts.js'

const MAX_SHOWN_COMMAND = 1000

/** A pass holds for one command on one local day. */
const passOf = (command: string, time: string): string => `${new Date(time).toDateString()} ${digest(command)}`

type Ignored = (command: ShellCommand) => boolean

const changesFolder: Ignored = ({ program }) => hasStepTrait([program], 'changesFolder')
const onlyArranges: Ignored = (command) => changesFolder(command) || hasTrait(command.program, 'trimsOutput')

function stepsOf(line: string, tool: string, ignored: Ignored): string {
  const steps = parseLine(line, tool).commands.filter((command) => !ignored(command))
  return steps.map((step) => spelled(step).replaceAll(' ./', ' ')).join('\n')
}

/** Whether a line runs the init command and nothing else, apart from the programs that are `ignored`. */
const isInit = (line: string | undefined, tool: string, init: string, ignored: Ignored): boolean =>
  line !== undefined &&
  (line.trim() === init || stepsOf(line, tool, ignored) === (stepsOf(init, tool, ignored) || init))

/** Counts the agent's own run of the command. Behind a pipe, its exit status is lost. */
export function initMarks(call: Observation, { 'session-init': settings }: GatesSettings): Marks | undefined {
  const init = isOn(settings) && call.outcome === 'SUCCESS' && settings.command
  return init && isInit(commandOf(call), call.tool, redact(init), changesFolder)
    ? { init: passOf(init, call.timestamp) }
    : undefined
}

const howToRun = (init: string) =>
  `Run ${code(redact(init), MAX_SHOWN_COMMAND)} by itself, from the top of the project.`

/** Runs the init command as a session starts, resumes or is compacted. */
export async function runInit(
  start: Pick<Call, 'timestamp'>,
  root: string,
  surroundings: GateSurroundings & Views,
): Promise<(Reply & { said?: Said }) | 'needs-client'> {
  const { loaded, place } = surroundings
  const { command } = loaded.settings.gates['session-init']
  if (!command)
    return { notice: 'advisor gate session-init: it is on, but gates.session-init.command names nothing to run.' }
  if (place === 'check') return {}
  if (place === 'daemon') return 'needs-client'
  const { passed, account } = await runUserCommand(command, [], root, surroundings)
  const report = `advisor gate session-init: ${code(redact(command))} ${account}`
  if (passed) return { context: report, said: { marks: { init: passOf(command, start.timestamp) } } }
  return {
    context: `${report}Tools wait until it passes. ${howToRun(command)}`,
    notice: report,
    said: { marks: { init: '' } },
  }
}

/** Holds tools back until the project's init command has passed for this session, today. */
export const sessionInit: Gate = {
  name: 'session-init',
  readsCommands: false,
  judge({ call, session, settings }) {
    const init = settings['session-init'].command
    const command = commandOf(call)
    if (!init || session.marks.init === passOf(init, call.timestamp)) return []
    // The agent has to be able to tell the user that it is stuck.
    if (call.tool === 'AskUserQuestion' || isInit(command, call.tool, init, onlyArranges)) return []
    const reason = "The project's init command has not passed for this session today."
    return [{ rule: 'not-passed', action: 'deny', reason, way: howToRun(init), command }]
  },
}
