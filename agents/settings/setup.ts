import type { Fields } from '../fields.js'
import type { Entry } from './hook-entries.js'

export const SCOPES = ['user', 'project', 'local'] as const
export type Scope = (typeof SCOPES)[number]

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

/** Where one agent keeps its settings and transcripts, and which hooks advisor needs from it. */
export interface AgentSetup {
  /** Also the name of its program. */
  name: string
  title: string
  /** The agent's folder in the user's home. */
  folder(env: NodeJS.ProcessEnv): string
  /** The user's file is in that folder; the others are in the project. */
  files: { user: string; project: string; local?: string }
  /** Within its folder. */
  transcripts: RegExp
  transcriptFolders: string[]
  /** Events at which gates or the user's own commands run, which need the long timeout. */
  decidingEvents: string[]
  recordingEvents: string[]
  timeoutUnitsPerSecond: number
  /** What the agent accepts in the file beyond plain JSON. With anything else, it ignores all of it. */
  tolerates: { comments: boolean; byteOrderMark: boolean }
  /** What would keep the hooks from running. `settings` are in rising order of precedence. */
  obstacles(settings: Settings[], env: NodeJS.ProcessEnv): Problem[]
  /** Whether advisor's plugin supplies the hooks. */
  hasPlugin?(settings: Settings[]): boolean
}
