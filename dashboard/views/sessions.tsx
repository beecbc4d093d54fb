import type { Session, Sessions } from '../../stats/schema.js'
import { duration, number } from '../../stats/text.js'
import { plural } from '../../toolcall/text.js'
import { get } from '../api.js'
import { moment, timeZone } from '../format.js'
import { useScopeName } from '../parts/header.js'
import { Paged } from '../parts/pager.js'
import { SessionBadge, useIsActive } from '../parts/session.js'
import { Facts, Loaded, PageHead } from '../parts/widgets.js'
import { useData } from '../state/data.js'
import { daysOf, linkTo, offsetOf, type Place, scopeOf } from '../state/place.js'
import { useProjectName } from '../state/projects.js'

const PAGE = 50

function Count({ count, noun }: { count: number; noun: string }) {
  return (
    <span class={count ? 'count' : 'count muted'}>
      <b>{number(count)}</b> {plural(count, noun).replace(/^\S+ /, '')}
    </span>
  )
}

function SessionRow({ session }: { session: Session }) {
  const { id, project, branch, imported, from, to, calls, mistakes, remarks } = session
  const length = Date.parse(to) - Date.parse(from)
  const last = useIsActive(session) ? 'true' : undefined
  return (
    <li>
      <a class="session-row" href={linkTo('timeline', { session: id, last })}>
        <span class="story">
          <span class="subject">
            <b>{moment(from)}</b>
            <SessionBadge session={session} />
          </span>
          <Facts items={[useProjectName()(project), branch, length >= 1000 && duration(length)]} />
        </span>
        <Count count={calls} noun="call" />
        <Count count={mistakes} noun="mistake" />
        {!imported && <Count count={remarks} noun="intervention" />}
      </a>
    </li>
  )
}

export function SessionsView({ place }: { place: Place }) {
  const page = { offset: offsetOf(place), limit: PAGE }
  const list = useData(() => get<Sessions>('/sessions', { ...scopeOf(place), ...page }), location.hash, { live: true })
  const empty = daysOf(place)
    ? 'No session made a call in this period.'
    : 'No sessions here yet. One appears with its first call, and `advisor import` reads your past ones.'
  return (
    <>
      <PageHead title="Sessions" about={`${useScopeName(place)}. Times are in ${timeZone()}.`} />
      <Loaded from={list}>
        {({ sessions, total }) => (
          <Paged paging={{ ...page, total, shown: sessions.length }} empty={empty}>
            <ol class="card list">
              {sessions.map((session) => (
                <SessionRow key={session.id} session={session} />
              ))}
            </ol>
          </Paged>
        )}
      </Loaded>
    </>
  )
}
