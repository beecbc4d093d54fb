import { fingerprint } from '../../toolcall/bounded.js'
import { type Part, pathKey } from '../parts/part.js'
import type { LearnedState } from './learned-state.js'
import { type Lesson, lastAt } from './lesson-fields.js'

const MAX_WORKED = 150_000
/** Seconds since this fit in the 31 bits that V8 stores without allocating. */
const EPOCH = Date.UTC(2025, 0)

export const partPrint = (project: string, key: string): number => fingerprint(key, fingerprint(project))

function dropOldestThird(worked: LearnedState['worked']): void {
  const cutoff = Float64Array.from(worked.values()).sort()[Math.floor(worked.size / 3)] ?? 0
  for (const [print, seconds] of worked)
    if (seconds <= cutoff && worked.size > (MAX_WORKED * 2) / 3) worked.delete(print)
}

export function noteWorked({ worked }: LearnedState, project: string, parts: Part[], at: number): void {
  const seed = fingerprint(project)
  const seconds = Math.floor((at - EPOCH) / 1000)
  for (const { key, type, value } of parts) {
    if (type === 'rollback') continue
    worked.set(fingerprint(key, seed), seconds)
    if (type === 'folder') worked.set(fingerprint(pathKey(value), seed), seconds)
  }
  if (worked.size > MAX_WORKED) dropOldestThird(worked)
}

/** When a part last worked in a project, to the second, as far as is remembered. */
export function workedAt({ worked }: LearnedState, project: string, key: string): number | undefined {
  const seconds = worked.get(partPrint(project, key))
  return seconds === undefined ? undefined : EPOCH + seconds * 1000
}

/** Whether a part has worked since a lesson's last failure, or in that very second. */
export const workedSince = (learned: LearnedState, project: string, key: string, lesson: Lesson): boolean =>
  (workedAt(learned, project, key) ?? 0) > lastAt(lesson) - 1000
