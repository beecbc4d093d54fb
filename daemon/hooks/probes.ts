import { accessSync, constants, existsSync } from 'node:fs'
import { delimiter } from 'node:path'
import which from 'which'
import type { Probes } from '../../advisor/index.js'
import type { ModelState } from '../../indexer/model.js'
import { namesIn, statsOf } from '../../platform/disk.js'
import { readText } from '../../settings/read-text.js'
import { projectOf } from '../../toolcall/project.js'
import type { Daemon } from '../state/daemon.js'

type Waits = Partial<Record<ModelState, number>>

/** Several times what one embedding takes, and well inside the time that a hook waits. It never waits for a load. */
const HOOK_WAITS_MS: Waits = { ready: 150 }
/** A caller of `/assess` is no agent in mid-call, and would rather have the whole answer. */
const ROUTE_WAITS_MS: Waits = { ready: 1000, asleep: 5000 }

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK)
    return true
  } catch {
    return false
  }
}

/** For a briefing or a list, which names no folder: each lesson is checked in the tree that it was learned in. */
export const DISK: Probes = {
  pathExists: existsSync,
  isExecutable,
  fileStat: statsOf,
  listFolder: namesIn,
  readText: (path) => readText(path).text,
}

/** What an assessment may look at. `hook` holds the PATH of a live hook. Where `cwd` does not exist, nothing here is probed. */
export function probesFor({ indexer: { model } }: Daemon, cwd?: string, hook?: { path?: string }): Probes {
  const probes: Probes = {
    embed: (texts) => model.embed(texts, (hook ? HOOK_WAITS_MS : ROUTE_WAITS_MS)[model.state] ?? 0),
    modelWaking: model.state === 'asleep' || model.state === 'loading',
  }
  if (cwd === undefined || !existsSync(cwd)) return probes
  const folders = hook?.path?.split(delimiter).filter(Boolean)
  const hasProgram = folders && ((name: string) => which.sync(name, { path: hook?.path, nothrow: true }) !== null)
  return {
    ...probes,
    ...DISK,
    hasProgram,
    isOnPath: (folder) => folders?.includes(folder) === true,
    root: projectOf(cwd).root,
  }
}
