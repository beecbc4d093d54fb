import { isEdit } from '../toolcall/parameters.js'
import type { ReadCall } from './call.js'
import { checksNothing, checksRunBy } from './checks.js'
import { installs } from './effects/installs.js'
import { gitOf, isOwnVerb } from './git.js'
import { onlyReads } from './harmless.js'
import { inlineCode } from './inline-code.js'
import { hasTrait, isShell, onlyRehearses } from './programs.js'
import { scriptOf } from './scripts.js'
import type { ShellCommand } from './shell/command.js'

const ONLY_LOOKS =
  /^(Read|Grep|Glob|LS|WebSearch|ToolSearch|AskUserQuestion|(Enter|Exit)PlanMode|Todo\w+|Task(Create|Update|List|Get))$/
const RUNS_MORE = /subprocess|child_process|system\(|exec|spawn|assert|test/i

/** Whether a tool other than the shell is known to change no file and to run nothing. */
export const toolOnlyLooks = (tool: string): boolean => ONLY_LOOKS.test(tool)

function isPlain(command: ShellCommand): boolean {
  const { program } = command
  const git = gitOf(command)
  if (git) return isOwnVerb(git.verb) && !/^(merge|rebase|cherry-pick|revert|am|subtree)$/.test(git.verb)
  // `gh pr checks` and `curl` show what ran elsewhere.
  if (hasTrait(program, 'forge') || hasTrait(program, 'downloads')) return false
  if (checksRunBy(command).length || checksNothing(command) || onlyRehearses(command) || installs(command)) return true
  if (scriptOf(command)) return false
  const code = inlineCode(command)
  if (code) return !RUNS_MORE.test(code)
  return isShell(program) || hasTrait(program, 'handlesText') || onlyReads(command)
}

/** Whether a call may test, commit, push or deploy without saying so, as a script, a subagent or an MCP tool may. */
export function isOpaque({ call, commands, unreadable }: ReadCall): boolean {
  if (!commands.length) return !isEdit(call) && !toolOnlyLooks(call.tool)
  return unreadable || commands.some((command) => !command.launcher && !isPlain(command))
}
