import { basename, dirname, join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { namesIn } from '../../platform/disk.js'
import type { HookOrigin } from '../../toolcall/hook-event.js'
import { type Fields, list, parseFields, text } from '../fields.js'
import { findFromEnd, latestChangedFirst } from '../file-tail.js'

const MAX_RUNNING_SUBAGENTS = 16

function idIn(file: string | undefined, { tool_name, tool_input, timestamp }: Fields): string | undefined {
  const now = text(timestamp) ?? ''
  const isOpen = (call: Fields) => !call.result || (text(call.timestamp) ?? '') >= now
  const isThis = (call: Fields) => call.name === tool_name && isDeepStrictEqual(call.args, tool_input)
  const found = findFromEnd(file, (line) => {
    const message = line.includes('"toolCalls"') ? parseFields(line) : undefined
    if (!message || (text(message.timestamp) ?? '') > now) return undefined
    // Only the latest reply of the model can have made this call.
    return list(message.toolCalls).find((call) => isThis(call) && isOpen(call)) ?? {}
  })
  return text(found?.id)
}

/** A subagent's hooks name its parent's transcript. Its own is in a folder named after the parent's session. */
function subagentFiles({ transcript, session_id }: HookOrigin): string[] {
  if (!transcript || !session_id) return []
  const folder = join(dirname(transcript), session_id)
  return latestChangedFirst(namesIn(folder).map((name) => join(folder, name))).slice(0, MAX_RUNNING_SUBAGENTS)
}

/** Hooks get no call id. The transcript has one: a call is written there as scheduled before its first hook. */
export function recordOf(payload: Fields, origin: HookOrigin): { callId?: string; agent_id?: string } {
  const own = idIn(origin.transcript, payload)
  if (own) return { callId: own }
  for (const file of subagentFiles(origin)) {
    const callId = idIn(file, payload)
    if (callId) return { callId, agent_id: basename(file, '.jsonl') }
  }
  return {}
}
