import { randomUUID } from 'node:crypto'
import { posix, win32 } from 'node:path'
import type { Happening, HookOrigin, Reply } from '../toolcall/hook-event.js'
import type { Report } from '../toolcall/observation.js'
import { isEdit } from '../toolcall/parameters.js'
import { type Fields, text } from './fields.js'

// What the agents' hook formats have in common: all of them began as copies of Claude Code's.

export type Result = Pick<Report, 'outcome' | 'output'>

export const originOf = (agent: string, payload: Fields): HookOrigin => ({
  agent,
  hook: text(payload.hook_event_name) ?? '',
  session_id: text(payload.session_id),
  agent_id: text(payload.agent_id),
  cwd: text(payload.cwd),
  transcript: text(payload.transcript_path),
})

/** The part of a call that its hook's origin supplies. */
export const placeOf = ({ session_id, agent_id, cwd }: HookOrigin) => ({ session_id, agent_id, cwd })

export const callIdOf = (payload: Fields): string => text(payload.tool_use_id) ?? randomUUID()

const TURN_BOUNDARIES = new Set<unknown>([
  'UserPromptSubmit',
  'BeforeAgent',
  'Interrupt',
  'Stop',
  'SubagentStop',
  'AfterAgent',
  'SessionEnd',
])

/** An event that is not about a call, under any agent's name for it. */
export function lifecycle({ hook_event_name, source }: Fields): Happening {
  if (hook_event_name !== 'SessionStart')
    return { kind: TURN_BOUNDARIES.has(hook_event_name) ? 'turn-boundary' : 'other' }
  if (source === 'resume' || source === 'compact' || source === 'clear') return { kind: 'session-start', source }
  return { kind: 'session-start', source: source === 'fork' ? 'resume' : 'startup' }
}

/** The result of a command whose exit code is known, worded as Claude Code words it, so that lessons carry over. */
export const exited = (code: number, output: string): Result =>
  code === 0 ? { outcome: 'SUCCESS', output } : { outcome: 'FAILURE', output: `Exit code ${code}\n${output}`.trimEnd() }

/** Whether this tool, when it works, answers with the content of files, which is never kept. */
export const showsFiles = (tool: string): boolean =>
  tool === 'Read' || tool === 'NotebookRead' || tool === 'Grep' || isEdit({ tool, parameters: {} })

/** JSON for a hook's stdout: no output at all when nothing is set. */
export const replyJson = (reply: Fields): string =>
  Object.values(reply).some((value) => value !== undefined) ? JSON.stringify(reply) : ''

/** A reply in Claude Code's format. One `null` or unknown key can make a client discard all of it, a denial included. */
export function specificOutput(hookEventName: string, { stop, context, notice }: Reply): string {
  const specific = {
    hookEventName,
    permissionDecision: stop?.action,
    permissionDecisionReason: stop && (stop.reason || 'Stopped by advisor.'),
    additionalContext: text(context),
  }
  return replyJson({ hookSpecificOutput: stop || context ? specific : undefined, systemMessage: text(notice) })
}

/** A path as seen from a folder, which may be a folder of another system. */
export function pathFrom(folder: string | undefined, path: string): string {
  if (!folder || win32.isAbsolute(path)) return path
  return (folder.startsWith('/') ? posix : win32).resolve(folder, path)
}
