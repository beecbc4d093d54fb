// Lasting problems, of which the person is told once.

import { hash } from 'node:crypto'
import { accessSync, constants, existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { messageOf } from '../toolcall/fault.js'
import { DAY_MS } from '../toolcall/time.js'
import { NOT_RECORDING, PROTECTIONS_OFF } from './checked-json.js'
import type { Paths } from './paths.js'

const TELL_AGAIN_AFTER_MS = 7 * DAY_MS

/** That protections or recording are off is said again in every session. */
const markerOf = (paths: Paths, problem: string, session = '') =>
  join(
    paths.told,
    hash(
      'sha1',
      [PROTECTIONS_OFF, NOT_RECORDING].some((words) => problem.includes(words)) ? `${session}\0${problem}` : problem,
    ),
  )

/** Where the data folder takes no marker, one in the temporary folder lasts for the session. */
const standInOf = (paths: Paths, problem: string, session = '') =>
  join(tmpdir(), `advisor-told-${hash('sha1', [paths.home, session, problem].join('\0'))}`)

function isFresh(marker: string): boolean {
  return existsSync(marker) && Date.now() - statSync(marker).mtimeMs < TELL_AGAIN_AFTER_MS
}

/** The problems that the person has not been told of this week, by any process. */
export const untold = (paths: Paths, problems: string[], session?: string): string[] =>
  problems.filter(
    (problem) => !isFresh(markerOf(paths, problem, session)) && !isFresh(standInOf(paths, problem, session)),
  )

export function markTold(paths: Paths, problems: string[], session?: string): void {
  for (const problem of problems) {
    try {
      mkdirSync(paths.told, { recursive: true, mode: 0o700 })
      writeFileSync(markerOf(paths, problem, session), '', { mode: 0o600 })
    } catch {
      try {
        writeFileSync(standInOf(paths, problem, session), '', { flag: 'wx', mode: 0o600 })
      } catch {
        // It is told again.
      }
    }
  }
}

export const notRecording = (error: unknown): string =>
  `Calls are not being recorded (${messageOf(error).split(',')[0]}). Run \`advisor doctor\`.`

/** A decision is journaled only after its reply, so a folder that takes no writes has to be noticed before. */
export function writeProblems({ home }: Paths): string[] {
  try {
    accessSync(home, constants.W_OK)
    return []
  } catch (error) {
    return [notRecording(error)]
  }
}
