// A session's state on disk, for a hook that decides with no daemon, and for the next daemon.
import { join } from 'node:path'
import { replaceFile } from '../settings/files.js'
import type { Paths } from '../settings/paths.js'
import { digest, readState, stateFolder } from '../settings/state-files.js'
import { type CheckRun, NEW_SESSION, type SessionState } from './state.js'

/** Version 0.1 kept one check, and a file for each mark. */
type Saved = Partial<SessionState> & { check?: Pick<CheckRun, 'id' | 'at' | 'name' | 'passed'> }

export const sessionsFolder = (paths: Paths): string => join(stateFolder(paths), 'sessions')

export const sessionFile = (paths: Paths, session = ''): string =>
  join(sessionsFolder(paths), `${digest(session)}.json`)

export function readSession(file: string): SessionState {
  const { check, ...saved } = readState<Saved>(file) ?? {}
  const mark = (name: string) => readState<string>(file.replace(/json$/, name)) ?? ''
  const unknown = { order: 0, kind: 'mixed' as const, only: [], folder: '', program: '', listed: true }
  const checks = check ? [{ ...unknown, ...check, command: check.name }] : []
  return { ...NEW_SESSION, checks, marks: saved.marks ?? { task: mark('task'), init: mark('init') }, ...saved }
}

/** Open calls and held context quote calls that may yet be forgotten, so they stay in the daemon's memory. */
export function saveSession(file: string, state: SessionState): void {
  const text = JSON.stringify(state, (key, value) =>
    (key === 'open' || key === 'held') && Array.isArray(value) ? [] : value,
  )
  replaceFile(file, text)
}
