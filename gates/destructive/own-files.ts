import { lstatSync } from 'node:fs'
import type { SessionState } from '../../session/state.js'
import { digest } from '../../settings/state-files.js'

/** The clock of a file's times runs a little behind. */
const SLACK_MS = 10

function duringACall({ ran }: SessionState, path: string, time: 'birthtimeMs' | 'mtimeMs'): boolean {
  const at = lstatSync(path, { throwIfNoEntry: false })?.[time] ?? 0
  return ran.some(([start, end]) => start - SLACK_MS <= at && at <= end)
}

/** The session wrote the file whole, or it came into being during one of the session's calls. */
export const isMadeBy = (session: SessionState, path: string): boolean =>
  session.made.includes(digest(path)) || duringACall(session, path, 'birthtimeMs')

export const isChangedBy = (session: SessionState, path: string): boolean =>
  session.written.includes(digest(path)) || duringACall(session, path, 'mtimeMs')
