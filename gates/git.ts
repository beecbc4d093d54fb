import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { devNull } from 'node:os'
import { isKnown } from '../commands/places.js'
import { DAEMON_READ_BYTES, type GateSurroundings, type GitBudget } from './gate.js'

export type Runner = Pick<GateSurroundings, 'place' | 'env' | 'deadline'> & { gitBudget?: GitBudget }

/** Runs a git command that only looks, and gives its output, or nothing when git refuses. Throws if git cannot run. */
export type Git = (...args: string[]) => string | undefined

const MAX_OUTPUT_BYTES = 256 * 1024 * 1024
const MAX_WAIT_MS = 20_000

/** A repository's config can name programs, and the repository may be a stranger's. */
const INERT_SETTINGS = ['core.fsmonitor=false', `core.hooksPath=${devNull}`, 'core.quotePath=false']
const INERT_ENV = { GIT_OPTIONAL_LOCKS: '0', GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none', LC_ALL: 'C' }

/** What tells git where a repository and its settings are. */
export const GIT_VARIABLES = [
  ...['GIT_DIR', 'GIT_WORK_TREE', 'GIT_INDEX_FILE', 'GIT_COMMON_DIR', 'GIT_CEILING_DIRECTORIES'],
  ...['GIT_CONFIG_GLOBAL', 'GIT_CONFIG_SYSTEM', 'GIT_CONFIG_NOSYSTEM', 'XDG_CONFIG_HOME'],
]

/** The daemon is not told git's other variables, such as `GIT_LITERAL_PATHSPECS`, and the client has to see what it sees. */
const sharedPartOf = (env: Runner['env']) =>
  Object.fromEntries(
    Object.entries(env).filter(([name, value]) => value && (!name.startsWith('GIT_') || GIT_VARIABLES.includes(name))),
  )

export const entriesOf = (output: string | undefined): string[] => output?.split('\0').filter(Boolean) ?? []

/** Git at work in a folder, or nothing when there is no such folder. */
export function gitIn(folder: string, { place, env, deadline, gitBudget }: Runner): Git | undefined {
  if (!isKnown(folder) || !existsSync(folder)) return undefined
  const settings = INERT_SETTINGS.map((setting) => setting.split('='))
  const git: Git = (...args) => {
    if (gitBudget?.spent) return undefined
    const overrides = settings.flatMap(([key, value], index) => [
      [`GIT_CONFIG_KEY_${index}`, key],
      [`GIT_CONFIG_VALUE_${index}`, value],
    ])
    const { status, stdout, error } = spawnSync('git', args, {
      cwd: folder,
      env: {
        ...sharedPartOf(env),
        ...INERT_ENV,
        ...Object.fromEntries(overrides),
        GIT_CONFIG_COUNT: String(settings.length),
      },
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'ignore'],
      maxBuffer: place === 'daemon' ? DAEMON_READ_BYTES : MAX_OUTPUT_BYTES,
      killSignal: 'SIGKILL',
      timeout: Math.max(1, Math.min(MAX_WAIT_MS, deadline - Date.now())),
    })
    if (error && place === 'daemon' && gitBudget) gitBudget.spent = true
    else if (error) throw error
    return status === 0 && !error ? stdout : undefined
  }
  // Comparing a file runs its clean filter, and no option turns them all off.
  for (const key of entriesOf(git('config', '-z', '--name-only', '--get-regexp', String.raw`^filter\.`))) {
    settings.push([key, key.endsWith('.required') ? 'false' : ''])
  }
  return git
}

export interface Change {
  /** Git's two status letters: for the index, then for the working tree. */
  state: string
  /** From the top of the repository. */
  file: string
}

/** What is not committed, or nothing when that cannot be told. */
export function uncommitted(git: Git | undefined, pathspecs: string[] = [], ...more: string[]): Change[] | undefined {
  const options = ['--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignore-submodules=dirty']
  const output = git?.('status', ...options, ...more, '--', ...pathspecs)
  return output === undefined
    ? undefined
    : entriesOf(output).map((entry) => ({ state: entry.slice(0, 2), file: entry.slice(3) }))
}
