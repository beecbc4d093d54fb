import { DAY_MS } from '../toolcall/time.js'
import type { Stats } from './schema.js'

type Unit = Stats['unit']

/** The longest span, in days, that is still charted in each unit. */
const UNITS: [Unit, number][] = [
  ['day', 92],
  ['week', 2 * 366],
  ['month', 10 * 366],
]
/** One call with a wild date must not stretch a chart to thousands of bars. The first bar takes what is older. */
const MAX_PERIODS = 125

/** The local midnight that starts the period of a moment, or of a number of periods before it. Weeks start on Monday. */
function periodStart(time: number, unit: Unit, back: number): Date {
  const date = new Date(time)
  if (unit === 'day') date.setDate(date.getDate() - back)
  else if (unit === 'week') date.setDate(date.getDate() - ((date.getDay() + 6) % 7) - 7 * back)
  else if (unit === 'month') date.setMonth(date.getMonth() - back, 1)
  else date.setFullYear(date.getFullYear() - back, 0, 1)
  date.setHours(0, 0, 0, 0)
  return date
}

export interface Calendar {
  unit: Unit
  /** The first day of each period. */
  dates: string[]
  periodOf(time: number): number
}

const localDate = (date: Date): string =>
  new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10)

/** Periods that cover a span without gaps; none if it ends before it starts. */
export function calendarOf(from: number, to: number): Calendar {
  const unit = UNITS.find(([, days]) => to - from <= days * DAY_MS)?.[0] ?? 'year'
  const starts: number[] = []
  while (from <= to && starts.length < MAX_PERIODS && (starts[0] ?? Infinity) > from)
    starts.unshift(periodStart(to, unit, starts.length).getTime())
  let current = 0
  return {
    unit,
    dates: starts.map((start) => localDate(new Date(start))),
    // Calls come nearly in order, so the search starts where the last one ended.
    periodOf(time) {
      while (current > 0 && time < (starts[current] ?? 0)) current--
      while (time >= (starts[current + 1] ?? Infinity)) current++
      return current
    },
  }
}
