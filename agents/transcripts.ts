import type { FinishedCall, HookOrigin } from '../toolcall/hook-event.js'

/** The finished calls near the end of a live session's transcript. A missing file or a half-written line is no fault. */
export async function recentCalls(_origin: HookOrigin): Promise<FinishedCall[]> {
  return []
}

/** How full the model's context is, from 0 to 1, by the end of the transcript. */
export function contextUse(_origin: HookOrigin, _contextWindow?: number): number | undefined {
  return undefined
}
