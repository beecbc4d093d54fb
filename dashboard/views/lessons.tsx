import type { RankedLessons, Ranking } from '../../stats/schema.js'
import { get } from '../api.js'
import { useScopeName } from '../parts/header.js'
import { LessonList } from '../parts/lesson.js'
import { Paged } from '../parts/pager.js'
import { Loaded, PageHead, Select } from '../parts/widgets.js'
import { useData } from '../state/data.js'
import { daysOf, go, offsetOf, type Place, scopeOf } from '../state/place.js'
import { ShowView } from './show.js'

const PAGE = 30
/** Each filter, with what to say when nothing passes it. */
const FILTERS: [Ranking['show'], string, string][] = [
  ['setbacks', 'Mistakes and blocks', 'No lessons here. One appears when a call fails, is refused or is rolled back.'],
  ['recurring', 'Recurring mistakes', 'Nothing went wrong twice in the same way.'],
  ['warning', 'Warning now', 'No lesson warns at present.'],
  ['solved', 'With a remedy', 'No lesson here has a remedy.'],
  ['muted', 'Muted', 'No lesson is muted.'],
  ['flagged', 'Flagged', 'No lesson is flagged.'],
]
const ORDERS: [Ranking['by'], string][] = [
  ['count', 'Most frequent'],
  ['time', 'Most time lost'],
  ['recency', 'Latest'],
]

function RankedList({ place }: { place: Place }) {
  const { show = 'setbacks', by } = place
  const page = { offset: offsetOf(place), limit: PAGE }
  const list = useData(
    () => get<RankedLessons>('/stats/lessons', { ...scopeOf(place), ...page, show, by }),
    location.hash,
  )
  const filters = FILTERS.map(([filter, name]) => [filter, name] as const)
  const empty = FILTERS.find(([filter]) => filter === show)?.[2] ?? ''
  const scope = useScopeName(place)
  return (
    <>
      <PageHead title="Lessons" about={daysOf(place) ? `${scope}. Counts and order are of this period.` : scope}>
        <Select label="Show" choices={filters} value={show} onChoose={(chosen) => go({ show: chosen })} />
        <Select label="Order" choices={ORDERS} value={by} onChoose={(chosen) => go({ by: chosen })} />
      </PageHead>
      <Loaded from={list}>
        {({ lessons, total }) => (
          <Paged paging={{ ...page, total, shown: lessons.length }} empty={empty}>
            <LessonList lessons={lessons} />
          </Paged>
        )}
      </Loaded>
    </>
  )
}

export const LessonsView = ({ place }: { place: Place }) =>
  place.id ? <ShowView place={place} /> : <RankedList place={place} />
