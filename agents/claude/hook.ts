import type { Asking, FinishedCall, Happening, HookEnv, HookOrigin } from '../../toolcall/hook-event.js'
import type { HookFormat } from '../agent.js'
import { amount, type Fields, fields, list, text } from '../fields.js'
import { callIdOf, lifecycle, nativeUse, originOf, placeOf, type Result, standardReply } from '../payload.js'
import { backgroundEndings } from './background.js'
import { batchResult, returnedResult } from './results.js'

const MODES_WITHOUT_PROMPTS = new Set<unknown>(['bypassPermissions', 'auto', 'dontAsk'])
const TYPED_SOURCES = new Set<unknown>([undefined, 'user', 'sdk'])
/** Above this the model gets a preview and the path of a file. */
const MAX_CONTEXT = 10_000

/** Older clients set only the entry point, which is `sdk-cli` under `-p`. */
const isUnattended = ({ CLAUDE_CODE_SESSION_ATTENDED: attended, CLAUDE_CODE_ENTRYPOINT: entry }: HookEnv) =>
  attended ? attended === '0' : entry === 'sdk-cli'

function askingOf(payload: Fields, { unattended }: HookOrigin): Asking {
  if (unattended) return 'unattended'
  return MODES_WITHOUT_PROMPTS.has(payload.permission_mode) ? 'unwanted' : 'possible'
}

function proposed(use: Fields, origin: HookOrigin) {
  const tool = text(use.tool_name)
  return tool ? [{ ...placeOf(origin), id: callIdOf(use), tool, parameters: fields(use.tool_input) }] : []
}

const finished = (use: Fields, origin: HookOrigin, resultOf: (tool: string) => Result): FinishedCall[] =>
  proposed(use, origin).map((call) => ({
    ...call,
    ...resultOf(call.tool),
    agent: origin.agent,
    duration_ms: amount(use.duration_ms),
  }))

function happeningOf(payload: Fields, origin: HookOrigin): Happening {
  const [call] = proposed(payload, origin)
  const after = (resultOf: (tool: string) => Result): Happening =>
    call ? { kind: 'after-call', calls: finished(payload, origin, resultOf) } : { kind: 'other' }

  switch (origin.hook) {
    case 'PreToolUse': {
      const contextWindow = amount(fields(payload.context_window).context_window_size)
      return call
        ? {
            kind: 'before-call',
            calls: [call],
            asking: askingOf(payload, origin),
            contextWindow,
            native: nativeUse(payload),
          }
        : { kind: 'other' }
    }
    case 'PermissionRequest':
      return call ? { kind: 'permission-request', call } : { kind: 'other' }
    case 'PostToolUse':
      return after((tool) => returnedResult(tool, payload.tool_response))
    case 'PostToolUseFailure':
      return after(() => ({
        outcome: payload.is_interrupt === true ? 'CANCELLED' : 'FAILURE',
        output: text(payload.error) ?? '',
      }))
    case 'PermissionDenied':
      return after(() => ({
        outcome: 'BLOCKED',
        output: `Permission denied by auto mode: ${text(payload.reason) ?? ''}`,
      }))
    case 'PostToolBatch': {
      const calls = list(payload.tool_calls).flatMap((use) =>
        finished(use, origin, (tool) => batchResult(tool, use.tool_response)),
      )
      return { kind: 'after-call', calls, repeats: true }
    }
    case 'UserPromptSubmit': {
      const results = backgroundEndings(text(payload.prompt) ?? '')
      if (results.length > 0) return { kind: 'late-outcome', results }
      return TYPED_SOURCES.has(payload.source) ? lifecycle(payload) : { kind: 'turn-boundary' }
    }
    default:
      return lifecycle(payload)
  }
}

/** Cursor and Copilot CLI run the hooks in Claude Code's settings, and a reply in its format can block their call. */
const isBorrowed = (payload: Fields) =>
  'cursor_version' in payload ||
  'conversation_id' in payload ||
  'tool_result' in payload ||
  ('timestamp' in payload && !('permission_mode' in payload) && !('prompt_id' in payload))

export const hooks: HookFormat = {
  recognises: (payload) => typeof payload.hook_event_name === 'string' && !isBorrowed(payload),
  read(payload, env) {
    const origin = { ...originOf('claude', payload), unattended: isUnattended(env) || undefined }
    return { ...origin, ...happeningOf(payload, origin) }
  },
  write: (event, reply) => standardReply(event, { ...reply, context: reply.context?.slice(0, MAX_CONTEXT) }),
  losesContext: ({ hook }) => hook === 'PermissionDenied',
}
