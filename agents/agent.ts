import type { FinishedCall, Happening, HookEnv, HookEvent, HookOrigin, Reply } from '../toolcall/hook-event.js'
import type { Fields } from './fields.js'

/** All that advisor knows of one agent. Every hook loads it, so it imports no library. */
export interface Agent {
  /** Also the name of its program. */
  name: string
  title: string
  abilities: Abilities
  /** The variables that are read from its hooks' environment. */
  variables: string[]
  files: AgentFiles
  hooks: HookFormat
  transcripts: TranscriptFormat
  setup: AgentSetup
}

/** What an agent lets a hook do. `writeReply` sends nothing that is not declared here. */
export interface Abilities {
  /** Open a permission prompt. Without it, an `ask` is sent as a denial. */
  ask: boolean
  /** Change a call's input without also approving the call. */
  rewrite: boolean
  /** Make the model go on when it has ended its turn. */
  sendBack: boolean
  /** Run a hook without waiting for it. */
  async: boolean
  /** The events at which a reply's context reaches the model. */
  context: Happening['kind'][]
}

export interface AgentFiles {
  /** Its folder in the user's home. */
  folder(env: HookEnv): string
  /** Its folder in a project, such as `.claude`. */
  projectFolder: string
  /** The settings file that holds hooks, in one of those two folders. */
  hooks: { user: string; project: string; local?: string }
  /** Other files in those folders that can turn hooks off. */
  switches?: string[]
  /** What the model is given to read: the user's file is in `folder`, and the others are at the top of a project. */
  instructions: { user?: string; project: string[] }
  /** Further folders that hold `skills/` and `agents/`. */
  pluginFolders?(folder: string): string[]
}

/** How an agent talks to its hooks. */
export interface HookFormat {
  recognises(payload: Fields): boolean
  /** Never throws: what it does not understand is an `other` event. */
  read(payload: Fields, env: HookEnv): HookEvent
  /** The hook's stdout. `reply.rewrite` is already the whole input, in the agent's words. */
  write(event: HookEvent, reply: Reply): string
  /** Changed parameters as fields of the agent's input, or nothing if its tool lacks one. By default they are the same. */
  inputFor?(changes: Fields, input: Fields): Fields | undefined
  /** The exceptions to `abilities.context`. */
  losesContext?(event: HookEvent): boolean
}

/** Takes the records of one transcript in order. It skips what it does not understand. */
export interface TranscriptReader {
  take(record: Fields): void
  /** The calls that have finished, under the ids that their hooks give them. */
  calls(): FinishedCall[]
}

/** How an agent records its sessions. */
export interface TranscriptFormat {
  /** Where they are within the agent's folder, and what their paths look like. */
  folders: string[]
  pattern: RegExp
  /** Whether this record shows a file to be one of this agent's. */
  recognises(record: Fields): boolean
  /** `live` is given when only the end of a running session's transcript is read. */
  reader(file: string, live?: HookOrigin): TranscriptReader
  /** The file that holds the calls of the hook's session or subagent. By default the hook names it. */
  liveFile?(origin: HookOrigin): string | undefined
  contextUse?(origin: HookOrigin, contextWindow?: number): number | undefined
}

export const SCOPES = ['user', 'project', 'local'] as const
export type Scope = (typeof SCOPES)[number]

/** Which hooks advisor needs from an agent, and what can keep them from running. */
export interface AgentSetup {
  /** Events at which gates or the user's own commands run, which need the long timeout. */
  decidingEvents: string[]
  recordingEvents: string[]
  timeoutUnitsPerSecond: number
  /** What the agent accepts in the file beyond plain JSON. With anything else, it ignores all of it. */
  tolerates: { comments: boolean; byteOrderMark: boolean }
  /** `settings` are in rising order of precedence. `readToml` gives a file in the agent's folder. */
  obstacles(settings: Settings[], readToml: (name: string) => { file: string; values: Fields }): Problem[]
  plugin?: { isEnabled(settings: Settings[]): boolean; uninstall: string }
}

/** One of advisor's hooks in a settings file: `hooks[event][group].hooks[index]`. */
export interface Entry {
  event: string
  group: number
  index: number
  command: string
  timeout: unknown
}

/** A settings file that exists and could be read, with advisor's entries in it. */
export interface Settings {
  file: string
  scope: Scope
  text: string
  values: Fields
  entries: Entry[]
}

export interface Problem {
  message: string
  remedy: string
}

export interface Damage {
  file: string
  line: number
  reason: string
}

/** @deprecated Call the functions of `hooks.ts`. */
export interface HookAdapter {
  write(event: HookEvent, reply: Reply): string
  carriesContext(event: HookEvent): boolean
}
