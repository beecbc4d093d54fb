// The commands that agents' settings run to reach the launcher. Each succeeds even when advisor's files are gone, so
// that it never blocks a call.

import type { Agent, HookCommands, HookOptions, Scope } from '../agents/agent.js'
import { ASYNC_VARIABLE, SHARED, VIA_VARIABLE } from '../agents/payload.js'
import { singleQuoted } from '../platform/shell-words.js'
import { IS_WINDOWS } from '../platform/system.js'
import type { Paths } from '../settings/paths.js'

/** Finds the launcher of whoever runs it. `$LOCALAPPDATA` is for Git Bash. */
const FIND_LAUNCHER =
  'for advisor in "$ADVISOR_HOME" ~/.local/share/advisor ~/"Library/Application Support/advisor" "$LOCALAPPDATA/advisor/data"; do [ -f "$advisor/advisor-hook.sh" ] && break; done'

/** `variables` are `NAME=value`, with no sign that a shell would read. */
interface Launch {
  variables: string[]
  agent?: Agent
}

/** Cursor may block a call on an empty reply. It also runs the hooks in Claude Code's settings. */
function printed(run: string, { agent }: Launch): string {
  const { emptyReply } = agent?.setup ?? {}
  if (!emptyReply) return `${run} || true`
  const elsewhere = emptyReply === 'under Cursor' ? ' || [ -z "$CURSOR_VERSION" ]' : ''
  return `r=$(${run}); [ "$r" ]${elsewhere} || r={}; printf %s "$r"`
}

/** One simple command, so that fish can read it too, and a here-document put after it reaches the launcher. */
function inSh(steps: string[], { variables }: Launch): string {
  const exports = variables.length > 0 ? [`export ${variables.join(' ')}`] : []
  return `/bin/sh -c ${singleQuoted(['exec 2>/dev/null', ...exports, ...steps].join('; '))}`
}

/**
 * Claude Code has started `/bin/sh` for the command, and that shell can read the launcher itself, which then exits.
 * Any other shell, such as the person's own under Cursor, only has to parse this and fail the first test:
 * to tcsh, a variable that is not set is an error.
 */
const inOwnShell = (launcher: string, { variables }: Launch): string =>
  `test "$0" = /bin/sh && test -z "$CURSOR_VERSION" && trap 'exit 0' EXIT && export ${variables.join(' ')} && . ${launcher} 2>/dev/null`

/** The launcher's output is not captured: PowerShell would then leave its own pipe open in a daemon that starts. */
function inPowerShell(program: string, { variables, agent }: Launch): string {
  const run = [`& "${program}"`, ...variables].join(' ')
  const { emptyReply } = agent?.setup ?? {}
  // Cursor pipes the payload into the first statement, which keeps it in `$advisor`.
  if (emptyReply === 'always')
    return `try { $OutputEncoding = [Text.UTF8Encoding]::new($false); $advisor | ${run} } catch { "{}" }; exit 0`
  return `try { ${run} } catch {${emptyReply ? ' if ($env:CURSOR_VERSION) { "{}" } ' : ''}}; exit 0`
}

/**
 * One line for an agent that has one field for all systems. To sh and fish, `\''` opens a string that holds the
 * PowerShell part, and `set` does no harm. To PowerShell it is an empty string, and that part runs.
 */
const inAnyShell = (powerShell: string, sh: string): string =>
  `set advisor -Description \\''; if (\${env:OS} -or !(Test-Path /bin/sh)) { ${powerShell} }; set advisor '\\'; ${sh}`

/** Read alike by `cmd` and PowerShell, which passes on the quotes only of a word with a space in it. */
function inCmd({ variables }: Launch): string {
  const launcher = '"%LOCALAPPDATA%\\keep quotes\\..\\advisor\\data\\advisor-hook.cmd"'
  return [`cmd /d /c if exist ${launcher} ${launcher}`, ...variables].join(' ')
}

/** These name no folder of one person's. */
function portableCommands(launch: Launch): HookCommands {
  const sh = inSh([FIND_LAUNCHER, printed('/bin/sh "$advisor/advisor-hook.sh"', launch)], launch)
  // biome-ignore lint/suspicious/noTemplateCurlyInString: PowerShell's. Gemini CLI would replace a plain `$env`.
  const powerShell = inPowerShell('${env:LOCALAPPDATA}/advisor/data/advisor-hook.cmd', launch)
  const windows = launch.agent?.setup.windowsCommand
  if (!windows) return { command: inAnyShell(powerShell, sh) }
  return { command: sh, [windows.field]: windows.shell === 'cmd' ? inCmd(launch) : powerShell }
}

/** The command of no agent in particular, for this system's own shell. */
export const hookCommand = (paths: Paths): string =>
  IS_WINDOWS ? inCmd({ variables: [] }) : `/bin/sh ${singleQuoted(paths.launcher)} 2>/dev/null || true`

/** What an agent's settings run at one event. A project's file is committed, so it works for anyone on any system. */
export function commandsFor(paths: Paths, agent: Agent, scope: Scope, options: HookOptions = {}): HookCommands {
  const isShared = scope === 'project'
  const variables = [
    ...(isShared || agent.setup.emptyReply ? [`${VIA_VARIABLE}=${agent.name}`] : []),
    ...(isShared ? [SHARED] : []),
    ...(options.async ? [`${ASYNC_VARIABLE}=1`] : []),
  ]
  const launch = { variables, agent }
  if (isShared || IS_WINDOWS) return portableCommands(launch)
  if (variables.length === 0) return { command: hookCommand(paths) }
  const launcher = singleQuoted(paths.launcher)
  const captured = `${inSh([printed('. "$0"', launch)], launch)} ${launcher}`
  // Capturing the reply costs two processes, which only Cursor needs.
  return { command: agent.setup.emptyReply === 'always' ? captured : `${inOwnShell(launcher, launch)}; ${captured}` }
}

/** What the hooks of Claude Code's plugin run. */
export function pluginCommand(agent: Agent): string {
  const launch = { variables: [], agent }
  // biome-ignore lint/suspicious/noTemplateCurlyInString: a shell's variable
  const sh = inSh(['(. "${CLAUDE_PLUGIN_ROOT}/hook.sh") || true'], launch)
  return inAnyShell(inPowerShell('$env:CLAUDE_PLUGIN_ROOT/hook.cmd', launch), sh)
}

/** Whether a hook command in an agent's settings is advisor's, from this install or another. */
export const isAdvisorCommand = (command: string): boolean =>
  /[/\\]advisor-hook\.(sh'|sh\\?"|sh\\$|cmd)|^advisor hook( 2>\/dev\/null)?( \|\| true)?$/.test(command)

export const isPortable = (command: string): boolean => command.includes(FIND_LAUNCHER)

/** Whether one of those commands leads to this store's launcher. */
export const isForStore = (command: string, paths: Paths): boolean =>
  command.includes(singleQuoted(paths.launcher)) || isPortable(command)
