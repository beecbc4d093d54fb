// A hook is never told the answer to its question. But a call that was asked about runs only after a yes,
// so what the question named counts as agreed to while that call runs, and no longer.
import { existsSync, readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import type { Paths } from '../settings/paths.js'
import type { Call } from '../toolcall/call.js'
import { readSession, sessionFile, sessionsFolder } from './file.js'
import type { Marks, SessionState } from './state.js'

const PREFIX = 'consent:'
/** How long a question may stay open, in a session that has to be found by its file's age. */
const RECENT_MS = 3_600_000

/** Notes what a gate asks about before a call. Any later call of the same agent takes it back. */
export function consentMarks(
  gate: string,
  keys: string[],
  call: Call & { id?: string },
  { marks }: SessionState,
): Marks {
  const name = `${PREFIX}${gate}:${call.agent_id ?? ''}`
  if (keys.length) return { [name]: [call.id, ...keys].join('\n') }
  return marks[name] ? { [name]: '' } : {}
}

/** The agent's session, or all recent ones for an agent whose shell does not name it. */
function sessionFiles(paths: Paths, session_id?: string): string[] {
  if (session_id) return [sessionFile(paths, session_id)]
  const folder = sessionsFolder(paths)
  const isRecent = (file: string) => Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) < RECENT_MS
  return (existsSync(folder) ? readdirSync(folder) : []).map((name) => join(folder, name)).filter(isRecent)
}

/** What the person has agreed to for the calls that are running. */
export const consentsIn = (paths: Paths, session_id?: string): string[] =>
  sessionFiles(paths, session_id).flatMap((file) =>
    Object.entries(readSession(file).marks).flatMap(([name, value]) =>
      name.startsWith(PREFIX) ? value.split('\n').slice(1) : [],
    ),
  )

/** The marks once a call has ended, as it also does when it is refused. */
export function withoutConsent(marks: Marks, id: string): Marks {
  const kept = Object.entries(marks).filter(([name, value]) => !name.startsWith(PREFIX) || !value.startsWith(`${id}\n`))
  return kept.length < Object.keys(marks).length ? Object.fromEntries(kept) : marks
}
