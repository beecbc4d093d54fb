// The other end of `plugin.js`.
import type { Happening, HookOrigin } from '../../toolcall/hook-event.js'
import type { HookFormat } from '../agent.js'
import { type Fields, fields, text } from '../fields.js'
import { originOf, placeOf, prompted, reasonWith, replyJson } from '../payload.js'
import { finished, inputFor, proposed, STOPPED } from './calls.js'

function happeningOf(payload: Fields, origin: HookOrigin): Happening {
  switch (origin.hook) {
    case 'before': {
      const native = { tool: String(payload.tool), input: fields(payload.args) }
      const calls = proposed(payload, native.input, placeOf(origin))
      return calls.length ? { kind: 'before-call', calls, asking: 'impossible', native } : { kind: 'other' }
    }
    case 'after':
    case 'failed':
      return { kind: 'after-call', calls: finished(payload, placeOf(origin)), repeats: origin.hook === 'failed' }
    case 'session-start':
      return { kind: 'session-start', source: payload.source === 'compact' ? 'compact' : 'startup' }
    case 'subagent-start':
      return { kind: 'subagent-start' }
    case 'prompt':
      return prompted(payload.prompt)
    case 'idle':
      // A subagent has handed in its result by now, and `opencode run` is exiting.
      return {
        kind: 'turn-end',
        message: text(payload.message) ?? '',
        sentBack: !!(origin.agent_id || origin.unattended),
      }
    default:
      return { kind: 'other' }
  }
}

export const hooks: HookFormat = {
  recognises: (payload) => 'opencode_event' in payload,
  read(payload) {
    const origin = originOf('opencode', { ...payload, hook_event_name: payload.opencode_event })
    if (payload.unattended === true) origin.unattended = true
    return { ...origin, ...happeningOf(payload, origin) }
  },
  write: (_, { stop, rewrite: args, sendBack, context, notice }) =>
    replyJson(
      stop ? { deny: STOPPED + reasonWith(stop.reason, context), notice } : { args, sendBack, context, notice },
    ),
  inputFor,
  inputField: 'args',
}
