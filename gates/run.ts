import type { Call } from '../toolcall/call.js'
import type { Verdict } from '../toolcall/decision.js'
import { approval } from './approval.js'
import { boundary } from './boundary.js'
import { destructive } from './destructive.js'
import { type Finding, type Gate, type GateSurroundings, NeedsClient, type Scene, shown } from './gate.js'
import { GIT_VARIABLES } from './git.js'
import { instructionsInForce } from './instructions/in-force.js'
import { instructions } from './instructions.js'
import { preCommit } from './pre-commit.js'
import { pressure, pressureLevel } from './pressure.js'
import { readCall } from './reading/call.js'
import { readSession } from './session/state.js'
import { sessionInit } from './session-init.js'
import { taskId } from './task-id.js'
import { isOn, verdictsOf } from './verdicts.js'
import { verification } from './verification.js'

export { governSessionStart } from './session/start.js'
export { type GateSurroundings, NeedsClient }

/** The names of the variables that gates read from a hook's environment while they run in the daemon. */
export const GATE_VARIABLES = [
  'HOME',
  'TMPDIR',
  'CLAUDE_PROJECT_DIR',
  'CLAUDE_CONFIG_DIR',
  'CODEX_HOME',
  ...GIT_VARIABLES,
]

export const GATES: Gate[] = [
  destructive,
  boundary,
  instructions,
  approval,
  verification,
  pressure,
  taskId,
  sessionInit,
  // Last, as the user's linters may use up the time.
  preCommit,
]

export interface GateReport {
  ran: string[]
  verdicts: Verdict[]
  /** Recorded on the call's observation: `pressure_level` and `instructions_active`. */
  context: NonNullable<Call['context']>
}

const UNREADABLE: Finding = {
  rule: 'unreadable',
  action: 'ask',
  reason: 'This command is too large or too deeply nested to be checked.',
  way: 'Split it up, or write long text with the Write tool.',
}

async function findingsOf(gate: Gate, scene: Scene): Promise<Finding[]> {
  try {
    return await gate.judge(scene)
  } catch (error) {
    if (error instanceof NeedsClient) throw error
    const reason = `This call could not be checked: ${shown(String(error))}.`
    return [
      { rule: 'fault', action: 'ask', reason, way: 'A person has to decide; `advisor doctor` may name the cause.' },
    ]
  }
}

/** Judges one call, whole and not redacted, by every gate that is on. */
export async function runGates(call: Call, surroundings: GateSurroundings, gates = GATES): Promise<GateReport> {
  const { loaded, paths, env } = surroundings
  const settings = loaded.settings.gates
  const session = readSession(paths, call.session_id)
  const scene: Scene = {
    ...surroundings,
    ...readCall(call, { ...env, ADVISOR_HOME: paths.home }),
    call,
    settings,
    session,
    instructions: instructionsInForce(surroundings, call),
    pressure: pressureLevel(surroundings.contextUse(), session),
  }

  const active = gates.filter(({ name }) => isOn(settings[name]))
  const readers = active.filter((gate) => gate.readsCommands && scene.unreadable)
  const objector = readers.find(({ name }) => settings[name].mode === 'enforce') ?? readers[0]
  const verdicts: Verdict[] = []
  for (const gate of active) {
    const findings = await findingsOf(gate, scene)
    verdicts.push(
      ...verdictsOf(gate.name, gate === objector ? [UNREADABLE, ...findings] : findings, settings, scene.places),
    )
  }
  return {
    ran: active.map(({ name }) => name),
    verdicts,
    context: { pressure_level: scene.pressure, instructions_active: scene.instructions.length },
  }
}
