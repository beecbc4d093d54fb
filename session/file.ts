// A session's state on disk, for a hook that decides with no daemon, and for the next daemon.
import { join } from 'node:path'
import { replaceFile } from '../settings/files.js'
import type { Paths } from '../settings/paths.js'
import { digest, readState, stateFolder } from '../settings/state-files.js'
import { type CheckRun, NEW_SESSION, type SessionState } from './state.js'

export const sessionsFolder = (paths: Paths): string => join(stateFolder(paths), 'sessions')

export const sessionFile = (paths: Paths, session = ''): string =>
  join(sessionsFolder(paths), `${digest(session)}.json`)

/** A session may outlast an upgrade. Release 0.1.0 kept only whether a check had passed. */
const withState = (run: CheckRun): CheckRun => ({
  ...run,
  state: run.state ?? (run.passed === undefined ? 'unknown' : run.passed ? 'green' : 'red'),
  failing: run.failing ?? [],
  only: run.only ?? [],
})

export function readSession(file: string): SessionState {
  const state = { ...NEW_SESSION, ...readState<SessionState>(file) }
  return { ...state, checks: state.checks.map(withState) }
}

/** Open calls and held context quote calls that may yet be forgotten, so they stay in the daemon's memory. */
export function saveSession(file: string, state: SessionState): void {
  const text = JSON.stringify(state, (key, value) =>
    (key === 'open' || key === 'held') && Array.isArray(value) ? [] : value,
  )
  replaceFile(file, text)
}
