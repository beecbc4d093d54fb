import type { CountedCalls, CountedQuery, StoredCall } from '../../stats/schema.js'
import { duration } from '../../stats/text.js'
import { plural } from '../../toolcall/text.js'
import { get } from '../api.js'
import { moment } from '../format.js'
import { basicsOf, CallRow } from '../parts/call.js'
import { useScopeName } from '../parts/header.js'
import { Paged } from '../parts/pager.js'
import { Reasons } from '../parts/reasons.js'
import { Facts, Loaded, PageHead } from '../parts/widgets.js'
import { useData } from '../state/data.js'
import { offsetOf, type Place, scopeOf } from '../state/place.js'

const PAGE = 50
const TITLES: Record<CountedQuery['figure'], string> = {
  calls: 'Calls',
  mistakes: 'Mistakes',
  repeats: 'Repeated mistakes',
  lost: 'Failed calls, longest first',
  deciding: 'Decisions, slowest first',
  warnings: 'Warned calls',
  checks: 'Check runs',
  asks: 'Calls that you were asked about',
  verdicts: 'Calls that a gate objected to',
}
const RESULTS: Record<NonNullable<CountedQuery['result']>, string> = {
  ran: 'that ran as they were',
  right: 'that went wrong',
  wrong: 'that worked',
  corrected: 'that were corrected',
  stopped: 'that were stopped',
  unknown: 'whose end tells nothing',
}
const ACTIONS = { note: 'noted', ask: 'asked', deny: 'denied' }
const ERAS = { before: 'before advisor', since: 'since advisor' }

function measureOf({ observation, decision }: StoredCall, figure: string): string | undefined {
  const ms = figure === 'deciding' ? decision?.duration_ms : observation?.duration_ms
  return ms === undefined ? undefined : duration(ms)
}

/** The calls that one figure of the overview counts. */
export function CallsView({ place }: { place: Place }) {
  const { figure = 'calls', era, level, result, gate, action } = place as Partial<CountedQuery>
  const page = { offset: offsetOf(place), limit: PAGE }
  const query = { figure, era, level, result, gate, action, ...page }
  const list = useData(() => get<CountedCalls>('/stats/calls', { ...scopeOf(place), ...query }), location.hash)
  const about = [
    useScopeName(place),
    era && ERAS[era],
    level && `${level.toLowerCase()} risk`,
    gate && <code>{gate}</code>,
    action && ACTIONS[action],
    list.data && !list.loading && <b>{plural(list.data.total, 'call')}</b>,
  ]
  return (
    <>
      <PageHead
        title={[TITLES[figure], result && RESULTS[result]].filter(Boolean).join(' ')}
        about={<Facts items={about} />}
      />
      <Loaded from={list}>
        {({ calls, total, lessons }) => (
          <Paged paging={{ ...page, total, shown: calls.length }} empty="None in this period.">
            <ol class="card list">
              {calls.map((call) => (
                <CallRow
                  key={basicsOf(call).id}
                  call={call}
                  aside={<Facts items={[measureOf(call, figure), moment(basicsOf(call).timestamp)]} />}
                >
                  <Reasons call={call} lessons={lessons} />
                </CallRow>
              ))}
            </ol>
          </Paged>
        )}
      </Loaded>
    </>
  )
}
