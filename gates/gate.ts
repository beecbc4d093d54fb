import type { ReadCall } from '../commands/call.js'
import type { GitBudget, GitIn, Runner } from '../commands/repository/git.js'
import type { KnownRules } from '../rules/index.js'
import { redact } from '../secrets/redact.js'
import type { Said, SessionState } from '../session/state.js'
import type { Disk } from '../settings/disk.js'
import type { GateName, GatesSettings } from '../settings/gates.js'
import type { LoadedSettings } from '../settings/load.js'
import type { Paths } from '../settings/paths.js'
import type { Settings } from '../settings/schema.js'
import type { CallsBetween } from '../store/calls-between.js'
import type { Assessment } from '../toolcall/assessment.js'
import type { Call, Pressure } from '../toolcall/call.js'
import type { Verdict } from '../toolcall/decision.js'
import type { Asking } from '../toolcall/hook-event.js'
import type { Instruction } from '../toolcall/instruction.js'
import { code } from '../toolcall/quote.js'
import type { Finished } from '../toolcall/run-command.js'
import { firstFew } from '../toolcall/text.js'
import type { SessionProject } from './session/project.js'

export type { Disk, Finished }

/**
 * Returned in the daemon by a gate that needs more than a quick look with git.
 * The Node client then runs all gates.
 */
export const NEEDS_CLIENT = 'needs-client'

/** Gates run git in every `place`, and the user's own commands only in `client`. */
export interface GateSurroundings extends Omit<Runner, 'gitBudget'> {
  loaded: LoadedSettings
  /** Its protected paths, instructions and approvals hold wherever the call is made. */
  sessionProject?: SessionProject
  paths: Paths
  /** Missing when the daemon is down. */
  assessment?: Assessment
  rules?: KnownRules
  /** Both are missing outside a session, as in `advisor check`. */
  session?: SessionState
  asking?: Asking
  /** The model can type into a running command, and no hook is told what. */
  hidesTyping?: boolean
  /** The daemon is down and the disk is full or read-only, so nothing can be remembered until the next call. */
  cannotRemember?: boolean
  /** Without it, a gate that needs past calls has the journal opened. */
  callsBetween?: CallsBetween
  contextUse(): number | undefined
}

/** All that a decision may look at or run. `views.ts` makes the real ones. */
export interface Views {
  disk: Disk
  git: GitIn
  gitBudget: GitBudget
  /** Those of another working tree. */
  settingsAt(root: string): Settings
  rulesFor(place: Pick<Call, 'project' | 'cwd' | 'root' | 'timestamp'>, loaded: LoadedSettings): Instruction[]
  /** Runs one of the user's own commands, until the deadline at the latest. */
  run(line: string, options: { cwd?: string; input?: string; timeoutMs?: number }): Promise<Finished>
  /** Opens the journal, which is slow. Nothing if there is none. */
  withJournal<Result>(use: (callsBetween: CallsBetween) => Result): Promise<Result | undefined>
  /** Lends a git that takes this folder for the working tree of a new repository. */
  withEmptyRepository<Result>(tree: string, use: (git: GitIn) => Promise<Result>): Promise<Result>
}

/** All that a gate is given. */
export interface GateInput extends GateSurroundings, Views, ReadCall {
  call: Call
  settings: GatesSettings
  instructions: Instruction[]
  session: SessionState
  asking: Asking
  pressure: Pressure
}

/** What a gate objects to, before its mode and allow lists are applied. */
export interface Objection {
  rule: string
  action: Verdict['action']
  reason: string
  consent?: Verdict['consent']
  confirms?: Verdict['confirms']
  /** The way forward. */
  way: string
  /** What an allow list may name: the one command, the absolute path, or a fingerprint. */
  command?: string
  path?: string
  fingerprint?: string
  /** The ids of the earlier calls that it rests on. */
  evidence?: string[]
  /**
   * Makes the objection only once for each agent or subagent.
   * It comes again after a compaction, unless the key starts with `kept:`.
   */
  once?: string
}

export type Judgement = Objection[] | typeof NEEDS_CLIENT

export interface Gate {
  name: GateName
  /** It judges parsed commands, so the person is asked about a line that is too large to parse. */
  readsCommands: boolean
  judge(input: GateInput): Judgement | Promise<Judgement>
  /** What the session is to keep of this call. Gates write nothing themselves. */
  remember?(input: GateInput): Pick<Said, 'told' | 'marks'>
}

/** Whether a question would open a prompt that a person answers. */
export const canAsk = ({ asking }: GateInput): boolean => asking === 'possible' || asking === 'unwanted'

const MAX_SHOWN_SOURCE = 4000

/** A command or path as a message shows it. Redacted before it is shortened, as half a secret is not recognised. */
export const shown = (text: string): string => code(redact(text.slice(0, MAX_SHOWN_SOURCE)), 120)

export const listed = (names: string[]): string => firstFew(names, 3, shown)
