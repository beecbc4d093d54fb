import type { Paths } from '../settings/paths.js'
import type { HookEnv } from '../toolcall/hook-event.js'
import type { DispatchResult } from './event.js'
import { launchVariableIn } from './launch-context.js'
import { enqueue } from './outbox.js'
import { destinationOf, postOrMerge } from './post.js'
import { readSignal } from './signal.js'

/** Leaves a hook's event in the outbox, for the daemon to deliver. Nothing without both a launcher and a sink. */
export function coordinate(payload: Record<string, unknown>, env: HookEnv, paths: Paths): DispatchResult | undefined {
  if (!launchVariableIn(env)) return undefined
  const destination = destinationOf(paths)
  if (!destination.sinks.length) return undefined
  const signal = readSignal(String(payload.hook_event_name), payload, env)
  return 'code' in signal ? signal : postOrMerge(signal, destination, enqueue)
}
