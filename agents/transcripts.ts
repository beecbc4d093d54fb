import type { FinishedCall, HookOrigin } from '../toolcall/hook-event.js'
import { parseFields } from './fields.js'
import { tailOf } from './file-tail.js'
import { agentNamed, withRealShell } from './registry.js'

const RECENT_BYTES = 1024 * 1024

const formatOf = ({ agent }: Pick<HookOrigin, 'agent'>) => agentNamed(agent)?.transcripts

/** The finished calls near the end of a live session's transcript. A missing file or a half-written line is no fault. */
export async function recentCalls(origin: HookOrigin): Promise<FinishedCall[]> {
  const format = formatOf(origin)
  const file = format?.liveFile?.(origin) ?? origin.transcript
  if (!format || !file) return []
  const reader = format.reader(file, origin)
  for (const line of tailOf(file, RECENT_BYTES).split('\n')) reader.take(parseFields(line) ?? {})
  return withRealShell(origin.agent, reader.calls())
}

/** The ids under which a transcript's call may be known from its hooks. */
export const hookIdsOf = (agent: string, id: string): string[] => formatOf({ agent })?.hookIds?.(id) ?? []

/** How full the model's context is, from 0 to 1, by the end of the transcript. */
export function contextUse(origin: HookOrigin, contextWindow?: number): number | undefined {
  const use = formatOf(origin)?.contextUse?.(origin, contextWindow)
  return use === undefined ? undefined : Math.min(1, use)
}
