import type { Scope } from '../../stats/schema.js'
import { DAY_MS } from '../../toolcall/time.js'
import { type Query, queryString } from '../api.js'

/** Where the reader is. All of it lies in the address's fragment, so that a link, Back and a reload keep it. */
export type Place = Record<string, string | undefined>

export const here = (): Place =>
  Object.fromEntries([...new URLSearchParams(location.hash.slice(1))].filter(([, value]) => value))

/** A link to another view, for the same project and period. */
export function linkTo(view: string, details: Query = {}): string {
  const { project, days } = here()
  return `#${queryString({ view, project, days, ...details })}`
}

/** A link to the first page of this view, with something changed. */
export const linkWith = (changes: Query): string =>
  `#${queryString({ view: 'overview', ...here(), offset: undefined, last: undefined, call: undefined, ...changes })}`

export const go = (changes: Query): void => location.assign(linkWith(changes))

/** A call in its session, or by itself if it has none here. */
export const linkToCall = ({ id, session_id, origin }: { id: string; session_id?: string; origin?: string }): string =>
  session_id && !origin ? linkTo('timeline', { session: session_id, call: id }) : linkTo('show', { id })

const wholeNumber = (text = ''): number => (/^\d{1,9}$/.test(text) ? Number(text) : 0)

export const offsetOf = ({ offset }: Place): number => wholeNumber(offset)

/** The length of the period, or 0 for all time. */
export const daysOf = ({ days }: Place): number => Math.min(wholeNumber(days), 99_999)

/** The filters of a search, as the daemon names them. */
export const filtersOf = ({ tool, outcome, pressure, check, failing }: Place) => ({
  tool,
  outcome,
  pressure_level: pressure,
  check,
  failing,
})

/** 30 days end now and are 30 times 24 hours, as in `advisor stats --since 30d`. */
export function scopeOf(place: Place): Scope {
  const days = daysOf(place)
  return { project: place.project, since: days ? new Date(Date.now() - days * DAY_MS).toISOString() : undefined }
}
