import { z } from 'zod'
import type { CheckScope } from '../commands/check-scope.js'
import type { Call } from '../toolcall/call.js'
import type { StepCheck } from '../toolcall/check.js'
import type { Decision } from '../toolcall/decision.js'
import type { HookOrigin, Reply } from '../toolcall/hook-event.js'

/** Something that a finished call did. */
export interface Step {
  /** The call's id. */
  id: string
  at: string
  /** Greater for later steps, also within one line: in `npm test && sed -i …` the edit is after the check. */
  order: number
  agent_id?: string
}

export interface Change extends Pick<Step, 'id' | 'order'> {
  /** Absolute. */
  path: string
}

export interface CommandRun extends Step {
  /** One command of the line, as written and redacted. */
  command: string
  /** Missing where the line hides it, as `npm test > log; echo done` does. */
  passed?: boolean
}

export interface CheckRun
  extends CommandRun,
    CheckScope,
    Pick<StepCheck, 'state' | 'failing' | 'failures' | 'passes' | 'among'> {
  /** The setting `gates.verification.checks` names it. */
  listed?: boolean
  /** Which kind of check the output blames, as a red `make verify` may its linter. */
  failedAs?: CheckScope['kind']
  /** No call has shown its result yet. It went to the file `log`, was cut off, or is `running` in the background. */
  unseen?: boolean
  log?: string
  running?: boolean
  /** How often it has failed in this way with edits in between, since the step `from`. `fault` is a digest. */
  streak?: { fault: string; runs: number; from: number }
}

/** Digests of a call and its result. One that may well be repeated, as to wait for a job, has none. */
export interface RecentCall extends Pick<Step, 'id' | 'agent_id'> {
  call?: string
  result?: string
}

/** A call that was denied once. It and its fix are kept as digests. */
const pauseSchema = z.object({
  id: z.string(),
  call: z.string(),
  fix: z.string().optional(),
  /** What the agent did next, and how many calls the session had made by then. */
  answer: z.object({ as: z.enum(['fix', 'repeat']), calls: z.number() }).optional(),
})
export type Pause = z.infer<typeof pauseSchema>

/** What the model of one agent or subagent has been given. */
export interface AgentState {
  /** Lesson ids, and the keys of what is said only once. Compaction empties it. */
  told: string[]
  /** The lessons that have paused it. */
  pausedFor: string[]
  pauses: Pause[]
  /** Context that waits for an event that can carry it. */
  held: string[]
}

/** A call that was announced and whose result has not come yet. */
export interface OpenCall {
  call: Call & { id: string }
  decision: Decision
  origin: HookOrigin
  /** What advisor told the agent to run in its place. */
  rewritten?: Call['parameters']
  /** The agent itself asked for permission. */
  asked?: boolean
  /** The transcript has been read for it once. */
  overdue?: boolean
  /** Its result has been waited for once. */
  awaited?: true
}

/** Values that gates keep for the session, by name. They hold no text of a call or a prompt. */
export type Marks = Record<string, string>

/** All that is known of one session, its subagents included. Lists are oldest first, and keep only their latest entries. */
export interface SessionState {
  calls: number
  /** The `order` of the latest step. */
  steps: number
  /** For each of the latest calls, whether it failed. */
  failures: boolean[]
  /** The latest result of each check. A pass drops the runs that it covers: all of `pytest` covers `pytest a.py`. */
  checks: CheckRun[]
  /** The last sign of checks that passed outside `checks`: in a commit's hook, a log, CI or a tool that runs tests. */
  lastOtherCheck?: Step
  lastCommit?: CommandRun
  lastPush?: CommandRun
  lastDeploy?: CommandRun
  /** The last look at git's state, from which the agent may know of a commit or push that was not its own. */
  lastGitLook?: Step
  /** Advisor saw it begin, and has lost none of its calls. */
  seenWhole?: boolean
  /** It has run something that may itself test, commit or deploy, such as a script, a subagent or an MCP tool. */
  ranOpaque?: boolean
  /** The latest calls since the person's last prompt. */
  recent: RecentCall[]
  /** The last call that did more than look, if it only ran checks: digests of that work and of its line, and its time. */
  lastRun?: Pick<Step, 'id' | 'agent_id'> & { work: string; line: string; ms: number }
  /** When a command last went to the background. */
  lastJob?: string
  /** The programs of its steps, each with the first call that ran it. */
  programs: { name: string; id: string }[]
  /** Calls that check or ship, and were let run, but whose end no hook has reported. */
  unreported: Pick<Step, 'id' | 'order'>[]
  /** The last change to the project's files. */
  lastEdit?: Step
  /** The last change to each of them. */
  changed: Change[]
  /** The last run of each command that does more than look. */
  runs: CommandRun[]
  /** The same for those that only look, as a rule may require `gh pr list` first. They take no `order` of their own. */
  looks: CommandRun[]
  /** The id of the latest call, if the person refused or interrupted it. */
  stopped?: string
  /** When its calls that may have made files began and ended, in milliseconds since the epoch. */
  ran: [number, number][]
  marks: Marks
  /** Lessons that the person need not be asked about again. There is one person, whichever subagent calls. */
  asked: string[]
  /** The agents, by id, that were sent back since the person's last prompt. */
  sentBack: string[]
  /** By subagent id. The main agent is `''`. */
  agents: Record<string, AgentState>
  open: OpenCall[]
}

/** From the end of a call until its hook has reported it, at most. */
export const REPORT_DELAY_MS = 1000

export const NEW_SESSION: SessionState = {
  calls: 0,
  steps: 0,
  failures: [],
  checks: [],
  changed: [],
  runs: [],
  looks: [],
  recent: [],
  programs: [],
  unreported: [],
  ran: [],
  marks: {},
  asked: [],
  sentBack: [],
  agents: {},
  open: [],
}

const NEW_AGENT: AgentState = { told: [], pausedFor: [], pauses: [], held: [] }

export const agentIn = ({ agents }: SessionState, agent_id = ''): AgentState => ({
  ...NEW_AGENT,
  ...(Object.hasOwn(agents, agent_id) && agents[agent_id]),
})

/** What one delivered reply changes in its session. The lists are added to those of the same name. */
export const saidSchema = z.object({
  began: z.boolean().optional(),
  compacted: z.boolean().optional(),
  told: z.array(z.string()).optional(),
  pausedFor: z.array(z.string()).optional(),
  pause: pauseSchema.optional(),
  sentBack: z.boolean().optional(),
  newTurn: z.boolean().optional(),
  asked: z.array(z.string()).optional(),
  marks: z.record(z.string(), z.string()).optional(),
  held: z.array(z.string()).optional(),
  /** The reply carried what had been held. */
  released: z.boolean().optional(),
  /** The ids of proposed rules that the person was told of, and of rules that the person said again. */
  announced: z.array(z.string()).optional(),
  repeated: z.array(z.string()).optional(),
})
export type Said = z.infer<typeof saidSchema>

/** Something to say at an event, and what the session is to keep once it has been delivered. */
export interface Remark extends Pick<Reply, 'context' | 'notice'> {
  said?: Said
}

/** A list with more entries, each once, cut to its latest. */
export const latest = <Entry>(list: Entry[], more: Entry[] = [], limit = 500): Entry[] =>
  more.length ? [...new Set([...list, ...more])].slice(-limit) : list
