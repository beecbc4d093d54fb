import { hash } from 'node:crypto'
import { mkdirSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Paths } from './paths.js'

export const TELL_AGAIN_AFTER_MS = 7 * 86_400_000

/** The problems that the person has not been told of this week, by any process. They now count as told. */
export function untold(paths: Paths, problems: string[], atSessionStart: boolean): string[] {
  return problems.filter((problem) => {
    const marker = join(paths.told, hash('sha1', problem))
    try {
      if (Date.now() - (statSync(marker, { throwIfNoEntry: false })?.mtimeMs ?? 0) < TELL_AGAIN_AFTER_MS) return false
      mkdirSync(paths.told, { recursive: true, mode: 0o700 })
      writeFileSync(marker, '', { mode: 0o600 })
      return true
    } catch {
      // On a read-only disk no marker can be written, so the problem is told at each session's start.
      return atSessionStart
    }
  })
}
