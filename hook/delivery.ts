import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { z } from 'zod'
import { cleanReport } from '../observer/from-report.js'
import { namesIn } from '../platform/disk.js'
import { sanitiseCall, sanitiseReport } from '../secrets/sanitise.js'
import { noteSpokenSecrets } from '../secrets/spoken.js'
import { saidSchema } from '../session/state.js'
import { replaceFile } from '../settings/files.js'
import type { Paths } from '../settings/paths.js'
import { isRecorded } from '../settings/recording.js'
import type { Settings } from '../settings/schema.js'
import { callSchema } from '../toolcall/call.js'
import { decisionSchema } from '../toolcall/decision.js'
import { Fault } from '../toolcall/fault.js'
import type { HookEvent, HookEventOf, HookOrigin } from '../toolcall/hook-event.js'
import { placeCall } from '../toolcall/project.js'

/** If no daemon ever starts, the spool must not fill the disk. */
const MAX_SPOOLED = 20_000

const text = z.string().optional()
const originSchema = z.object({
  agent: z.string(),
  hook: z.string(),
  session_id: text,
  agent_id: text,
  cwd: text,
  transcript: text,
})

/** What was decided about a call that is about to run or, with no call, about the end of a turn. All is fit to store. */
const decidedSchema = z.object({
  call: callSchema.extend({ id: z.string() }).optional(),
  decision: decisionSchema,
  rewritten: callSchema.shape.parameters.optional(),
})
export type Decided = z.infer<typeof decidedSchema>

/** What a delivered reply leaves behind. */
export const commitSchema = originSchema.extend({
  kind: z.literal('decided'),
  decided: z.array(decidedSchema),
  said: saidSchema.optional(),
})
export type Commit = z.infer<typeof commitSchema>

/** What the daemon has to record of one hook, without a secret in it. It may wait in the spool. */
export type Delivery = Commit | HookEventOf<'after-call' | 'permission-request' | 'late-outcome' | 'turn-boundary'>

const originOf = (origin: HookOrigin): HookOrigin => originSchema.parse(origin)

export function commitOf(origin: HookOrigin, { decided = [], said }: Partial<Commit>): Commit | undefined {
  const isNews = Object.values(said ?? {}).some((value) => value === true || Object.keys(value ?? {}).length)
  if (decided.length) return { ...originOf(origin), kind: 'decided', decided, said: isNews ? said : undefined }
  // Without its folders, as the project may have opted out of recording.
  return isNews
    ? { ...originOf(origin), cwd: undefined, transcript: undefined, kind: 'decided', decided, said }
    : undefined
}

const cleanOutput = (output: string): string =>
  sanitiseReport({ tool: 'Bash', parameters: {}, outcome: 'FAILURE', output }).output

/** The delivery for an event that needs no decision, if it has anything to record. */
export function deliveryOf(event: HookEvent, settings: Settings): Delivery | undefined {
  if (
    event.kind === 'before-call' ||
    (event.kind === 'after-call' && !event.calls.length) ||
    !isRecorded(settings, placeCall({ tool: event.hook, parameters: {}, cwd: event.cwd }))
  )
    return undefined
  switch (event.kind) {
    case 'after-call': {
      const calls = event.calls.map((call) => cleanReport(placeCall(call)))
      return { ...event, calls: calls.filter((call) => call.cwd === event.cwd || isRecorded(settings, call)) }
    }
    case 'permission-request':
      return { ...event, call: sanitiseCall(event.call) }
    case 'late-outcome':
      return { ...event, results: event.results.map((result) => ({ ...result, output: cleanOutput(result.output) })) }
    case 'prompt':
      noteSpokenSecrets(event.text)
      return { ...originOf(event), kind: 'turn-boundary' }
    case 'turn-end':
    case 'turn-boundary':
      return { ...originOf(event), kind: 'turn-boundary' }
    default:
      return undefined
  }
}

/** Names sort in the order of arrival. */
export function spooledFiles(paths: Paths): string[] {
  const names = namesIn(paths.spool).filter((name) => name.endsWith('.json'))
  return names.sort().map((name) => join(paths.spool, name))
}

/** Leaves a delivery for the next daemon. */
export function spool(paths: Paths, delivery: Delivery): void {
  if (spooledFiles(paths).length >= MAX_SPOOLED)
    throw new Fault('spool_full', `${MAX_SPOOLED} events wait for a daemon`)
  // Held context quotes calls that may yet be forgotten.
  const kept = delivery.kind === 'decided' ? { ...delivery, said: { ...delivery.said, held: undefined } } : delivery
  replaceFile(join(paths.spool, `${Date.now()}-${randomUUID()}.json`), JSON.stringify(kept))
}
