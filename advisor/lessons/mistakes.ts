import type { Observation } from '../../toolcall/observation.js'

const NOT_THE_CALLS_FAULT = new Set(['finding', 'transient', 'invalid-input', 'gate'])
/** Turning down a plan or a question is part of a conversation. */
const DIALOGUE_TOOLS = new Set(['AskUserQuestion', 'ExitPlanMode', 'EnterPlanMode'])

export const isDialogue = ({ tool }: Pick<Observation, 'tool'>): boolean => DIALOGUE_TOOLS.has(tool)

/**
 * Whether a call should not have been made as it was: it failed, or a person or someone else's rule stopped it.
 * A check's findings are not mistakes, nor are passing faults, calls that the client turned down, or advisor's own stops.
 */
export const isMistake = ({ tool, outcome, cause, blocked_by }: Observation): boolean =>
  (outcome === 'FAILURE' || outcome === 'REFUSED' || outcome === 'BLOCKED') &&
  !blocked_by &&
  !isDialogue({ tool }) &&
  !NOT_THE_CALLS_FAULT.has(cause?.kind ?? '')
