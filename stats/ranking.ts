import {
  callKeysOf,
  findLesson,
  isMuted,
  type LearnedState,
  type Lesson,
  lessonsIn,
  summarise,
} from '../advisor/index.js'
import { paced } from '../store/pace.js'
import type { LessonSummary } from '../toolcall/lesson.js'
import { countCalls, inScope, rowsOfKeys } from './lesson-calls.js'
import type { RankedLessons, Ranking } from './schema.js'
import type { StatsData } from './table.js'

type Counted = ReturnType<typeof countCalls> & { lesson: Lesson; rows: number[] }

const WEIGHTS = { count: 'occurrences', time: 'cost_ms', recency: 'last' } as const

/** A check's findings and calls that the client turned down are kept for their remedies, but are no mistakes. */
const isSetback = ({ kind }: Lesson) => kind !== 'finding' && kind !== 'invalid-input'

/** Summarising every lesson would take longer than all the rest of the page, so a filter does it only if it must. */
function filterFor(data: StatsData, learned: LearnedState, summary: (lesson: Lesson) => LessonSummary) {
  const filters: Record<Ranking['show'], (counted: Counted) => unknown> = {
    setbacks: ({ lesson, rows }) => rows.length && isSetback(lesson),
    // Mistakes are the user's own, and include no stop by a gate.
    recurring: ({ lesson, rows }) => isSetback(lesson) && rows.filter((row) => data.table.mistakes.has(row)).length > 1,
    solved: ({ lesson, rows }) => rows.length && lesson.remedy && summary(lesson).remedy,
    // These three hold today, whenever their calls were made.
    warning: ({ lesson }) => summary(lesson).level !== 'LOW',
    muted: ({ lesson }) => isMuted(learned, lesson),
    flagged: ({ lesson }) => learned.flagged.size && summary(lesson).flagged,
  }
  return filters
}

/** Lessons by what they cost in a project and period, whether or not they still warn. */
export async function rankLessons(
  data: StatsData,
  learned: LearnedState,
  ranking: Ranking,
  now: string,
): Promise<RankedLessons> {
  const { project, id, by, show, offset, limit } = ranking
  const summary = (lesson: Lesson) => summarise(learned, lesson, now, project)
  const [isInScope, isShown] = [inScope(data, ranking), filterFor(data, learned, summary)[show]]
  const found: Counted[] = []
  const asked = id ? findLesson(learned, id) : undefined
  const named = asked ? [{ lesson: asked, keys: callKeysOf(learned, asked) }] : []
  await paced(id ? named : lessonsIn(learned, project), ({ lesson, keys }) => {
    const rows = rowsOfKeys(data, keys).filter(isInScope)
    const counted = { lesson, rows, ...countCalls(data, rows) }
    if (id || isShown(counted)) found.push(counted)
  })
  found.sort((a, b) => b[WEIGHTS[by]] - a[WEIGHTS[by]] || b.occurrences - a.occurrences || b.last - a.last)
  const lessons = found.slice(offset, offset + limit).map(({ lesson, rows, last, ...counts }) => {
    const whole = summary(lesson)
    const { occurrences, sessions, cost_ms } = whole
    return { ...whole, ...counts, all_time: { occurrences, sessions, cost_ms } }
  })
  return { lessons, total: found.length }
}
