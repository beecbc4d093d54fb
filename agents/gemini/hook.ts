import { randomUUID } from 'node:crypto'
import type { Happening, HookOrigin, ProposedCall } from '../../toolcall/hook-event.js'
import { isShellTool } from '../../toolcall/parameters.js'
import type { HookFormat } from '../agent.js'
import { type Fields, fields, text } from '../fields.js'
import {
  lifecycle,
  nativeUse,
  originOf,
  prompted,
  reasonWith,
  replyJson,
  turnEnd,
  withoutHookContext,
} from '../payload.js'
import { recordOf } from './call-id.js'
import { callOf, idOf, inputFor } from './calls.js'
import { resultOf } from './results.js'

const OWN_EVENTS = /^(Before|After)(Tool|Agent|Model|ToolSelection)$|^PreCompress$/
const SHARED_EVENTS = /^(SessionStart|SessionEnd|Notification)$/

function proposed(payload: Fields, origin: HookOrigin): ProposedCall | undefined {
  const { server_name, tool_name } = fields(payload.mcp_context)
  const name = server_name && tool_name ? `mcp__${server_name}__${tool_name}` : text(payload.tool_name)
  if (!name) return undefined
  const { callId = randomUUID(), agent_id } = recordOf(payload, origin)
  const call = callOf(name, fields(payload.tool_input), origin.cwd)
  return { ...call, id: idOf(origin.session_id, callId), session_id: origin.session_id, agent_id }
}

function happeningOf(payload: Fields, origin: HookOrigin): Happening {
  const call = proposed(payload, origin)
  switch (origin.hook) {
    case 'BeforeTool':
      return call
        ? { kind: 'before-call', calls: [call], asking: 'impossible', native: nativeUse(payload) }
        : { kind: 'other' }
    case 'AfterTool': {
      if (!call) return { kind: 'other' }
      const { llmContent, returnDisplay, error } = fields(payload.tool_response)
      const result = resultOf(
        call.tool,
        llmContent,
        error ? (text(fields(error).message) ?? 'Failed') : undefined,
        returnDisplay,
      )
      return { kind: 'after-call', calls: [{ ...call, ...result, agent: 'gemini' }] }
    }
    case 'BeforeAgent':
      return prompted(withoutHookContext(payload.prompt))
    case 'AfterAgent':
      return turnEnd(payload.prompt_response, payload)
    default:
      return lifecycle(payload)
  }
}

export const hooks: HookFormat = {
  recognises(payload) {
    const hook = text(payload.hook_event_name) ?? ''
    return OWN_EVENTS.test(hook) || (SHARED_EVENTS.test(hook) && 'timestamp' in payload && 'transcript_path' in payload)
  },
  read(payload) {
    const origin = originOf('gemini', payload)
    return { ...origin, ...happeningOf(payload, origin) }
  },
  write({ hook }, { stop, rewrite, sendBack, context, notice: systemMessage }) {
    const reason = stop ? reasonWith(stop.reason, context) : sendBack
    if (reason) return replyJson({ decision: stop ? 'deny' : 'block', reason, systemMessage })
    const specific = { hookEventName: hook, tool_input: rewrite, additionalContext: context }
    return replyJson({ hookSpecificOutput: rewrite || context ? specific : undefined, systemMessage })
  },
  inputFor,
  // Context is dropped from a result that has an `error`, as every failure has but a command's.
  losesContext: (event) =>
    event.kind === 'after-call' && event.calls.some(({ tool, outcome }) => !isShellTool(tool) && outcome !== 'SUCCESS'),
}
