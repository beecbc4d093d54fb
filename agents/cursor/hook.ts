// Written from Cursor's documentation and the source of its SDK. It has not been run against the client.
import type { Happening, HookOrigin, ProposedCall } from '../../toolcall/hook-event.js'
import type { ToolUse } from '../../toolcall/parameters.js'
import type { HookFormat } from '../agent.js'
import { amount, type Fields, fields, parseFields, text } from '../fields.js'
import { patchToolUses } from '../patch.js'
import {
  callIdOf,
  callsOf,
  exited,
  nativeUse,
  pathFrom,
  placeOf,
  prompted,
  type Result,
  reasonWith,
  showsFiles,
  toolPath,
  toolUse,
} from '../payload.js'

/** Cursor drops a longer context whole. */
const MAX_CONTEXT = 10_000

function useOf(name: string, input: Fields, cwd?: string): ToolUse {
  const { path, contents, working_directory, cwd: _, ...rest } = input
  const file_path = toolPath(cwd, input.file_path ?? path)
  switch (name) {
    case 'Shell':
      return toolUse('Bash', rest)
    case 'Read':
    case 'Write':
      return toolUse(name, { content: contents, ...rest, file_path })
    case 'StrReplace':
    case 'Edit':
      return toolUse('Edit', { ...rest, file_path })
    case 'EditNotebook':
      return toolUse('NotebookEdit', {
        notebook_path: toolPath(cwd, input.target_notebook),
        new_source: input.new_string,
      })
    case 'Grep':
      // It shows the matching lines unless told otherwise.
      return toolUse(name, { output_mode: 'content', ...input })
    case 'SemanticSearch':
      return toolUse('Grep', { pattern: input.query })
    case 'Fetch':
      return toolUse('WebFetch', input)
    case 'Delete':
      return toolUse('Edit', { file_path, delete: true })
    default:
      return toolUse(name.replace(/^MCP:/, 'mcp__cursor__'), input)
  }
}

function proposed(payload: Fields, origin: HookOrigin): ProposedCall[] {
  const [name, input] = [text(payload.tool_name), parseFields(payload.tool_input) ?? fields(payload.tool_input)]
  const folder = name === 'Shell' ? text(input.working_directory ?? input.cwd) : undefined
  const cwd = folder ? pathFrom(origin.cwd, folder) : origin.cwd
  // No payload of ApplyPatch has been seen, so the patch is looked for wherever it is.
  const patch = [payload.tool_input, ...Object.values(input)].find((value) =>
    text(value)?.trimStart().startsWith('*** '),
  )
  const edits = name === 'ApplyPatch' && patch ? patchToolUses(patch, cwd) : []
  const uses = edits.length > 0 || !name ? edits : [useOf(name, input, origin.cwd)]
  return callsOf(callIdOf(payload), uses, { ...placeOf(origin), cwd })
}

function returnedResult(tool: string, told: unknown): Result {
  if (tool !== 'Bash') return { outcome: 'SUCCESS', output: showsFiles(tool) ? '' : (text(told) ?? '') }
  const { exitCode, output, stdout, stderr } = parseFields(told) ?? { output: told }
  const printed = [output, stdout, stderr].flatMap((part) => text(part) ?? []).join('\n')
  return typeof exitCode === 'number' ? exited(exitCode, printed) : { outcome: 'UNKNOWN', output: printed }
}

function happeningOf(payload: Fields, origin: HookOrigin): Happening {
  const calls = proposed(payload, origin)
  const [call] = calls
  const isDenied = payload.failure_type === 'permission_denied'
  const after = (result: Result): Happening => ({
    kind: 'after-call',
    calls: calls.map((one) => ({ ...one, ...result, agent: origin.agent, duration_ms: amount(payload.duration) })),
    repeats: isDenied,
  })
  switch (origin.hook) {
    case 'preToolUse':
      return call ? { kind: 'before-call', calls, asking: 'impossible', native: nativeUse(payload) } : { kind: 'other' }
    case 'postToolUse':
      return after(returnedResult(call?.tool ?? '', payload.tool_output))
    case 'postToolUseFailure': {
      const outcome = payload.is_interrupt === true ? 'CANCELLED' : isDenied ? 'BLOCKED' : 'FAILURE'
      return after({ outcome, output: text(payload.error_message) ?? '' })
    }
    case 'sessionStart':
      return { kind: 'session-start', source: 'startup' }
    case 'beforeSubmitPrompt':
      return prompted(payload.prompt)
    case 'stop':
      return payload.status === 'completed'
        ? { kind: 'turn-end', message: '', sentBack: Boolean(payload.loop_count) }
        : { kind: 'turn-boundary' }
    default:
      return { kind: 'other' }
  }
}

export const hooks: HookFormat = {
  recognises: (payload) => 'conversation_id' in payload && /^[a-z]/.test(text(payload.hook_event_name) ?? ''),
  read(payload) {
    const origin = {
      agent: 'cursor',
      hook: String(payload.hook_event_name),
      session_id: text(payload.conversation_id),
      cwd: text(payload.cwd) ?? text([payload.workspace_roots].flat()[0]),
      transcript: text(payload.transcript_path),
    }
    return { ...origin, ...happeningOf(payload, origin) }
  },
  // Never empty: Cursor is reported to block a call on an empty reply.
  write(_, { stop, rewrite, sendBack, context }) {
    const additional_context = context?.slice(0, MAX_CONTEXT)
    // Of a denial, a local tool gives the model `user_message` and the context, and never `agent_message`.
    const denial = stop && {
      permission: 'deny',
      user_message: stop.reason,
      agent_message: reasonWith(stop.reason, context),
    }
    return JSON.stringify({ ...denial, updated_input: rewrite, followup_message: sendBack, additional_context })
  },
  // It would ignore any other field, such as a Read's `limit`, and run the call as it was.
  inputFor: (changes) => (Object.keys(changes).every((name) => name === 'command') ? changes : undefined),
}
