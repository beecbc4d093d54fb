import { number } from '../../stats/text.js'
import type { Query } from '../api.js'
import { linkWith } from '../state/place.js'
import type { Parent } from './widgets.js'
import { EmptyCard } from './widgets.js'

export interface Paging {
  offset: number
  limit: number
  /** How many are on this page: more than `limit` if it has grown. */
  shown: number
  /** Without a total, as in a search, `more` says whether a page follows. */
  total?: number
  more?: boolean
  /** Where "Last" leads, if not to the last offset. */
  last?: Query
}

function Step({ name, to }: { name: string; to: Query | false }) {
  // It stays a link when it leads nowhere, so that it keeps the focus.
  return (
    <a
      class="button"
      href={to ? linkWith(to) : location.hash}
      aria-disabled={!to}
      onClick={(event) => to || event.preventDefault()}
    >
      {name}
    </a>
  )
}

function Pager({ paging, side }: { paging: Paging; side: 'above' | 'below' }) {
  const { offset, limit, shown, total } = paging
  const next = offset + Math.max(limit, shown)
  const { more = next < (total ?? 0) } = paging
  if (!offset && !more) return null
  const lastOffset = total === undefined ? offset : Math.max(0, Math.ceil(total / limit) - 1) * limit
  const isLong = total !== undefined && (total > 2 * limit || paging.last)
  return (
    <nav class={`pager ${side}`} aria-label={side === 'above' ? 'Pages' : 'Pages, again'}>
      <span class="muted">
        {shown > 0 && `${number(offset + 1)} to ${number(offset + shown)}`}
        {shown > 0 && total !== undefined && ` of ${number(total)}`}
      </span>
      {isLong && <Step name="First" to={offset > 0 && {}} />}
      <Step name="Previous" to={offset > 0 && { offset: Math.max(0, Math.min(offset - limit, lastOffset)) }} />
      <Step name="Next" to={more && { offset: next }} />
      {isLong && <Step name="Last" to={more && (paging.last ?? { offset: lastOffset })} />}
    </nav>
  )
}

/** One page of something. The pager also stands above it, where the keyboard reaches it first. */
export const Paged = ({ paging, empty, children }: Parent & { paging: Paging; empty: string }) => (
  <>
    <Pager paging={paging} side="above" />
    {paging.shown ? (
      children
    ) : (
      <EmptyCard text={paging.offset && paging.total !== 0 ? 'The list ends before this page.' : empty} />
    )}
    {paging.shown > 0 && <Pager paging={paging} side="below" />}
  </>
)
