import { join } from 'node:path'
import type { Happening, HookEnv, HookOrigin } from '../../toolcall/hook-event.js'
import type { HookFormat } from '../agent.js'
import { type Fields, fields, text } from '../fields.js'
import { callsOf, homeOf, placeOf, prompted, replyJson, turnEnd } from '../payload.js'
import { argsOf, failedResult, idOf, inputFor, returnedResult, usesOf } from './calls.js'

export const folder = (env: HookEnv): string => env.COPILOT_HOME || join(homeOf(env), '.copilot')

/**
 * Copilot's payloads do not name their event, so the first of these fields that one has decides.
 * `resultType` is for a payload too large to parse, of which only short strings are known.
 */
const EVENT_BY_FIELD = {
  toolResult: 'postToolUse',
  resultType: 'postToolUse',
  error: 'postToolUseFailure',
  toolName: 'preToolUse',
  response: 'subagentStop',
  stopReason: 'agentStop',
  agentName: 'subagentStart',
  prompt: 'userPromptSubmitted',
  source: 'sessionStart',
}

function happeningOf(payload: Fields, origin: HookOrigin): Happening {
  const [tool, input] = [text(payload.toolName), argsOf(payload.toolArgs)]
  const uses = tool ? usesOf(tool, input, origin.cwd) : []
  const calls = callsOf(idOf(origin.session_id, payload.timestamp, input), uses, placeOf(origin))
  const { resultType, textResultForLlm: told } = fields(payload.toolResult)
  if (tool && calls.length && origin.hook === 'preToolUse')
    // Under `-p` a question becomes a denial, and no field says whether a person is there.
    return { kind: 'before-call', calls, asking: 'unwanted', native: { tool, input } }
  if (calls.length) {
    const resultFor = (name: string) =>
      resultType === 'success'
        ? returnedResult(name, text(told) ?? '')
        : failedResult(payload.error ?? told, resultType)
    const finished = calls.map((call) => ({ ...call, ...resultFor(call.tool), agent: origin.agent }))
    // The transcript has the time of a subagent's hook after the call, but not of the one before.
    return { kind: 'after-call', calls: finished, madeUpIds: origin.agent_id ? undefined : true }
  }
  switch (origin.hook) {
    case 'sessionStart':
      return { kind: 'session-start', source: payload.source === 'resume' ? 'resume' : 'startup' }
    case 'subagentStart':
      return { kind: 'subagent-start' }
    case 'userPromptSubmitted':
      return origin.agent_id ? { kind: 'other' } : prompted(payload.prompt)
    case 'agentStop':
      // A subagent's fires too, just before `subagentStop`, which has its message.
      return origin.agent_id ? { kind: 'other' } : turnEnd('', payload)
    case 'subagentStop':
      return turnEnd(payload.response, payload)
    default:
      return { kind: 'other' }
  }
}

export const hooks: HookFormat = {
  recognises: (payload) =>
    'sessionId' in payload && ('timestamp' in payload || 'toolName' in payload) && !('hook_event_name' in payload),
  read(payload, env) {
    const session_id = text(payload.parentAgentId) ?? text(payload.sessionId)
    const origin = {
      agent: 'copilot',
      hook: Object.entries(EVENT_BY_FIELD).find(([field]) => field in payload)?.[1] ?? '',
      session_id,
      agent_id: text(payload.agentId),
      cwd: text(payload.cwd),
      transcript: text(payload.transcriptPath) ?? join(folder(env), 'session-state', `${session_id}`, 'events.jsonl'),
    }
    return { ...origin, ...happeningOf(payload, origin) }
  },
  write(_, { stop, rewrite, sendBack, context, notice }) {
    const reply = replyJson({
      permissionDecision: stop?.action,
      permissionDecisionReason: stop?.reason,
      modifiedArgs: rewrite,
      decision: sendBack && 'block',
      reason: sendBack,
      additionalContext: context,
    })
    // A notice is a JSON line before the reply. It is left out of a stop, since older clients would drop both lines.
    return notice && !stop ? `${JSON.stringify({ type: 'progress', message: notice })}\n${reply}` : reply
  },
  inputFor,
  inputField: 'toolArgs',
}
