import { outlineOf, readEvent } from '../agents/index.js'
import { Fault } from '../toolcall/fault.js'
import type { HookEnv, HookEvent } from '../toolcall/hook-event.js'
import { isRecord, parseJson } from '../toolcall/json.js'
import { MAX_BODY_BYTES } from '../toolcall/limits.js'

export interface Hook {
  payload: Record<string, unknown>
  event: HookEvent
  /** Set when the payload was past a limit. The event then knows its kind, but nothing of the call. */
  unread?: string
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
  const event = parsed && (await readEvent(parsed.payload, env))
  return event && { ...parsed, event }
}
