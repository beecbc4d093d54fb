import { allLessons, type LearnedState, type Lesson, lastAt, summarise } from '../../advisor/index.js'
import { paced } from '../../store/pace.js'
import type { LessonList, LessonSummary } from '../../toolcall/lesson.js'
import { startOf } from './rows.js'
import type { Ranking } from './schema.js'

const WEIGHTS: Record<Ranking['by'], (lesson: Lesson) => number> = {
  count: ({ occurrences }) => occurrences,
  time: ({ costMs }) => costMs,
  recency: lastAt,
}

/** A check's findings and calls that the client turned down are kept for their remedies, but are no mistakes. */
const isSetback = ({ kind }: Lesson) => kind !== 'finding' && kind !== 'invalid-input'

/** Summarising every lesson would take longer than all the rest of the page, so a filter does it only if it must. */
function filterFor(show: Ranking['show'], learned: LearnedState, summary: (lesson: Lesson) => LessonSummary) {
  // One call can teach several lessons, of which the first in the order speaks for the others.
  const told = new Set<string | undefined>()
  const isNews = ({ evidence }: Lesson) => !told.has(evidence[0]?.id) && told.add(evidence[0]?.id)
  const filters: Record<Ranking['show'], (lesson: Lesson) => unknown> = {
    setbacks: isSetback,
    recurring: (lesson) =>
      lesson.occurrences > 1 && isSetback(lesson) && lesson.kind !== 'gate' && !lesson.origins && isNews(lesson),
    warning: (lesson) => summary(lesson).level !== 'LOW',
    solved: (lesson) => lesson.remedy && summary(lesson).remedy,
    muted: ({ id }) => learned.muted.has(id),
    flagged: ({ id }) => learned.flagged.has(id),
  }
  return filters[show]
}

/** Lessons by what they cost, whether or not they still warn. */
export async function rankLessons(learned: LearnedState, ranking: Ranking, now: string): Promise<LessonList> {
  const { project, since, id, by, show, offset, limit } = ranking
  const summary = (lesson: Lesson) => summarise(learned, lesson, now, project)
  const [start, weight] = [startOf(since), WEIGHTS[by]]
  const inScope = allLessons(learned, project)
    .filter((lesson) => lastAt(lesson) >= start)
    .sort((a, b) => weight(b) - weight(a))
  const wanted = id ? (lesson: Lesson) => lesson.id === id : filterFor(show, learned, summary)
  const found: Lesson[] = []
  await paced(inScope, (lesson) => wanted(lesson) && found.push(lesson))
  return { lessons: found.slice(offset, offset + limit).map(summary), total: found.length }
}
