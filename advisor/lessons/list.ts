import { RISK_LEVELS } from '../../toolcall/assessment.js'
import type { LessonSummary } from '../../toolcall/lesson.js'
import { isoTime, patternOf, subjectOf } from '../messages/describe.js'
import { judge } from '../risk/levels.js'
import { hasFaded } from '../risk/probability.js'
import { type LearnedState, type Lesson, MACHINE, projectOfScope, scopesOf } from './learned-state.js'
import { allLessons } from './lesson.js'

export interface ListOptions {
  /** This project's lessons and the machine's. Missing: every project's. */
  project?: string
  now: string
  /** Also those that are retired, faded, or too weak to warn on. */
  all?: boolean
}

export function summarise(learned: LearnedState, lesson: Lesson, now: string, project?: string): LessonSummary {
  const { id, scope, kind, part, message, example, occurrences, streak, sessions, retiredBy, origins } = lesson
  const own = projectOfScope(scope)
  const judgement = judge(learned, lesson, { project: own ?? project ?? '', now: Date.parse(now) })
  const { description, last_occurrence, remedy, remedy_evidence } = patternOf(learned, lesson, judgement, project)
  const flagged = learned.flagged.has(id)
  const faded = judgement.level === 'LOW' && hasFaded(lesson, Date.parse(now))
  return {
    id,
    scope: scope === MACHINE ? 'machine' : origins ? 'team' : 'project',
    project: own,
    kind,
    part: { type: part.type, owner: part.owner, value: part.value },
    // A lesson about one error would otherwise read like the lesson about its command.
    subject: subjectOf(lesson).replace(/^(?:of|on|to|with) /, '') + (part.type === 'error' ? ' with this error' : ''),
    message,
    // What a lesson about the machine was learned on belongs to one project.
    example: scope === MACHINE ? part.value : example,
    description,
    level: judgement.level,
    confidence: Number(judgement.chance.toFixed(2)),
    state: retiredBy !== undefined && !flagged ? 'retired' : faded ? 'faded' : 'live',
    muted: learned.muted.has(id),
    flagged,
    note: learned.flagged.get(id) || undefined,
    occurrences,
    streak,
    sessions,
    cost_ms: lesson.costMs,
    first_occurrence: isoTime(lesson.first),
    last_occurrence,
    remedy,
    remedy_evidence,
    evidence: lesson.evidence.map((evidence) => evidence.id),
    retired_by: retiredBy,
    origins,
  }
}

/** A check's findings and calls that the client turned down are kept only for what fixed them. */
const teaches = ({ kind, remedy, id, part, relapses }: Lesson, { muted, flagged }: LearnedState): boolean =>
  (kind !== 'finding' && (part.type !== 'error' || relapses > 0)) ||
  remedy !== undefined ||
  muted.has(id) ||
  flagged.has(id)

/** Lessons for people to read, the gravest and most frequent first. */
export function listLessons(learned: LearnedState, { project, now, all }: ListOptions): LessonSummary[] {
  const lessons =
    project === undefined
      ? allLessons(learned)
      : scopesOf(project).flatMap((scope) => [...(learned.lessons.get(scope)?.values() ?? [])])
  const rank = ({ level, state }: LessonSummary) => 2 * RISK_LEVELS.indexOf(level) + Number(state === 'live')
  return lessons
    .filter((lesson) => teaches(lesson, learned))
    .map((lesson) => summarise(learned, lesson, now, project))
    .filter(({ level, muted, kind, state }) => all || muted || level !== 'LOW' || (kind === 'gate' && state === 'live'))
    .sort(
      (a, b) =>
        rank(b) - rank(a) || b.occurrences - a.occurrences || b.last_occurrence.localeCompare(a.last_occurrence),
    )
}

export const findLesson = (learned: LearnedState, id: string): Lesson | undefined =>
  allLessons(learned).find((lesson) => lesson.id === id)

/** The lessons that an observation is among the latest evidence for. */
export const lessonsFrom = (learned: LearnedState, observationId: string): Lesson[] =>
  allLessons(learned).filter(({ evidence }) => evidence.some(({ id }) => id === observationId))

/** The observations behind a lesson, as far as it keeps them: the latest few. */
export const evidenceOf = (learned: LearnedState, lessonId: string): string[] | undefined =>
  findLesson(learned, lessonId)?.evidence.map(({ id }) => id)
