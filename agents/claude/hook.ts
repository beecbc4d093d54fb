import type { Asking, FinishedCall, Happening, HookEnv, HookEvent, HookOrigin } from '../../toolcall/hook-event.js'
import type { HookAdapter } from '../agent.js'
import { amount, type Fields, fields, list, text } from '../fields.js'
import { callIdOf, lifecycle, originOf, placeOf, type Result, specificOutput } from '../payload.js'
import { backgroundEndings } from './background.js'
import { batchResult, returnedResult } from './results.js'

const MODES_WITHOUT_PROMPTS = new Set<unknown>(['bypassPermissions', 'auto', 'dontAsk'])
const CARRY_CONTEXT = new Set([
  'SessionStart',
  'UserPromptSubmit',
  'PreToolUse',
  'PostToolUse',
  'PostToolUseFailure',
  'PostToolBatch',
])
/** Above this the model gets a preview and the path of a file. */
const MAX_CONTEXT = 10_000

function askingOf(payload: Fields, env: HookEnv): Asking {
  // Older clients set only the entry point, which is `sdk-cli` under `-p`.
  const attended = env.CLAUDE_CODE_SESSION_ATTENDED || (env.CLAUDE_CODE_ENTRYPOINT === 'sdk-cli' ? '0' : '1')
  if (attended === '0') return 'unattended'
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

function happeningOf(payload: Fields, origin: HookOrigin, env: HookEnv): Happening {
  const [call] = proposed(payload, origin)
  const after = (resultOf: (tool: string) => Result): Happening =>
    call ? { kind: 'after-call', calls: finished(payload, origin, resultOf) } : { kind: 'other' }

  switch (origin.hook) {
    case 'PreToolUse': {
      const contextWindow = amount(fields(payload.context_window).context_window_size)
      return call
        ? { kind: 'before-call', calls: [call], asking: askingOf(payload, env), contextWindow }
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
      return results.length > 0 ? { kind: 'late-outcome', results } : { kind: 'turn-boundary' }
    }
    default:
      return lifecycle(payload)
  }
}

const carriesContext = ({ hook }: HookEvent) => CARRY_CONTEXT.has(hook)

export const claudeHooks: HookAdapter = {
  name: 'claude',
  recognises: (payload) => typeof payload.hook_event_name === 'string',
  async read(payload, env) {
    const origin = originOf('claude', payload)
    return { ...origin, ...happeningOf(payload, origin, env) }
  },
  write: (event, { stop, context, notice }) =>
    specificOutput(event.hook, {
      stop: event.kind === 'before-call' ? stop : undefined,
      context: carriesContext(event) ? context?.slice(0, MAX_CONTEXT) : undefined,
      notice,
    }),
  carriesContext,
}
