import type { Scope } from '../stats/schema.js'
import { type Query, queryString } from './api.js'

/** Where the reader is. All of it lies in the address's fragment, so that Back and a reload keep it. */
export type Place = Record<string, string | undefined>

export const here = (): Place =>
  Object.fromEntries([...new URLSearchParams(location.hash.slice(1))].filter(([, value]) => value))

/** A link to another view, for the same project and period. */
export function linkTo(view: string, details: Query = {}): string {
  const { project, days } = here()
  return `#${queryString({ view, project, days, ...details })}`
}

/** A link to this view with something changed. */
export const linkWith = (changes: Query): string => `#${queryString({ ...here(), offset: undefined, ...changes })}`

export function refresh(): void {
  dispatchEvent(new HashChangeEvent('hashchange'))
}

export const go = (changes: Query): void =>
  linkWith(changes) === location.hash ? refresh() : location.assign(linkWith(changes))

/** A period is whole days, today being the last. */
export function scopeOf({ project, days }: Place): Scope {
  const start = new Date()
  start.setHours(-24 * (Number(days) - 1), 0, 0, 0)
  return { project, since: Number.isNaN(start.getTime()) ? undefined : start.toISOString() }
}
