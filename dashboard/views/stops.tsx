import type { StopList, StopResult } from '../../stats/schema.js'
import { duration, isPrevented, PREVENTED } from '../../stats/text.js'
import { get } from '../api.js'
import { moment } from '../format.js'
import { CallRow } from '../parts/call.js'
import { useScopeName } from '../parts/header.js'
import { Paged } from '../parts/pager.js'
import { Reasons } from '../parts/reasons.js'
import { Badge, type Choice, Facts, Loaded, PageHead, Select } from '../parts/widgets.js'
import { useData } from '../state/data.js'
import { go, offsetOf, type Place, scopeOf } from '../state/place.js'

const PAGE = 50
const FILTERS: Choice[] = [
  ['prevented', 'All prevented'],
  ...Object.entries(PREVENTED).map(([kind, { label }]): Choice => [kind, label]),
  ['wrong', 'Wrong stops'],
]
const RESULTS: Record<StopResult, string> = {
  fixed: 'Fixed',
  followed: 'Followed',
  held: 'Held',
  sentBack: 'Sent back',
  overridden: 'Overridden',
  approved: 'Approved',
  failedFix: 'Fix failed',
}

/** The calls behind the overview's first figures. */
export function StopsView({ place }: { place: Place }) {
  const { show } = place
  const page = { offset: offsetOf(place), limit: PAGE }
  const list = useData(() => get<StopList>('/stats/stops', { ...scopeOf(place), ...page, show }), location.hash)
  const isWrong = show === 'wrong'
  return (
    <>
      <PageHead title={isWrong ? 'Wrong stops' : 'Prevented mistakes'} about={useScopeName(place)}>
        <Select label="Show" choices={FILTERS} value={show} onChoose={(chosen) => go({ show: chosen })} />
      </PageHead>
      <Loaded from={list}>
        {({ stops, total, lessons }) => (
          <Paged
            paging={{ ...page, total, shown: stops.length }}
            empty={isWrong ? 'No stopped call proved fine in this period.' : 'None in this period.'}
          >
            <ol class="card list">
              {stops.map(({ result, savedMs, decision }) => (
                <CallRow
                  key={decision.id}
                  call={{ decision }}
                  badge={<Badge tone={isPrevented(result) ? 'good' : 'bad'}>{RESULTS[result]}</Badge>}
                  aside={<Facts items={[savedMs && `about ${duration(savedMs)} saved`, moment(decision.timestamp)]} />}
                >
                  <Reasons call={{ decision }} lessons={lessons} />
                </CallRow>
              ))}
            </ol>
          </Paged>
        )}
      </Loaded>
    </>
  )
}
