import { GIT_VARIABLES } from '../commands/repository/git.js'
import { agentIn, type Marks } from '../session/state.js'
import type { Call } from '../toolcall/call.js'
import type { Verdict } from '../toolcall/decision.js'
import { approval } from './approval.js'
import { boundary } from './boundary.js'
import { claims } from './claims/index.js'
import { destructive } from './destructive.js'
import {
  type Gate,
  type GateInput,
  type GateSurroundings,
  type Judgement,
  NEEDS_CLIENT,
  type Objection,
  shown,
} from './gate.js'
import { gateInput } from './input.js'
import { loops } from './loops.js'
import { preCommit } from './pre-commit.js'
import { pressure } from './pressure.js'
import { instructions } from './rules.js'
import { sessionInit } from './session-init.js'
import { taskId } from './task-id.js'
import { isOn, verdictsOf } from './verdicts.js'
import { verification } from './verification.js'

export { governSessionStart } from './session/start.js'
export type { GateSurroundings }

/** The names of the variables that gates read from a hook's environment while they run in the daemon. */
export const GATE_VARIABLES = ['HOME', 'TMPDIR', ...GIT_VARIABLES]

const GATES: Gate[] = [
  destructive,
  boundary,
  instructions,
  approval,
  verification,
  claims,
  loops,
  pressure,
  taskId,
  sessionInit,
  // Last, as the user's linters may use up the time.
  preCommit,
]

export interface GateReport {
  ran: string[]
  verdicts: Verdict[]
  /** In the daemon: a gate could not finish, so the verdicts are void and the hook's own process has to run the gates. */
  needsClient: boolean
  /** For the session, once the reply is delivered. */
  told: string[]
  marks: Marks
  /** Recorded on the call's observation: `pressure_level` and `instructions_active`. */
  context: NonNullable<Call['context']>
}

/** A longer line would keep every other session waiting. */
const MAX_DAEMON_COMMANDS = 500

const UNREADABLE: Objection = {
  rule: 'unreadable',
  action: 'ask',
  reason: 'This command is too large or too deeply nested to be checked.',
  way: 'Split it up, or write long text with the Write tool.',
}

const ONLY_NOTED = { action: 'note', way: 'The call was not stopped.' } as const

async function judgementOf(gate: Gate, input: GateInput): Promise<Judgement> {
  try {
    return await gate.judge(input)
  } catch (error) {
    const reason = `This call could not be checked: ${shown(String(error))}.`
    return [
      { rule: 'fault', action: 'ask', reason, way: 'A person has to decide; `advisor doctor` may name the cause.' },
    ]
  }
}

async function judge(input: GateInput, gates: Gate[]): Promise<GateReport> {
  const { call, settings, session } = input
  const active = gates.filter(({ name }) => isOn(settings[name]))
  const readers = active.filter((gate) => gate.readsCommands && input.unreadable)
  const objector = readers.find(({ name }) => settings[name].mode === 'enforce') ?? readers[0]
  const report: GateReport = {
    ran: active.map(({ name }) => name),
    verdicts: [],
    needsClient: false,
    told: [],
    marks: {},
    context: { pressure_level: input.pressure, instructions_active: input.instructions.length },
  }
  if (input.place === 'daemon' && input.commands.length > MAX_DAEMON_COMMANDS) return { ...report, needsClient: true }
  const { told } = agentIn(session, call.agent_id)
  for (const gate of active) {
    const judgement = await judgementOf(gate, input)
    if (judgement === NEEDS_CLIENT || input.gitBudget.spent) return { ...report, needsClient: true }
    const objections = [...(gate === objector ? [UNREADABLE] : []), ...judgement]
      .filter(({ once }) => !once || !told.includes(once))
      // If it cannot be remembered, a denial that should come once would come every time, so it becomes a note.
      .map((one) => (one.once && one.action === 'deny' && input.cannotRemember ? { ...one, ...ONLY_NOTED } : one))
    const verdicts = verdictsOf(gate.name, objections, settings, input.places)
    const made = objections.filter(({ reason }) => verdicts.some((verdict) => verdict.reason.includes(reason)))
    const kept = gate.remember?.(input)
    report.verdicts.push(...verdicts)
    report.told.push(...made.flatMap(({ once }) => once ?? []), ...(kept?.told ?? []))
    Object.assign(report.marks, kept?.marks)
  }
  return report
}

/**
 * Gates that keep the session's settings when the agent moves to another repository.
 * None of them runs a project's commands.
 */
const FOLLOW_SESSION = [boundary, instructions, approval]
/** These rules are about no particular project, so only the settings of the call's own folder decide them. */
const LOCAL_RULES = ['credentials', 'self']

/** Judges one call by every gate that is on in its folder or follows its session. */
export async function judgeCall(input: GateInput, gates = GATES): Promise<GateReport> {
  const { call, sessionProject: project } = input
  const here = await judge(input, gates)
  if (!project || project.root === call.root) return here

  const atHome = gateInput({ ...call, project: project.id, root: project.root }, { ...input, loaded: project.loaded })
  const following = gates.filter((gate) => FOLLOW_SESSION.includes(gate))
  const there = await judge(atHome, following)
  // Another working tree of the same repository is not outside the project.
  const settled = call.project === project.id ? [...LOCAL_RULES, 'confine'] : LOCAL_RULES
  const isNew = ({ name, rule, action }: Verdict) =>
    !settled.includes(String(rule)) &&
    !here.verdicts.some((said) => said.name === name && said.rule === rule && said.action === action)
  return {
    ...here,
    needsClient: here.needsClient || there.needsClient,
    told: [...here.told, ...there.told],
    ran: [...new Set([...here.ran, ...there.ran])],
    verdicts: [...here.verdicts, ...there.verdicts.filter(isNew)],
  }
}

/** For a call outside a hook, as in `advisor check`. */
export const runGates = (call: Call, surroundings: GateSurroundings, gates = GATES): Promise<GateReport> =>
  judgeCall(gateInput(call, surroundings), gates)
