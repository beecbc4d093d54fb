import { existsSync } from 'node:fs'
import { isAbsolute, resolve } from 'node:path'
import { InvalidArgumentError } from 'commander'
import { projectOf } from '../toolcall/project.js'
import { DAY_MS, HOUR_MS } from '../toolcall/time.js'

const UNIT_MS: Record<string, number> = { h: HOUR_MS, d: DAY_MS, w: 7 * DAY_MS }

/** A project's id, from the id itself or from a path such as `.` to a folder in it. */
export const parseProject = (stated: string): string =>
  /^(\.|\/|[A-Za-z]:\\)/.test(stated) && existsSync(stated) ? projectOf(resolve(stated)).id : stated

/** A project's folder, which need not exist any more, or else its id. A path from another system is an id. */
export const parseProjectOrFolder = (stated: string): { project: string } | { folder: string } =>
  stated.startsWith('.') || isAbsolute(stated) ? { folder: resolve(stated) } : { project: stated }

/** A moment, from an age such as `12h`, `30d` or `2w`, or from an ISO date. A bare number is days. */
export function parseMoment(stated: string): string {
  const [, count, unit] = /^(\d{1,5})([hdw]?)$/.exec(stated) ?? []
  const time = count
    ? Date.now() - Number(count) * (UNIT_MS[unit || 'd'] ?? 0)
    : /^\d{4}-\d\d-\d\d/.test(stated) && Date.parse(stated)
  if (!time) throw new InvalidArgumentError('Give an age such as 12h, 30d or 2w, or a date such as 2026-03-02.')
  return new Date(time).toISOString()
}

export function parseCount(stated: string): number {
  if (!/^[1-9]\d*$/.test(stated)) throw new InvalidArgumentError('Give a whole number above zero.')
  return Number(stated)
}
