import type { LessonList } from '../../../toolcall/lesson.js'
import type { Stats } from '../../stats/schema.js'
import { headlinesOf, TOP_LESSONS } from '../../stats/text.js'
import { get } from '../api.js'
import { box, type Child, fill, h, prose } from '../dom.js'
import { projectName } from '../format.js'
import { chart } from '../parts/chart.js'
import { comparisonCard, gatesCard, warningsCard } from '../parts/helping.js'
import { lessonList } from '../parts/lesson.js'
import { PLOTS } from '../parts/plots.js'
import { failure, heading, notice } from '../parts/widgets.js'
import { linkTo, linkWith, type Place, scopeOf } from '../place.js'

function nothingRecorded({ project }: Place, { comparison }: Stats): Child {
  const widen = (text: string, change: Place) => h('a', { className: 'button', href: linkWith(change) }, text)
  if (comparison.before.calls || comparison.since.calls)
    return notice('No calls in this period', 'There are older ones.', widen('Show all time', { days: undefined }))
  return notice(
    project ? `Nothing recorded in ${projectName(project)} yet` : 'Nothing recorded yet',
    'Advisor learns from the tool calls of your coding agent, and this page shows what it has learned.',
    h('p', {}, prose('`advisor init` installs the hooks, and `advisor import` reads your past sessions.')),
    project && widen('Show all projects', { project: undefined }),
  )
}

function headlines({ totals }: Stats): HTMLElement {
  const cards = headlinesOf(totals).map(({ label, value = '–', basis }) =>
    box('card', h('dt', {}, label), h('dd', { className: 'value' }, value), h('dd', { className: 'muted' }, basis)),
  )
  return h('dl', { className: 'headlines' }, cards)
}

/** Fills itself in. After an upgrade the lessons are learned anew, and the figures need not wait for that. */
function topLessons(place: Place): HTMLElement {
  const holder = box('stack', box('card loading', 'Learning from the history…'))
  const note = h('p', { className: 'footnote' }, 'These came up in this period. Their counts cover all time.')
  get<LessonList>('/stats/lessons', { ...scopeOf(place), ...TOP_LESSONS })
    .then(({ lessons }) => [
      lessonList(lessons, 'Nothing has gone wrong twice in the same way.'),
      place.days && lessons.length > 0 && note,
    ])
    .catch(failure)
    .then((content) => fill(holder, content))
  return holder
}

export async function overview(place: Place): Promise<Child> {
  const lessons = topLessons(place)
  const stats = await get<Stats>('/stats', scopeOf(place))
  if (!stats.series.length) return nothingRecorded(place, stats)
  return [
    heading('h1', place.project ? projectName(place.project) : 'All projects'),
    headlines(stats),
    heading('h2', 'What keeps going wrong', h('a', { href: linkTo('lessons') }, 'All lessons')),
    lessons,
    heading('h2', 'Is advisor helping?'),
    box('grid halves', comparisonCard(stats), warningsCard(stats)),
    box(
      'grid thirds',
      PLOTS.map((plot) => chart(plot, stats)),
    ),
    gatesCard(stats),
  ]
}
