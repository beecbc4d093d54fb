import type { StopList, StopResult } from '../../stats/schema.js'
import { duration, isPrevented, isWrong, PREVENTED, PREVENTED_METHOD } from '../../stats/text.js'
import { plural } from '../../toolcall/text.js'
import { get } from '../api.js'
import { moment } from '../format.js'
import { CallRow } from '../parts/call.js'
import { useScopeName } from '../parts/header.js'
import { Paged } from '../parts/pager.js'
import { Reasons } from '../parts/reasons.js'
import { Badge, type Choice, Facts, Loaded, PageHead, Select } from '../parts/widgets.js'
import { useData } from '../state/data.js'
import { go, linkTo, offsetOf, type Place, scopeOf } from '../state/place.js'

const PAGE = 50
/** Each is also the page's title. */
const FILTERS: Choice[] = [
  ['prevented', 'Prevented mistakes'],
  ...Object.entries(PREVENTED).map(([kind, { label }]): Choice => [kind, label]),
  ['saved', 'Prevented, with time saved'],
  ['wrong', 'Wrong stops'],
  ['repeated', 'Repeated unchanged'],
  ['consented', 'Allowed when your rule asked'],
  ['all', 'Every stop'],
]
const RESULTS: Record<StopResult, string> = {
  fixed: 'Fixed',
  followed: 'Followed',
  held: 'Held',
  sentBack: 'Sent back',
  overridden: 'Overridden',
  approved: 'Approved',
  failedFix: 'Fix failed',
  repeated: 'Repeated',
  consented: 'Allowed',
}

/** The calls behind the overview's first figures. */
export function StopsView({ place }: { place: Place }) {
  const { show = 'prevented', rules } = place
  const page = { offset: offsetOf(place), limit: PAGE }
  const list = useData(() => get<StopList>('/stats/stops', { ...scopeOf(place), ...page, show, rules }), location.hash)
  const about = [
    useScopeName(place),
    rules && <a href={linkTo('rules', { rule: rules.split(',')[0] })}>of one rule</a>,
    list.data && !list.loading && <b>{plural(list.data.total, 'call')}</b>,
  ]
  return (
    <>
      <PageHead title={FILTERS.find(([one]) => one === show)?.[1] ?? 'Stops'} about={<Facts items={about} />}>
        <Select label="Show" choices={FILTERS} value={show} onChoose={(chosen) => go({ show: chosen })} />
      </PageHead>
      <Loaded from={list}>
        {({ stops, total, lessons }) => (
          <Paged
            paging={{ ...page, total, shown: stops.length }}
            empty={show === 'wrong' ? 'No stopped call proved fine in this period.' : 'None in this period.'}
          >
            <ol class="card list">
              {stops.map(({ result, savedMs, decision }) => (
                <CallRow
                  key={decision.id}
                  call={{ decision }}
                  badge={
                    <Badge tone={isPrevented(result) ? 'good' : isWrong(result) ? 'bad' : 'plain'}>
                      {RESULTS[result]}
                    </Badge>
                  }
                  aside={<Facts items={[savedMs && `about ${duration(savedMs)} saved`, moment(decision.timestamp)]} />}
                >
                  <Reasons call={{ decision }} lessons={lessons} />
                </CallRow>
              ))}
            </ol>
          </Paged>
        )}
      </Loaded>
      <p class="footnote">{PREVENTED_METHOD}</p>
    </>
  )
}
