import { RISK_LEVELS } from '../toolcall/assessment.js'
import type { LessonSummary } from '../toolcall/lesson.js'
import { hasFaded } from './chance.js'
import { isoTime, patternOf, subjectOf } from './describe.js'
import { type Knowledge, type Lesson, MACHINE, projectOfScope, scopesOf } from './knowledge.js'
import { allLessons } from './lessons.js'
import { judge } from './levels.js'

export interface ListOptions {
  /** This project's lessons and the machine's. Missing: every project's. */
  project?: string
  now: string
  /** Also those that are retired, faded, or too weak to warn on. */
  all?: boolean
}

export function summarise(knowledge: Knowledge, lesson: Lesson, now: string, project?: string): LessonSummary {
  const { id, scope, kind, part, message, example, occurrences, streak, sessions, retiredBy, origins } = lesson
  const own = projectOfScope(scope)
  const judgement = judge(knowledge, lesson, { project: own ?? project ?? '', now: Date.parse(now) })
  const { description, last_occurrence, remedy, remedy_evidence } = patternOf(knowledge, lesson, judgement, project)
  const flagged = knowledge.flagged.has(id)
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
    muted: knowledge.muted.has(id),
    flagged,
    note: knowledge.flagged.get(id) || undefined,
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
const teaches = ({ kind, remedy, id, part, relapses }: Lesson, { muted, flagged }: Knowledge): boolean =>
  (kind !== 'finding' && (part.type !== 'error' || relapses > 0)) ||
  remedy !== undefined ||
  muted.has(id) ||
  flagged.has(id)

/** Lessons for people to read, the gravest and most frequent first. */
export function listLessons(knowledge: Knowledge, { project, now, all }: ListOptions): LessonSummary[] {
  const lessons =
    project === undefined
      ? allLessons(knowledge)
      : scopesOf(project).flatMap((scope) => [...(knowledge.lessons.get(scope)?.values() ?? [])])
  const rank = ({ level, state }: LessonSummary) => 2 * RISK_LEVELS.indexOf(level) + Number(state === 'live')
  return lessons
    .filter((lesson) => teaches(lesson, knowledge))
    .map((lesson) => summarise(knowledge, lesson, now, project))
    .filter(({ level, muted, kind, state }) => all || muted || level !== 'LOW' || (kind === 'gate' && state === 'live'))
    .sort(
      (a, b) =>
        rank(b) - rank(a) || b.occurrences - a.occurrences || b.last_occurrence.localeCompare(a.last_occurrence),
    )
}

export const findLesson = (knowledge: Knowledge, id: string): Lesson | undefined =>
  allLessons(knowledge).find((lesson) => lesson.id === id)

/** The lessons that an observation is among the latest evidence for. */
export const lessonsFrom = (knowledge: Knowledge, observationId: string): Lesson[] =>
  allLessons(knowledge).filter(({ evidence }) => evidence.some(({ id }) => id === observationId))

/** The observations behind a lesson, as far as it keeps them: the latest few. */
export const evidenceOf = (knowledge: Knowledge, lessonId: string): string[] | undefined =>
  findLesson(knowledge, lessonId)?.evidence.map(({ id }) => id)
