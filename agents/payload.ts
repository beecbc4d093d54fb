import { randomUUID } from 'node:crypto'
import { homedir } from 'node:os'
import { posix, win32 } from 'node:path'
import { userFolder } from '../platform/system.js'
import type { Happening, HookEnv, HookOrigin, ProposedCall, Reply } from '../toolcall/hook-event.js'
import type { Report } from '../toolcall/observation.js'
import { isEdit, type ToolUse } from '../toolcall/parameters.js'
import { contentText, type Fields, fields, text } from './fields.js'

// What the agents' hook formats have in common: all of them began as copies of Claude Code's.

export type Result = Pick<Report, 'outcome' | 'output' | 'created'>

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

export type Place = Omit<ProposedCall, 'id' | 'tool' | 'parameters'>

/** The calls that one tool use stands for, as a patch does for each file. The first has its id, the others a number after it. */
export const callsOf = (id: string, uses: ToolUse[], place: Place): ProposedCall[] =>
  uses.map((use, index) => ({ ...place, ...use, id: index === 0 ? id : `${id}#${index + 1}` }))

/** Without the parameters that were not given. */
export const toolUse = (tool: string, parameters: Fields): ToolUse => ({
  tool,
  parameters: Object.fromEntries(Object.entries(parameters).filter(([, value]) => value !== undefined)),
})

/** Some agents put what hooks added, advisor's own notes included, into the text of a result or a prompt. */
export const withoutHookContext = (content: unknown): string =>
  contentText(content).replace(/^<hook_context>.*?<\/hook_context>\s*|\n\n<hook_context>.*/gs, '')

export const callIdOf = (payload: Fields): string => text(payload.tool_use_id) ?? randomUUID()

export const nativeUse = ({ tool_name, tool_input }: Fields) => ({ tool: String(tool_name), input: fields(tool_input) })

/** Names the agent whose settings hold the hook, since another agent may run it too. */
export const VIA_VARIABLE = 'ADVISOR_VIA'

/** Set for a hook that the agent does not wait for, whose reply would reach the model late or never. */
export const ASYNC_VARIABLE = 'ADVISOR_ASYNC'

/** Set by the hooks in a project's committed file. */
export const SHARED = 'ADVISOR_SCOPE=project'

export const homeOf = (env: HookEnv): string => userFolder(env) ?? homedir()

export const isAtLeast = (version: string, other: string): boolean =>
  version.localeCompare(other, 'en', { numeric: true }) >= 0

/** Starts the reason for sending a turn back. Some agents fire their prompt hook with that reason. */
export const SIGNATURE = 'advisor: '

/** `<task-notification>`, `<teammate-message id="a">` and `<hook_prompt>` are a client's. `<div>` can be a person's. */
const CLIENT_TAG = /^<[a-z]+[_-][\w-]+[ >]/

/** Whether a person wrote this prompt, and not the client or advisor. */
export const isTyped = (prompt: string): boolean =>
  prompt.trim() !== '' && !prompt.startsWith(SIGNATURE) && !CLIENT_TAG.test(prompt.trimStart())

export const prompted = (prompt: unknown): Happening =>
  typeof prompt === 'string' && isTyped(prompt) ? { kind: 'prompt', text: prompt } : { kind: 'turn-boundary' }

export const turnEnd = (message: unknown, { stop_hook_active, background_tasks: jobs }: Fields): Happening => ({
  kind: 'turn-end',
  message: text(message) ?? '',
  sentBack: stop_hook_active === true,
  ...(Array.isArray(jobs) && !jobs.length && { noJobs: true }),
})

/** An event that is not about a call, under Claude Code's name for it. */
export function lifecycle(payload: Fields): Happening {
  const { source, hook_event_name: hook } = payload
  switch (hook) {
    case 'SessionStart':
      if (source === 'resume' || source === 'compact' || source === 'clear') return { kind: 'session-start', source }
      return { kind: 'session-start', source: source === 'fork' ? 'resume' : 'startup' }
    case 'SubagentStart':
      return { kind: 'subagent-start' }
    case 'UserPromptSubmit':
      return prompted(payload.prompt)
    case 'Stop':
    case 'SubagentStop':
      // Compaction runs as a subagent with no type, and its summary claims nothing.
      return payload.agent_type === '' ? { kind: 'turn-boundary' } : turnEnd(payload.last_assistant_message, payload)
    default:
      return { kind: hook === 'Interrupt' || hook === 'SessionEnd' ? 'turn-boundary' : 'other' }
  }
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
export function standardReply({ hook }: HookOrigin, { stop, rewrite, sendBack, context, notice }: Reply): string {
  const specific = {
    hookEventName: hook,
    permissionDecision: stop?.action,
    permissionDecisionReason: stop?.reason,
    updatedInput: rewrite,
    additionalContext: context,
  }
  return replyJson({
    decision: sendBack && 'block',
    reason: sendBack,
    hookSpecificOutput: stop || rewrite || context ? specific : undefined,
    systemMessage: notice,
  })
}

/** A denied call has no later hook. Where context does not go with a denial, its reason is the only way to the model. */
export const reasonWith = (reason: string, context?: string): string =>
  context && !reason.includes(context) ? `${reason}\n${context}` : reason

/** A path as seen from a folder, which may be a folder of another system. */
export function pathFrom(folder: string | undefined, path: string): string {
  if (!folder || win32.isAbsolute(path)) return path
  return (folder.startsWith('/') ? posix : win32).resolve(folder, path)
}

/** A file tool's path. `~/.ssh/config` stays as it is, for the gates to expand. */
export function toolPath(folder: string | undefined, path: unknown): string | undefined {
  const given = text(path)
  return given && (given.startsWith('~/') ? given : pathFrom(folder, given))
}
