// Runs git to look at a repository. It takes no lock, and starts no program that the repository's settings name.

import { execFile, spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { devNull } from 'node:os'
import { isKnown } from '../places.js'
import { type BackgroundGit, DAEMON_READ_BYTES, entriesOf, GIT_VARIABLES, type Git, type Runner } from './git.js'

const MAX_OUTPUT_BYTES = 256 * 1024 * 1024
const MAX_WAIT_MS = 20_000

/** A repository's config can name programs, and the repository may be a stranger's. */
const INERT_SETTINGS = ['core.fsmonitor=', `core.hooksPath=${devNull}`, 'core.quotePath=false']
const INERT_ENV = { GIT_OPTIONAL_LOCKS: '0', GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none', LC_ALL: 'C' }

/** Settings such as `safe.directory`. They may hold a password, so only the hook's own process has them. */
const SETTINGS_VARIABLE = /^GIT_CONFIG_(COUNT|PARAMETERS|(KEY|VALUE)_\d+)$/

/**
 * Drops variables such as `GIT_LITERAL_PATHSPECS`.
 * The daemon is not sent them, and must get the same answers as the client.
 */
const sharedPartOf = (env: Runner['env']) =>
  Object.fromEntries(
    Object.entries(env).filter(
      ([name, value]) =>
        SETTINGS_VARIABLE.test(name) || (value && (!name.startsWith('GIT_') || GIT_VARIABLES.includes(name))),
    ),
  )

const LIST_FILTERS = ['config', '-z', '--name-only', '--get-regexp', String.raw`^filter\.`]

/**
 * Settings that turn each clean filter off, since `git status` would run them.
 * Nothing if a filter's name has `=`, which `-c` cannot set.
 */
function withoutFilters(listed: string | undefined): string[] | undefined {
  const keys = entriesOf(listed)
  if (keys.some((key) => key.includes('='))) return undefined
  return keys.map((key) => `${key}=${key.endsWith('.required') ? 'false' : ''}`)
}

/** Git at work in a folder, or nothing when there is no such folder. */
export function gitIn(folder: string, { place, env, deadline, gitBudget }: Runner): Git | undefined {
  if (!isKnown(folder) || !existsSync(folder)) return undefined
  const settings = [...INERT_SETTINGS]
  const run: Git = (...args) => {
    if (gitBudget?.spent) return undefined
    // By `-c`, since git before 2.31 ignores GIT_CONFIG_COUNT.
    const { status, stdout, stderr, error } = spawnSync('git', [...settings.flatMap((one) => ['-c', one]), ...args], {
      cwd: folder,
      env: { ...sharedPartOf(env), ...INERT_ENV },
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'pipe'],
      maxBuffer: place === 'daemon' ? DAEMON_READ_BYTES : MAX_OUTPUT_BYTES,
      killSignal: 'SIGKILL',
      timeout: Math.max(1, Math.min(MAX_WAIT_MS, deadline - Date.now())),
    })
    if ((error || stderr.includes('safe.directory')) && place === 'daemon' && gitBudget) gitBudget.spent = true
    else if (error) throw error
    return status === 0 && !error ? stdout : undefined
  }
  const git: Git = (...args) => {
    const [key, answers] = [[folder, env.GIT_DIR, ...args].join('\0'), gitBudget?.answers ?? new Map()]
    if (!answers.has(key)) answers.set(key, run(...args))
    return answers.get(key)
  }
  const filtersOff = withoutFilters(git(...LIST_FILTERS))
  settings.push(...(filtersOff ?? []))
  return filtersOff && Object.assign(git, { hasFilters: filtersOff.length > 0 })
}

/** The same for the daemon's work between hooks, which must keep no session waiting. */
export async function backgroundGit(folder: string, env: Runner['env']): Promise<BackgroundGit | undefined> {
  const settings = [...INERT_SETTINGS]
  const options = {
    cwd: folder,
    env: { ...sharedPartOf(env), ...INERT_ENV },
    maxBuffer: MAX_OUTPUT_BYTES,
    timeout: MAX_WAIT_MS,
  }
  const git: BackgroundGit = (args, input) =>
    new Promise((resolve) => {
      const words = [...settings.flatMap((one) => ['-c', one]), ...args]
      const child = execFile('git', words, { ...options, encoding: 'buffer' }, (error, stdout) =>
        resolve(error ? undefined : stdout),
      )
      child.stdin?.on('error', () => {}).end(input)
    })
  const filtersOff = withoutFilters((await git(LIST_FILTERS))?.toString())
  settings.push(...(filtersOff ?? []))
  return filtersOff && git
}
