// A session's state on disk, for a hook that decides with no daemon, and for the next daemon.
import { join } from 'node:path'
import { replaceFile } from '../settings/files.js'
import type { Paths } from '../settings/paths.js'
import { digest, readState, stateFolder } from '../settings/state-files.js'
import { NEW_SESSION, type SessionState } from './state.js'

export const sessionsFolder = (paths: Paths): string => join(stateFolder(paths), 'sessions')

export const sessionFile = (paths: Paths, session = ''): string =>
  join(sessionsFolder(paths), `${digest(session)}.json`)

export const readSession = (file: string): SessionState => ({ ...NEW_SESSION, ...readState<SessionState>(file) })

/** Open calls and held context quote calls that may yet be forgotten, so they stay in the daemon's memory. */
export function saveSession(file: string, state: SessionState): void {
  const text = JSON.stringify(state, (key, value) =>
    (key === 'open' || key === 'held') && Array.isArray(value) ? [] : value,
  )
  replaceFile(file, text)
}
