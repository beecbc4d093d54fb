import type { Call } from '../toolcall/call.js'
import type { HookEnv } from '../toolcall/hook-event.js'
import { commandOf, type ToolUse } from '../toolcall/parameters.js'
import { type Access, accessesOfCommand, accessesOfTool } from './accesses.js'
import { type GitCall, gitOf, withCurrentBranch } from './git.js'
import { linesRunBy } from './inline-code.js'
import { type InnerScript, innerScripts } from './inner-scripts.js'
import { type Aliased, respelled, withLaunched } from './launchers.js'
import { parseLine } from './parse.js'
import { type Places, placesOf, type SessionPlaces } from './places.js'
import { type ShellCommand, UNKNOWN } from './shell/command.js'
import { parsePowerShell, parseShell } from './shell/parse.js'
import { within } from './shell/scope.js'
import { lineRunBy, shellOf } from './tools.js'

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
/** Gates compare each git command with all earlier ones of its line, which takes quadratic time. */
const MAX_GIT_CALLS = 200
/** No system opens a longer path. */
const MAX_PATH_LENGTH = 4096

/** The commands of the scripts that the shell reader does not reach: those in code, and those behind a launcher. */
function runInside(command: ShellCommand): ShellCommand[] {
  const scripts: InnerScript[] = [
    ...linesRunBy(command).map((source) => ({ source })),
    ...(command.launcher ? innerScripts(command, () => undefined) : []),
  ]
  return scripts.flatMap(({ source, remote, shell }) => {
    const parse = shell === 'powershell' ? parsePowerShell : parseShell
    const { commands } = parse(`cd "${command.workdir}"; ${source}`)
    return remote || command.remote ? commands.map((inner) => ({ ...inner, remote: true })) : commands
  })
}

function gitCallOf(command: ShellCommand, places: Places): GitCall[] {
  const git = gitOf(command)
  if (!git || /^(-h|--help)$/.test(git.words[0]?.value ?? '')) return []
  const { remote, env, workdir } = command
  const elsewhere = remote || git.globals.has('--git-dir', '--work-tree') || 'GIT_DIR' in env || 'GIT_WORK_TREE' in env
  return [{ ...git, folder: elsewhere ? UNKNOWN : places.pathOf(git.folders.reduce(within, workdir)), command }]
}

type Hints = SessionPlaces & { aliased?: Aliased }

/** Touches no file, unless `aliased` or `readFile` does. */
export function readCall(call: ReadableCall, env: HookEnv = {}, { aliased, ...session }: Hints = {}): ReadCall {
  const places = placesOf(call, env, session)
  const source = commandOf(call) ?? lineRunBy(call)
  const script = parseLine(source ?? '', shellOf(call, source))
  const launched = (commands: ShellCommand[]) =>
    commands.flatMap((command) => withLaunched(command, (each) => respelled(each) ?? aliased?.(each)))
  const commands = launched(script.commands).flatMap((command) => [command, ...launched(runInside(command))])
  const accesses = [
    ...accessesOfTool(call, places),
    ...commands.flatMap((command) => accessesOfCommand(command, gitCallOf(command, places), places)),
  ]
  const gitCalls = commands.flatMap((command) => gitCallOf(command, places))
  const isTooLong = accesses.length > MAX_ACCESSES || gitCalls.length > MAX_GIT_CALLS
  return {
    call,
    places,
    commands,
    gitCalls: gitCalls
      .slice(0, MAX_GIT_CALLS)
      .map((git, _, all) => withCurrentBranch(git, all, git.folder === places.cwd ? call.branch : undefined)),
    accesses: accesses.slice(0, MAX_ACCESSES).filter(({ path }) => path.length <= MAX_PATH_LENGTH),
    unreadable: script.problem === 'too-large' || script.problem === 'too-deep' || isTooLong,
  }
}
