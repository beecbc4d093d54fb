import { Fragment } from 'preact'
import type { Session, StoredCall, Timeline } from '../../stats/schema.js'
import { number } from '../../stats/text.js'
import { plural } from '../../toolcall/text.js'
import { clock, fullDay, moment, timeZone } from '../format.js'
import { basicsOf, CallRow } from '../parts/call.js'
import { Paged } from '../parts/pager.js'
import { Reasons } from '../parts/reasons.js'
import { SessionBadge } from '../parts/session.js'
import { type Choice, Facts, Loaded, Notice, PageHead, Select } from '../parts/widgets.js'
import { TIMELINE_PAGE, useFollowing, useTimeline } from '../state/following.js'
import { go, linkTo, type Place } from '../state/place.js'
import { useProjectName } from '../state/projects.js'

const FILTERS: Choice[] = [
  ['', 'All calls'],
  ['failures', 'Failures'],
  ['notable', 'Failures and interventions'],
]

/** When a call began. An observation's own time may be that of its end. */
const timeOf = (call: StoredCall): string => (call.decision ?? basicsOf(call)).timestamp

function Head({ place, timeline, session }: { place: Place; timeline: Timeline; session: Session }) {
  const { total, claims } = timeline
  const all = plural(session.calls, 'call')
  const about = [
    `Started ${moment(session.from)}`,
    <b>{place.only ? `${number(total - claims)} of ${all}` : all}</b>,
    claims > 0 && plural(claims, 'claim'),
    session.branch,
    <code>{session.id}</code>,
    `times in ${timeZone()}`,
  ]
  return (
    <PageHead title={`Session in ${useProjectName()(session.project)}`} about={<Facts items={about} />}>
      <SessionBadge session={session} />
      <Select label="Show" choices={FILTERS} value={place.only} onChoose={(only) => go({ only })} />
    </PageHead>
  )
}

function Calls({ place, timeline, isCurrent }: { place: Place; timeline: Timeline; isCurrent: boolean }) {
  const { calls, lessons, offset, total } = timeline
  const days = calls.map((call) => fullDay(timeOf(call)))
  const isMissing = isCurrent && place.call && !calls.some((call) => basicsOf(call).id === place.call)
  const empty =
    place.only === 'failures' ? 'No call of this session failed.' : 'Every call worked, and nothing was said.'
  useFollowing(timeline, Boolean(place.last))
  return (
    <>
      {isMissing && <p class="banner">The call that this link points to is not among those stored of this session.</p>}
      <Paged
        paging={{ offset, total, limit: TIMELINE_PAGE, shown: calls.length, last: { last: 'true' } }}
        empty={empty}
      >
        <ol class="card list">
          {calls.map((call, index) => {
            const { id, agent_id } = basicsOf(call)
            const aside = <Facts items={[agent_id && 'subagent', clock(timeOf(call))]} />
            return (
              <Fragment key={id}>
                {days[index] !== days[index - 1] && <li class="divider">{days[index]}</li>}
                <CallRow call={call} aside={aside} home="timeline" isTarget={isCurrent && id === place.call}>
                  <Reasons call={call} lessons={lessons} />
                </CallRow>
              </Fragment>
            )
          })}
        </ol>
      </Paged>
    </>
  )
}

export function TimelineView({ place }: { place: Place }) {
  const found = useTimeline(place)
  return (
    <Loaded from={found}>
      {(timeline) =>
        timeline.session ? (
          <>
            <Head place={place} timeline={timeline} session={timeline.session} />
            <Calls place={place} timeline={timeline} isCurrent={!found.loading} />
          </>
        ) : (
          <Notice
            title="No call of this session is stored"
            text="Its calls were forgotten or have expired, or no session has this id."
          >
            <a class="button" href={linkTo('sessions')}>
              All sessions
            </a>
          </Notice>
        )
      }
    </Loaded>
  )
}
