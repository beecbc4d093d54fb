import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import which from 'which'
import { claudeSetup } from './claude/setup.js'
import { codexSetup } from './codex/setup.js'
import { geminiSetup } from './gemini/setup.js'
import type { Handler } from './settings/hook-entries.js'
import type { AgentSetup, Scope } from './settings/setup.js'

export const SETUPS: AgentSetup[] = [claudeSetup, codexSetup, geminiSetup]

/** Recording takes milliseconds. This only bounds the wait if something is badly wrong. */
const RECORDING_TIMEOUT_SECONDS = 10

/** The user's environment, and the top folder of the project that they are in. */
export interface Whereabouts {
  env: NodeJS.ProcessEnv
  root: string
}

export const isPresent = (setup: AgentSetup, env: NodeJS.ProcessEnv): boolean =>
  existsSync(setup.folder(env)) || which.sync(setup.name, { nothrow: true, path: env.PATH }) !== null

export function settingsFileOf(setup: AgentSetup, scope: Scope, { env, root }: Whereabouts): string | undefined {
  const name = setup.files[scope]
  return name && resolve(join(scope === 'user' ? setup.folder(env) : root, name))
}

/** The entry for each event that advisor needs from this agent. */
export function handlersFor(setup: AgentSetup, command: string, decidingSeconds: number): Record<string, Handler> {
  const entries = (events: string[], seconds: number) =>
    events.map((event) => [event, { type: 'command', command, timeout: seconds * setup.timeoutUnitsPerSecond }])
  return Object.fromEntries([
    ...entries(setup.decidingEvents, decidingSeconds),
    ...entries(setup.recordingEvents, RECORDING_TIMEOUT_SECONDS),
  ])
}
