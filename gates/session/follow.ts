import { readCall } from '../../commands/call.js'
import type { GatesSettings } from '../../settings/gates.js'
import type { Paths } from '../../settings/paths.js'
import type { Observation } from '../../toolcall/observation.js'
import { noteOutcome } from '../approval/outcomes.js'
import { productionMatches } from '../approval/production.js'
import { RECENT_CALLS } from '../pressure.js'
import { noteInitRun } from '../session-init.js'
import { isOn } from '../verdicts.js'
import { afterCall } from '../verification.js'
import type { SessionState } from './state.js'

export const NEW_SESSION: SessionState = { calls: 0, failures: [], changed: false }

/** A session's state after one more finished call, or after a call's outcome was amended. */
export function follow(
  state: SessionState,
  call: Observation,
  amended: boolean,
  settings: GatesSettings,
): SessionState {
  const failures = [...state.failures, call.outcome === 'FAILURE'].slice(-RECENT_CALLS)
  const counted = amended ? state : { ...state, calls: state.calls + 1, failures }
  return afterCall(counted, call, settings.verification.checks)
}

/** Notes what a finished call means to the gates that remember more than the session's state. */
export function noteForGates(paths: Paths, call: Observation, settings: GatesSettings): void {
  if (isOn(settings['session-init'])) noteInitRun(paths, call, settings['session-init'].command)
  if (!isOn(settings.approval)) return
  for (const { subject } of productionMatches(readCall(call), settings.approval)) noteOutcome(paths, call, subject)
}
