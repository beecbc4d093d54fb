import { randomUUID } from 'node:crypto'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { replaceFile } from '../settings/files.js'
import type { Paths } from '../settings/paths.js'
import { isRecorded } from '../settings/recording.js'
import type { Settings } from '../settings/schema.js'
import { Fault } from '../toolcall/fault.js'
import type { HookEvent, HookEventOf, HookOrigin } from '../toolcall/hook-event.js'
import { placeCall } from '../toolcall/project.js'
import { sanitiseCall, sanitiseReport } from '../toolcall/sanitise.js'
import type { Decided } from './before-call.js'

/** If no daemon ever starts, the spool must not fill the disk. */
const MAX_SPOOLED = 20_000

/** What the daemon has to record of one hook, without a secret in it. It may wait in the spool. */
export type Delivery =
  | (HookOrigin & { kind: 'decided'; decided: Decided[] })
  | HookEventOf<'after-call' | 'permission-request' | 'late-outcome' | 'turn-boundary'>

export function originOf({ agent, hook, session_id, agent_id, cwd, transcript }: HookOrigin): HookOrigin {
  return { agent, hook, session_id, agent_id, cwd, transcript }
}

const cleanOutput = (output: string): string =>
  sanitiseReport({ tool: 'Bash', parameters: {}, outcome: 'FAILURE', output }).output

/** The delivery for an event that needs no decision, if it has anything to record. */
export function deliveryOf(event: HookEvent, settings: Settings): Delivery | undefined {
  if (!isRecorded(settings, placeCall({ tool: event.hook, parameters: {}, cwd: event.cwd }))) return undefined
  switch (event.kind) {
    case 'after-call': {
      const calls = event.calls.map((call) => sanitiseReport(placeCall(call)))
      return { ...event, calls: calls.filter((call) => call.cwd === event.cwd || isRecorded(settings, call)) }
    }
    case 'permission-request':
      return { ...event, call: sanitiseCall(event.call) }
    case 'late-outcome':
      return { ...event, results: event.results.map((result) => ({ ...result, output: cleanOutput(result.output) })) }
    case 'prompt':
    case 'turn-end':
    case 'turn-boundary':
      return { ...originOf(event), kind: 'turn-boundary' }
    default:
      return undefined
  }
}

/** Names sort in the order of arrival. */
export function spooledFiles(paths: Paths): string[] {
  try {
    const names = readdirSync(paths.spool).filter((name) => name.endsWith('.json'))
    return names.sort().map((name) => join(paths.spool, name))
  } catch {
    return []
  }
}

/** Leaves a delivery for the next daemon. */
export function spool(paths: Paths, delivery: Delivery): void {
  if (spooledFiles(paths).length >= MAX_SPOOLED)
    throw new Fault('spool_full', `${MAX_SPOOLED} events wait for a daemon`)
  replaceFile(join(paths.spool, `${Date.now()}-${randomUUID()}.json`), JSON.stringify(delivery))
}
