import type { LoadedSettings } from '../settings/load.js'
import type { Paths } from '../settings/paths.js'
import type { Assessment } from '../toolcall/assessment.js'
import type { Call } from '../toolcall/call.js'
import type { Verdict } from '../toolcall/decision.js'
import type { HookEnv, HookEventOf, Reply } from '../toolcall/hook-event.js'

/** The names of the variables that gates read from a hook's environment while they run in the daemon. */
export const GATE_VARIABLES = ['HOME', 'TMPDIR']

/** Thrown where a gate has to run a program and may not. The hook's own process then runs the gates. */
export class NeedsClient extends Error {}

export interface GateSurroundings {
  loaded: LoadedSettings
  paths: Paths
  env: HookEnv
  /** `daemon` may run no program. `client` may, until `deadline`. `check` runs git but not the user's commands, and writes nothing. */
  place: 'daemon' | 'client' | 'check'
  /** Milliseconds since the epoch by which the hook has to answer. */
  deadline: number
  /** Missing when the daemon is down. */
  assessment?: Assessment
  contextUse(): number | undefined
}

export interface GateReport {
  ran: string[]
  verdicts: Verdict[]
  /** Recorded on the call's observation: `pressure_level` and `instructions_active`. */
  context: NonNullable<Call['context']>
}

/** Judges one call, whole and not redacted, by every gate that is on. */
export async function runGates(_call: Call, _surroundings: GateSurroundings): Promise<GateReport> {
  return { ran: [], verdicts: [], context: {} }
}

/** Runs what a session must start with, and gives what it is to be told. May throw `NeedsClient`. */
export async function governSessionStart(
  _event: HookEventOf<'session-start'>,
  _surroundings: GateSurroundings,
): Promise<Reply> {
  return {}
}
