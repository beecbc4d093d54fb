import { type Knowledge, listLessons } from '../../advisor/advisor.js'
import type { LessonList, LessonSummary } from '../../toolcall/lesson.js'
import { startOf } from './calls.js'
import type { Ranking } from './schema.js'

const lastOf = ({ last_occurrence }: LessonSummary) => Date.parse(last_occurrence)

const WEIGHTS: Record<Ranking['by'], (lesson: LessonSummary) => number> = {
  count: ({ occurrences }) => occurrences,
  time: ({ cost_ms }) => cost_ms,
  recency: lastOf,
}

/** A check's findings, calls that the client turned down and advisor's own stops are lessons, but not mistakes. */
const isAboutMistakes = ({ kind, scope }: LessonSummary) =>
  kind !== 'finding' && kind !== 'invalid-input' && kind !== 'gate' && scope !== 'team'

const FILTERS: Record<Ranking['show'], (lesson: LessonSummary) => boolean> = {
  all: () => true,
  recurring: (lesson) => lesson.occurrences > 1 && isAboutMistakes(lesson),
  warning: ({ level }) => level !== 'LOW',
  solved: ({ remedy }) => remedy !== undefined,
  muted: ({ muted }) => muted,
  flagged: ({ flagged }) => flagged,
}

/** Lessons by what they cost, whether or not they still warn. */
export function rankLessons(knowledge: Knowledge, ranking: Ranking, now: string): LessonList {
  const { project, since, id, by, show, offset, limit } = ranking
  const start = startOf(since)
  const lessons = listLessons(knowledge, { project, now, all: true })
    .filter((lesson) => (id ? lesson.id === id : FILTERS[show](lesson) && lastOf(lesson) >= start))
    .sort((a, b) => WEIGHTS[by](b) - WEIGHTS[by](a))
  return { lessons: lessons.slice(offset, offset + limit), total: lessons.length }
}
