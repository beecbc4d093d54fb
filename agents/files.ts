import { join, resolve } from 'node:path'
import type { HookEnv } from '../toolcall/hook-event.js'
import type { Agent, Scope } from './agent.js'
import { AGENT_VARIABLES } from './hooks.js'
import { homeOf } from './payload.js'
import { AGENTS } from './registry.js'

/** The user's environment, and the top folder of the project that they are in. */
export interface Location {
  env: HookEnv
  root: string
}

/** The folder that the session began in. Gemini CLI sets Claude Code's variable too, and Codex sets none. */
export const startFolder = (env: HookEnv): string | undefined => env.CLAUDE_PROJECT_DIR || undefined

/** The agents' variables that a command may use in a path, as in `rm "$CLAUDE_PROJECT_DIR/a"`. */
export const pathVariables = (env: HookEnv, root: string): HookEnv => ({
  ...Object.fromEntries(AGENT_VARIABLES.map((name) => [name, env[name]])),
  CLAUDE_PROJECT_DIR: resolve(startFolder(env) ?? root),
})

const folderOf = ({ files }: Agent, scope: Scope, { env, root }: Location) =>
  resolve(scope === 'user' ? files.folder(env) : join(root, files.projectFolder))

export function settingsFileOf(agent: Agent, scope: Scope, where: Location): string | undefined {
  const name = agent.files.hooks[scope]
  return name && join(folderOf(agent, scope, where), name)
}

/** Every file through which hooks are registered or turned off, in the home folder and in these projects. */
export const hookSettingsFiles = (env: HookEnv, projects: string[]): string[] =>
  AGENTS.flatMap(({ files }) => {
    const tops = [homeOf(env), ...projects].map((top) => join(top, files.projectFolder))
    const names = [...Object.values(files.hooks), ...(files.switches ?? [])]
    return [files.folder(env), ...tops].flatMap((folder) => names.map((name) => resolve(folder, name)))
  })

/** The keys of those files that decide whether a hook runs. */
export const HOOK_KEYS = ['hooks', 'disableAllHooks', 'allowManagedHooksOnly', 'hooksConfig']

/** The files that agents give their model to read, such as `CLAUDE.md`, as paths from the top of a project. */
export const INSTRUCTION_FILES = [...new Set(AGENTS.flatMap(({ files }) => files.instructions.project))]

/** The same for the user, such as `~/.claude/CLAUDE.md`. */
export const userInstructionFiles = (env: HookEnv): string[] =>
  AGENTS.flatMap(({ files }) => (files.instructions.user ? join(files.folder(env), files.instructions.user) : []))

/** The folders that may hold `skills/` and `agents/`. Each agent's folder in the project comes before the user's. */
export const skillFolders = ({ env, root }: Location): string[] => [
  ...AGENTS.flatMap(({ files }) => [join(root, files.projectFolder), files.folder(env)]),
  ...[root, homeOf(env)].map((top) => join(top, '.agents')),
  ...AGENTS.flatMap(({ files }) => files.pluginFolders?.(files.folder(env)) ?? []),
]
