import { randomUUID } from 'node:crypto'
import type { Happening, HookEvent, HookOrigin, ProposedCall } from '../../toolcall/hook-event.js'
import type { HookAdapter } from '../agent.js'
import { type Fields, fields, text } from '../fields.js'
import { lifecycle, originOf, replyJson } from '../payload.js'
import { recordOf } from './call-id.js'
import { callOf, idOf } from './calls.js'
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
      // `ask` hangs a headless session for good, and no field says whether a session is headless.
      return call ? { kind: 'before-call', calls: [call], asking: 'impossible' } : { kind: 'other' }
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
    default:
      return lifecycle(payload)
  }
}

/** Context is lost with a result that has an `error`, as every failure has but a command's. */
const carriesContext = (event: HookEvent) =>
  event.kind === 'after-call'
    ? event.calls.every(({ tool, outcome }) => tool === 'Bash' || outcome === 'SUCCESS')
    : event.hook === 'SessionStart' || event.hook === 'BeforeAgent'

export const geminiHooks: HookAdapter = {
  name: 'gemini',
  recognises(payload) {
    const hook = text(payload.hook_event_name) ?? ''
    return OWN_EVENTS.test(hook) || (SHARED_EVENTS.test(hook) && 'timestamp' in payload && 'transcript_path' in payload)
  },
  async read(payload) {
    const origin = originOf('gemini', payload)
    return { ...origin, ...happeningOf(payload, origin) }
  },
  write(event, { stop, context, notice }) {
    const systemMessage = text(notice)
    if (stop && event.kind === 'before-call') {
      // A denied call has no later hook, so the reason is the only way to the model.
      const reason = context && !stop.reason.includes(context) ? `${stop.reason}\n${context}` : stop.reason
      return replyJson({ decision: 'deny', reason, systemMessage })
    }
    const specific = context && carriesContext(event) && { hookEventName: event.hook, additionalContext: context }
    return replyJson({ hookSpecificOutput: specific || undefined, systemMessage })
  },
  carriesContext,
}
