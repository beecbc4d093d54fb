import type { LessonList } from '../../../toolcall/lesson.js'
import type { Ranking } from '../../stats/schema.js'
import { get } from '../api.js'
import { box, type Child, h } from '../dom.js'
import { lessonList } from '../parts/lesson.js'
import { heading, pager, select } from '../parts/widgets.js'
import { go, linkTo, type Place, scopeOf } from '../place.js'

const PAGE = 30
const FILTERS: [Ranking['show'], string][] = [
  ['setbacks', 'Mistakes and blocks'],
  ['recurring', 'Recurring mistakes'],
  ['warning', 'Warning now'],
  ['solved', 'With a remedy'],
  ['muted', 'Muted'],
  ['flagged', 'Flagged'],
]
const ORDERS: [Ranking['by'], string][] = [
  ['count', 'Most frequent'],
  ['time', 'Most time spent'],
  ['recency', 'Latest'],
]

async function oneLesson(id: string): Promise<Child> {
  const { lessons } = await get<LessonList>('/stats/lessons', { id })
  return [
    heading('h1', 'Lesson', h('a', { href: linkTo('lessons') }, 'All lessons')),
    lessonList(lessons, 'This lesson is no longer kept.', true),
  ]
}

export async function lessonsView(place: Place): Promise<Child> {
  const { id, show, by } = place
  if (id) return oneLesson(id)
  const offset = Number(place.offset ?? 0)
  const { lessons, total } = await get<LessonList>('/stats/lessons', {
    ...scopeOf(place),
    show,
    by,
    offset,
    limit: PAGE,
  })
  const controls = box(
    'controls',
    select('show', 'Show', FILTERS, show, (chosen) => go({ show: chosen })),
    select('order', 'Order', ORDERS, by, (chosen) => go({ by: chosen })),
  )
  const empty =
    'No lessons here. One appears when a call fails, is refused or is rolled back, also in sessions that `advisor import` reads.'
  return [heading('h1', 'Lessons', controls), lessonList(lessons, empty), pager(offset, PAGE, total)]
}
