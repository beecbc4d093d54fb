import { spawnSync } from 'node:child_process'
import which from 'which'
import { POSIX_SHELL, shellWord } from '../../platform/processes.js'
import type { HookEnv } from '../../toolcall/hook-event.js'
import type { Agent } from '../agent.js'
import { parseFields } from '../fields.js'
import { findFromEnd, latestChangedFirst } from '../file-tail.js'
import { transcriptsOf } from '../transcript-file.js'

const PATIENCE_MS = 20_000

const versionIn = (text?: string | null) => /\b\d+\.\d+\.\d+/.exec(text ?? '')?.[0]

function findVersion(agent: Agent, env: HookEnv): string | undefined {
  const programs = new Set(which.sync(agent.name, { nothrow: true, all: true, path: env.PATH }))
  // In a shell, since on Windows a client from npm is a batch file.
  const options = { shell: POSIX_SHELL ?? true, env, input: '', encoding: 'utf8', timeout: PATIENCE_MS } as const
  const stated = [...programs].map((program) => versionIn(spawnSync(`${shellWord(program)} --version`, options).stdout))
  // An editor's extension brings its own client, which is not on the PATH and can be older.
  const [latest] = latestChangedFirst(agent.setup.versionIn ? transcriptsOf(agent, env) : [])
  const used = findFromEnd(latest, (line) => versionIn(agent.setup.versionIn?.(parseFields(line) ?? {})))
  return [...stated, used]
    .flatMap((version) => version ?? [])
    .sort(new Intl.Collator('en', { numeric: true }).compare)[0]
}

const found = new WeakMap<HookEnv, Record<string, string | undefined>>()

/** The oldest of the clients on the PATH and the one that ran last. Only looked up where the hooks depend on it. */
export function versionOf(agent: Agent, env: HookEnv): string | undefined {
  const versions = found.get(env) ?? {}
  if (agent.setup.floors && !(agent.name in versions)) versions[agent.name] = findVersion(agent, env)
  found.set(env, versions)
  return versions[agent.name]
}
