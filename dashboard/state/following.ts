// A running session is read as one page that grows, so that no row goes from under the reader at a page's end.
import { useLayoutEffect, useRef } from 'preact/hooks'
import type { Timeline } from '../../stats/schema.js'
import { get } from '../api.js'
import { type Loadable, useData } from './data.js'
import { offsetOf, type Place } from './place.js'
import { visit } from './visit.js'

export const TIMELINE_PAGE = 100
/** Every row is loaded again with each new call. Past this many, the oldest go. */
const LONGEST_PAGE = 3 * TIMELINE_PAGE

const isAtEnd = (): boolean => scrollY + innerHeight >= document.documentElement.scrollHeight - 40

const reachesEnd = ({ offset, calls, total }: Timeline): boolean => offset + calls.length >= total

/** One page of a session. If that is its last, it takes in the calls that follow. */
export function useTimeline(place: Place): Loadable<Timeline> {
  const { session: session_id, only, call, last } = place
  const address = location.hash
  const growing = useRef<{ address: string; offset: number }>()
  const page = (query: object) => get<Timeline>('/timeline', { session_id, only, ...query })

  async function load(): Promise<Timeline> {
    if (growing.current?.address !== address) {
      const first = await page({ call, last, offset: offsetOf(place), limit: TIMELINE_PAGE })
      growing.current = reachesEnd(first) ? { address, offset: first.offset } : undefined
      return first
    }
    const grown = await page({ offset: growing.current.offset, limit: LONGEST_PAGE })
    if (reachesEnd(grown) || !isAtEnd()) return grown
    growing.current = { address, offset: grown.total - LONGEST_PAGE + TIMELINE_PAGE }
    return load()
  }
  return useData(load, address, { live: true })
}

/** A reader at the end of a running session stays at its end as calls arrive. */
export function useFollowing(timeline: Timeline, startsAtEnd: boolean): void {
  const { key, isNew } = visit.get()
  const seen = useRef<string>()
  // Measured before the new rows are drawn.
  const wasAtEnd = isAtEnd()
  useLayoutEffect(() => {
    if (seen.current === key ? wasAtEnd : startsAtEnd && isNew) scrollTo(0, document.documentElement.scrollHeight)
    seen.current = key
  }, [timeline])
}
