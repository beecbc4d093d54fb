import { fingerprint } from '../../toolcall/bounded.js'
import { type Part, pathKey } from '../parts/part.js'
import type { LearnedState } from './learned-state.js'
import { type Lesson, lastAt } from './lesson-fields.js'
import { entriesOf, type NumberTable, put, refill, valueIn } from './number-table.js'

const MAX_WORKED = 150_000
/** Seconds since this fit in 32 bits until 2093. */
const EPOCH = Date.UTC(2025, 0)
const NEVER = -(2 ** 31)

export const partPrint = (project: string, key: string): number => fingerprint(key, fingerprint(project))

function dropOldestThird(worked: NumberTable): void {
  const newestFirst = [...entriesOf(worked)].sort((a, b) => b[1] - a[1])
  refill(worked, newestFirst.slice(0, (MAX_WORKED * 2) / 3))
}

export function noteWorked({ worked }: LearnedState, project: string, parts: Part[], at: number): void {
  const seed = fingerprint(project)
  const seconds = Math.floor((at - EPOCH) / 1000)
  for (const { key, type, value } of parts) {
    if (type === 'rollback') continue
    put(worked, fingerprint(key, seed), seconds)
    if (type === 'folder') put(worked, fingerprint(pathKey(value), seed), seconds)
  }
  if (worked.size > MAX_WORKED) dropOldestThird(worked)
}

export const forgetWorked = ({ worked }: LearnedState, project: string, key: string): void =>
  put(worked, partPrint(project, key), NEVER)

/** When a part last worked in a project, to the second, as far as is remembered. */
export function workedAt({ worked }: LearnedState, project: string, key: string): number | undefined {
  const seconds = valueIn(worked, partPrint(project, key)) ?? NEVER
  return seconds === NEVER ? undefined : EPOCH + seconds * 1000
}

/** Whether a part has worked since a lesson's last failure, or in that very second. */
export const workedSince = (learned: LearnedState, project: string, key: string, lesson: Lesson): boolean =>
  (workedAt(learned, project, key) ?? 0) > lastAt(lesson) - 1000
