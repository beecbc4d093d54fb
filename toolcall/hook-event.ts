import type { Proposal } from './call.js'
import type { Outcome, Report } from './observation.js'

export type ProposedCall = Proposal & { id: string }
export type FinishedCall = Report & { id: string }

/** Where and by whom a hook was fired. */
export interface HookOrigin {
  agent: string
  /** The agent's own name for the event, which its reply has to echo. */
  hook: string
  session_id?: string
  agent_id?: string
  cwd?: string
  transcript?: string
  /** Set where the agent says that no person is watching, as under `claude -p`. */
  unattended?: true
  /** Set where the agent does not wait for the reply. */
  async?: true
}

/** A tool use in the agent's own words, such as Gemini's `run_shell_command`. Not redacted, so never stored. */
export interface NativeUse {
  tool: string
  input: Record<string, unknown>
}

export type Happening =
  /** One tool use. It holds several calls when it changes several files, as a patch does. */
  | { kind: 'before-call'; calls: ProposedCall[]; asking: Asking; contextWindow?: number; native: NativeUse }
  /**
   * With `repeats`, calls that another hook may have reported better: only unknown ids count.
   * With `madeUpIds`, the agent gave none, and each call takes the id that it had before it ran.
   */
  | { kind: 'after-call'; calls: FinishedCall[]; repeats?: boolean; madeUpIds?: true }
  /** The agent is about to ask a person for permission. */
  | { kind: 'permission-request'; call: Proposal }
  /** The end of a call that was recorded earlier, such as a background command. */
  | { kind: 'late-outcome'; results: { id: string; outcome: Outcome; output: string }[] }
  | { kind: 'session-start'; source: 'startup' | 'resume' | 'compact' | 'clear' }
  /** The origin's `agent_id` names the subagent, and context goes to it alone. */
  | { kind: 'subagent-start' }
  /** What a person typed, which is never stored. A notification, or a turn that advisor sent back, is a `turn-boundary`. */
  | { kind: 'prompt'; text: string }
  /**
   * With `agent_id`, a subagent's turn. `sentBack` is set once any hook has sent this turn back, and `noJobs`
   * where the agent says that nothing runs in the background.
   */
  | { kind: 'turn-end'; message: string; sentBack: boolean; noJobs?: true }
  /** Such as an interrupt. As after `prompt` and `turn-end`, the transcript may now hold results that no hook carried. */
  | { kind: 'turn-boundary' }
  | { kind: 'other' }

/**
 * Whether an `ask` would reach a person.
 * - `possible`: it opens a prompt.
 * - `unwanted`: it would, but the user chose a mode without prompts. Advice pauses instead; gates still ask.
 * - `unattended`: nobody is there, and the agent treats it as a denial. Advice pauses; gates still ask.
 * - `impossible`: the agent has no working `ask`. Advice pauses; gates deny.
 */
export type Asking = 'possible' | 'unwanted' | 'unattended' | 'impossible'

export type HookEvent = HookOrigin & Happening
export type HookEventOf<Kind extends Happening['kind']> = Extract<HookEvent, { kind: Kind }>

/** What advisor answers, before it is put in an agent's format. It has no way to say `allow`. */
export interface Reply {
  stop?: { action: 'ask' | 'deny'; reason: string }
  /** Before a call: the parameters to change, such as `{ limit: 500 }`. The others are kept. Dropped beside a denial. */
  rewrite?: Record<string, unknown>
  /** At the end of a turn: why the model has to go on. */
  sendBack?: string
  /** For the model. */
  context?: string
  /** For the person. */
  notice?: string
}

/** The part of a hook's environment that the daemon is told about. */
export type HookEnv = Record<string, string | undefined>
