import type { HookAdapter } from '../agents/agent.js'
import { adapterFor } from '../agents/hooks.js'
import { Fault } from '../toolcall/fault.js'
import type { HookEnv, HookEvent } from '../toolcall/hook-event.js'
import { isRecord, parseJson } from '../toolcall/json.js'
import { MAX_BODY_BYTES } from '../toolcall/limits.js'

const OUTLINE_LENGTH = 8192

export interface Hook {
  payload: Record<string, unknown>
  adapter: HookAdapter
  event: HookEvent
  /** Set when the payload was past a limit. The event then knows its kind, but nothing of the call. */
  unread?: string
}

/** The short text fields at either end of a payload, which name its agent and event. */
function outlineOf(text: string): Record<string, unknown> {
  const ends = text.slice(0, OUTLINE_LENGTH) + text.slice(-OUTLINE_LENGTH)
  const fields = [...ends.matchAll(/[{,]\s*"(\w+)"\s*:\s*"([^"\\]{0,1000})"/g)].map((match) => match.slice(1))
  return { ...Object.fromEntries(fields.reverse()), tool_input: {} }
}

function parse(bytes: Uint8Array): Pick<Hook, 'payload' | 'unread'> | undefined {
  const text = new TextDecoder().decode(bytes)
  try {
    if (bytes.length > MAX_BODY_BYTES) throw new Fault('too_large', `It is over ${MAX_BODY_BYTES >> 20} MB.`)
    const payload = parseJson(text)
    return isRecord(payload) ? { payload } : undefined
  } catch (error) {
    const pastLimit = error instanceof Fault && error.code !== 'invalid_json'
    return pastLimit ? { payload: outlineOf(text), unread: error.message } : undefined
  }
}

/** A hook's input, understood. Nothing if it is broken or from no agent that advisor knows. */
export async function readHook(bytes: Uint8Array, env: HookEnv): Promise<Hook | undefined> {
  const parsed = parse(bytes)
  const adapter = parsed && adapterFor(parsed.payload)
  return adapter && { ...parsed, adapter, event: await adapter.read(parsed.payload, env) }
}

/** What is too large to check is asked about, not waved through. */
export function answerUnread({ adapter, event, unread }: Hook): string {
  if (event.kind !== 'before-call') return ''
  const reason = `advisor: this call is too large to check. ${unread} Split it into smaller calls.`
  return adapter.write(event, { stop: { action: event.asking === 'impossible' ? 'deny' : 'ask', reason } })
}
