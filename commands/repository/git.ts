// Git as its askers see it. `run.ts` starts the program.
import type { HookEnv } from '../../toolcall/hook-event.js'

/** The most text that the daemon reads from a repository for one call. */
export const DAEMON_READ_BYTES = 500_000

/** What the daemon may spend on a repository for one call. Once that is spent, git answers nothing more. */
export interface GitBudget {
  spent: boolean
  /** What git has said, so that a line with many like steps asks once. */
  answers: Map<string, string | undefined>
}

export interface Runner {
  env: HookEnv
  /** The process that runs the gates: the daemon, a hook's Node client, or `advisor check`. */
  place: 'daemon' | 'client' | 'check'
  /** Milliseconds since the epoch by which git has to have answered. */
  deadline: number
  gitBudget?: GitBudget
}

/** Runs a git command that only looks, and gives its output, or nothing when git refuses. Throws if git cannot run. */
export type Git = ((...args: string[]) => string | undefined) & { hasFilters?: boolean }

/** Git at work in a folder, or nothing when there is no such folder. */
export type GitIn = (folder: string) => Git | undefined

export type BackgroundGit = (args: string[], input?: string) => Promise<Buffer | undefined>

/** What tells git where a repository and its settings are. */
export const GIT_VARIABLES = [
  ...['GIT_DIR', 'GIT_WORK_TREE', 'GIT_INDEX_FILE', 'GIT_COMMON_DIR', 'GIT_CEILING_DIRECTORIES'],
  ...['GIT_CONFIG_GLOBAL', 'GIT_CONFIG_SYSTEM', 'GIT_CONFIG_NOSYSTEM', 'XDG_CONFIG_HOME'],
]

export const literally = (paths: string[]): string[] => [...new Set(paths)].map((path) => `:(literal)${path || '.'}`)

export const entriesOf = (output: string | undefined): string[] => output?.split('\0').filter(Boolean) ?? []
