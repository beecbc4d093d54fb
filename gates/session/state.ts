import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { replaceFile } from '../../settings/files.js'
import type { Paths } from '../../settings/paths.js'
import { digest, readState, stateFolder } from '../state-files.js'

/** What the daemon has seen of a session. */
export interface SessionState {
  calls: number
  /** For each of the latest calls, whether it failed. */
  failures: boolean[]
  check?: { id: string; name: string; passed: boolean; at: string }
  /** A call has changed the project's files since the check, or since the start. */
  changed: boolean
}

/** What gates note for themselves, a file each, so that no process overwrites another's. */
type Mark = 'task' | 'pressure' | 'init'

export const sessionsFolder = (paths: Paths): string => join(stateFolder(paths), 'sessions')

const fileOf = (paths: Paths, session = '', kind: Mark | 'json' = 'json') =>
  join(sessionsFolder(paths), `${digest(session)}.${kind}`)

export const readSession = (paths: Paths, session?: string): SessionState | undefined =>
  readState(fileOf(paths, session))

export const saveSession = (paths: Paths, session: string, state: SessionState): void =>
  replaceFile(fileOf(paths, session), JSON.stringify(state))

export const readMark = (paths: Paths, session: string | undefined, mark: Mark): string | undefined =>
  readState(fileOf(paths, session, mark))

/** Without a value, takes the mark away. */
export function setMark(paths: Paths, session: string | undefined, mark: Mark, value?: string): void {
  if (value === undefined) rmSync(fileOf(paths, session, mark), { force: true })
  else if (readMark(paths, session, mark) !== value) replaceFile(fileOf(paths, session, mark), JSON.stringify(value))
}
