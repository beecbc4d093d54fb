import type { Call } from '../toolcall/call.js'
import type { HookEnv } from '../toolcall/hook-event.js'
import { commandOf, type ToolUse, textOf } from '../toolcall/parameters.js'
import type { ShellCommand } from '../toolcall/shell/command.js'
import { type InnerScript, innerScripts } from '../toolcall/shell/inner-scripts.js'
import { parseShell } from '../toolcall/shell/parse.js'
import { type Access, accessesOfCommand, accessesOfTool } from './accesses.js'
import { type GitCall, gitCallOf, withCurrentBranch } from './git-call.js'
import { linesRunBy } from './inline-code.js'
import { type Aliased, withLaunched } from './launchers.js'
import { type Places, placesOf } from './places.js'

export type ReadableCall = ToolUse & Pick<Call, 'cwd' | 'root' | 'branch'>

/** What a call would do, as far as its own text tells. */
export interface ReadCall {
  call: ReadableCall
  places: Places
  commands: ShellCommand[]
  gitCalls: GitCall[]
  accesses: Access[]
  /** The command is past the parser's limits, so the lists above are incomplete. */
  unreadable: boolean
}

/** Each path that a call names costs a look at the disk. */
const MAX_ACCESSES = 2000
/** No system opens a longer one. */
const MAX_PATH_LENGTH = 4096

/** The commands of the scripts that the shell reader does not reach: those in code, and those behind a launcher. */
function runInside(command: ShellCommand): ShellCommand[] {
  const scripts: InnerScript[] = [
    ...linesRunBy(command).map((source) => ({ source })),
    ...(command.launcher ? innerScripts(command, () => undefined) : []),
  ]
  return scripts.flatMap(({ source, remote }) => {
    const { commands } = parseShell(`cd "${command.workdir}"; ${source}`)
    return remote || command.remote ? commands.map((inner) => ({ ...inner, remote: true })) : commands
  })
}

/** Touches no file, unless `aliased` does. */
export function readCall(call: ReadableCall, env: HookEnv = {}, aliased: Aliased = () => undefined): ReadCall {
  const places = placesOf(call, env)
  // Claude Code's Monitor runs a shell command in the background.
  const source = commandOf(call) ?? (call.tool === 'Monitor' ? textOf(call.parameters.command) : undefined)
  const script = parseShell(source ?? '')
  const launched = (commands: ShellCommand[]) => commands.flatMap((command) => withLaunched(command, aliased))
  const commands = launched(script.commands).flatMap((command) => [command, ...launched(runInside(command))])
  const accesses = [
    ...accessesOfTool(call, places),
    ...commands.flatMap((command) => accessesOfCommand(command, places)),
  ]
  return {
    call,
    places,
    commands,
    gitCalls: commands
      .flatMap((command) => gitCallOf(command, places))
      .map((git, _, all) => withCurrentBranch(git, all, git.folder === places.cwd ? call.branch : undefined)),
    accesses: accesses.slice(0, MAX_ACCESSES).filter(({ path }) => path.length <= MAX_PATH_LENGTH),
    unreadable: script.problem === 'too-large' || script.problem === 'too-deep' || accesses.length > MAX_ACCESSES,
  }
}

/** A command without its wrappers and quotes. */
export const spelled = ({ program, argv }: ShellCommand): string =>
  [program, ...argv.map(({ value }) => value)].join(' ')

const HANDLES_TEXT =
  /^(echo|printf|cat|tee|grep|egrep|fgrep|rg|ag|sed|awk|jq|head|tail|less|wc|sort|diff|ls|find|man|which|type|test|\[|cd|mkdir|touch|cp|mv|rm|chmod|(ba|z)?sh|eval|advisor)$/

/** Its arguments are text or file names, which it does not act on as an address or an order. */
export const onlyHandlesText = ({ program }: ShellCommand): boolean => HANDLES_TEXT.test(program)
