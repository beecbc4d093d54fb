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
  /** What its shell tool adds to a command's environment: a variable that is always set, and one with the session's id. */
  shell: {
    marker: string
    session?: string
    /** On Windows, the same tool runs PowerShell. */
    isPowerShellOnWindows?: true
    /** The model can type into a running command, and no hook is told what. */
    hidesTyping?: true
  }
  files: AgentFiles
  hooks: HookFormat
  /** Left out where they hold no results. */
  transcripts?: TranscriptFormat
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
  /** Show the person a line without stopping anything. */
  notice: boolean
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
  /** The field of a payload that holds a call's input, if not `tool_input`. */
  inputField?: string
  /** The message that ended a turn, where the payload lacks it. */
  lastMessage?(origin: HookOrigin): Promise<string>
  /** The exceptions to `abilities.context`. */
  losesContext?(event: HookEvent): boolean
}

/** Takes the records of one transcript in order. It skips what it does not understand. */
export interface TranscriptReader {
  take(record: Fields): void
  /** The calls that have finished, under the ids that their hooks give them. */
  calls(): FinishedCall[]
  prompts(): TypedPrompt[]
}

/** What a person typed. Not a notification, a summary, a command's expansion or a subagent's task. */
export interface TypedPrompt {
  text: string
  timestamp?: string
  session_id?: string
  cwd?: string
  /** Set where `cwd` does not show it. */
  project?: string
}

/** How an agent records its sessions. */
export interface TranscriptFormat {
  /** Where they are within the agent's folder, or within `root`, and what their paths look like. */
  root?(env: HookEnv): string
  folders: string[]
  pattern: RegExp
  /** The records of a file that is a database, and not lines of JSON. */
  rows?(file: string): AsyncIterable<Fields>
  /** Whether this record shows a file to be one of this agent's. */
  recognises(record: Fields): boolean
  /** `live` is given when only the end of a running session's transcript is read. */
  reader(file: string, live?: HookOrigin): TranscriptReader
  /** The file that holds the calls of the hook's session or subagent. By default the hook names it. */
  liveFile?(origin: HookOrigin): string | undefined
  contextUse?(origin: HookOrigin, contextWindow?: number): number | undefined
  /** The other ids that a hook may have given to the call that has this one here, the likeliest first. */
  hookIds?(id: string): string[]
}

export const SCOPES = ['user', 'project', 'local'] as const
export type Scope = (typeof SCOPES)[number]

export interface HookOptions {
  /** Gates or the user's own commands run at this event, so it needs the long timeout. */
  decides?: true
  async?: true
  /** The tools that it fires for. */
  matcher?: string
}

/** What a hook's entry runs: `command`, and perhaps the agent's field for Windows. */
export type HookCommands = Record<string, string> & { command: string }

/** How a JSON file lists hooks. By default as Claude Code's does: `{"hooks": {"Stop": [{"hooks": [HANDLER]}]}}`. */
export interface HookLayout {
  /** `{"hooks": {"stop": [HANDLER]}}` */
  flat?: true
  /** The keys that a new file starts with. */
  header?: Fields
  /** The fields of a handler that set its timeout. */
  timeout(seconds: number): Record<string, number>
  /** What the agent accepts beyond plain JSON. With anything else, it ignores the whole file. */
  tolerates?: ('comments' | 'a byte order mark')[]
}

/** Which hooks advisor needs from an agent, and what can keep them from running. */
export interface AgentSetup {
  /** Without a version, only the events that are safe to name in any. */
  events(version?: string): Record<string, HookOptions>
  /** Set where `events` depends on the version: the version that wrote a line of a transcript. */
  versionIn?(line: Fields): string | undefined
  /** For an agent that loads plugins instead, the file in `dist/` that is installed whole. */
  layout: HookLayout | { script: string }
  /** Where a hook has to print `{}` in place of nothing. */
  emptyReply?: 'always' | 'under Cursor'
  /** The field of a hook's entry that Windows runs in place of `command`. `cmd` is for `cmd` or PowerShell. */
  windowsCommand?: { field: string; shell: 'powershell' | 'cmd' }
  /** The first version with each thing that advisor needs, oldest first, and what goes wrong before it. */
  floors?: [version: string, lack: string][]
  /** Hooks in the user's file and in the project's both run, even if they are the same. */
  runsEachScope?: true
  /** `settings` are in rising order of precedence. */
  obstacles?(settings: Settings[], installed: Installed): Problem[]
  plugin?: { isEnabled(settings: Settings[]): boolean; uninstall: string }
  /** The key of the user's settings whose `command` prints a status line. */
  statusLine?: string
}

export interface Installed {
  version?: string
  /** A file in the agent's folder. */
  readToml(name: string): { file: string; values: Fields }
}

/** One of advisor's hooks in a settings file: `hooks[event][group].hooks[index]`, or in a flat one `hooks[event][group]`. */
export interface Entry {
  event: string
  group: number
  index?: number
  command: string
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
