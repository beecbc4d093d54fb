import {
  allLessons,
  hasFaded,
  type LearnedState,
  type Lesson,
  lastAt,
  projectOfScope,
  remedyOf,
  runOf,
} from '../../advisor/index.js'
import { describeCheck } from '../checks/check.js'
import { idOf } from '../rule.js'
import type { Draft } from '../schemas.js'
import { REMEDY_LEAD } from '../sources/marked-block.js'
import { checksOf } from '../wording/read.js'
import { span, wordingOf } from './lesson-wording.js'

/** Within one session a warning is enough. */
const MIN_SESSIONS = 2
export const MIN_OCCURRENCES = 3
const MAX_EVIDENCE = 8

const isRuledOut = ({ flagged }: LearnedState, { id, forbiddenIn }: Lesson): boolean =>
  flagged.has(id) || forbiddenIn.length >= MIN_SESSIONS

/** A team-mate's lesson is never a source: shared records change no gate. */
function isSource(learned: LearnedState, lesson: Lesson, now: number): boolean {
  if (lesson.origins || learned.muted.has(lesson.id)) return false
  if (learned.flagged.has(lesson.id)) return true
  const lasts = lesson.kind === 'unknown-option' || isRuledOut(learned, lesson)
  // Globs that match keep retiring the lesson about those that do not.
  const comesBack = lesson.kind === 'unmatched-glob' && lesson.relapses > 0
  return (lesson.retiredBy === undefined || comesBack) && (lasts || !hasFaded(lesson, now))
}

function draftOf(learned: LearnedState, order: string, lessons: [Lesson, ...Lesson[]]): Draft {
  const projects = new Set(lessons.map(({ scope }) => projectOfScope(scope)))
  const [project] = projects.size === 1 ? projects : []
  const [remedy] = lessons.flatMap((lesson) => {
    const found = remedyOf(learned, lesson, project ?? '')
    // Outside its project a remedy can shrink to a bare `gh`, which says nothing.
    return (found && !found.first && found.text.includes(' ') && span(found.text)) || []
  })
  const checks = checksOf({ text: order })
  // "Read `a.log` in parts" already says what to do.
  const text = remedy && checks.length ? `${order}${REMEDY_LEAD}${remedy}.` : order
  const evidence = lessons.flatMap((lesson) => (lesson.relapses ? lesson.evidence : runOf(lesson)))
  return {
    id: idOf({ text, project }),
    source: 'lesson',
    text,
    project,
    checks: checksOf({ text }).map(describeCheck),
    ruled_out: lessons.some((lesson) => isRuledOut(learned, lesson)),
    occurrences: lessons.reduce((sum, { occurrences }) => sum + occurrences, 0),
    sessions: lessons.reduce((sum, { sessions }) => sum + sessions, 0),
    message: lessons[0].message,
    last_occurrence: new Date(lastAt(lessons[0])).toISOString(),
    lessons: lessons.map(({ id, scope }) => ({ id, project: projectOfScope(scope) })),
    evidence: evidence
      .sort((a, b) => b.at - a.at)
      .slice(0, MAX_EVIDENCE)
      .map(({ id }) => id),
  }
}

/** The instructions that recurring lessons call for, before any is tried. */
export function draftsOf(learned: LearnedState, now: number): Draft[] {
  const groups = new Map<string, { order: string; lessons: [Lesson, ...Lesson[]] }>()
  for (const lesson of allLessons(learned).sort((a, b) => lastAt(b) - lastAt(a))) {
    const wording = isSource(learned, lesson, now) && wordingOf(lesson, isRuledOut(learned, lesson))
    if (!wording) continue
    const key = `${wording.travels ? '' : lesson.scope}\n${wording.order}`
    if (!groups.get(key)?.lessons.push(lesson)) groups.set(key, { order: wording.order, lessons: [lesson] })
  }
  return [...groups.values()]
    .map(({ order, lessons }) => draftOf(learned, order, lessons))
    .filter(
      ({ ruled_out, sessions, occurrences }) =>
        ruled_out || (sessions >= MIN_SESSIONS && occurrences >= MIN_OCCURRENCES),
    )
}
