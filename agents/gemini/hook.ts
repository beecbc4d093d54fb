import { randomUUID } from 'node:crypto'
import { isDeepStrictEqual } from 'node:util'
import type { Happening, HookEvent, HookOrigin, ProposedCall } from '../../toolcall/hook-event.js'
import type { HookAdapter } from '../agent.js'
import { type Fields, fields, list, parseFields, text } from '../fields.js'
import { findFromEnd } from '../file-tail.js'
import { originOf, placeOf, replyJson, sessionStart } from '../payload.js'
import { callOf, idOf } from './calls.js'
import { resultOf } from './results.js'

const OWN_EVENTS = /^(Before|After)(Tool|Agent|Model|ToolSelection)$|^PreCompress$/
const SHARED_EVENTS = /^(SessionStart|SessionEnd|Notification)$/

/** Hooks get no call id. The transcript has one: a call is written there as scheduled before its first hook. */
function recordedId({ tool_name, tool_input, timestamp }: Fields, transcript?: string): string | undefined {
  const now = text(timestamp) ?? ''
  const found = findFromEnd(transcript, (line) => {
    const message = line.includes('"toolCalls"') ? parseFields(line) : undefined
    if (!message || (text(message.timestamp) ?? '') > now) return undefined
    const isOpen = (call: Fields) => !call.result || (text(call.timestamp) ?? '') >= now
    const isThis = (call: Fields) => call.name === tool_name && isDeepStrictEqual(call.args, tool_input)
    // Only the latest reply of the model can have made this call.
    return list(message.toolCalls).find((call) => isThis(call) && isOpen(call)) ?? {}
  })
  return text(found?.id)
}

function proposed(payload: Fields, origin: HookOrigin): ProposedCall | undefined {
  const { server_name, tool_name } = fields(payload.mcp_context)
  const name = server_name && tool_name ? `mcp__${server_name}__${tool_name}` : text(payload.tool_name)
  if (!name) return undefined
  const id = idOf(origin.session_id, recordedId(payload, origin.transcript) ?? randomUUID())
  return { ...placeOf(origin), ...callOf(name, fields(payload.tool_input), origin.cwd), id }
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
    case 'BeforeAgent':
    case 'AfterAgent':
    case 'SessionEnd':
      return { kind: 'turn-boundary' }
    case 'SessionStart':
      return sessionStart(payload)
    default:
      return { kind: 'other' }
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
