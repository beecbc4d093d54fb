import { keyOf } from '../../store/key.js'
import { RISK_LEVELS } from '../../toolcall/assessment.js'
import type { LessonSummary } from '../../toolcall/lesson.js'
import { describe, isoTime, patternOf, subjectOf } from '../messages/describe.js'
import { isNarrow } from '../parts/part.js'
import { judge } from '../risk/levels.js'
import { hasFaded } from '../risk/reasons.js'
import { isCured, isOneOff } from './cured.js'
import { flagNote, type Group, groupOf, groupsIn, isFlagged, isMuted, lessonById } from './groups.js'
import { type LearnedState, MACHINE, type Probes, projectOfScope } from './learned-state.js'
import { type Lesson, lastAt } from './lesson-fields.js'

export interface ListOptions {
  /** This project's lessons and the machine's. Missing: every project's. */
  project?: string
  now: string
  /** Also those that are retired, faded, or too weak to warn on. */
  all?: boolean
  probes?: Probes
}

function callKeysIn(learned: LearnedState, members: Group): number[] {
  const flagged = [...learned.flaggedCalls].filter(([, lessonId]) => members.some(({ id }) => id === lessonId))
  return [...new Set([...members.flatMap(({ callKeys }) => callKeys), ...flagged.map(([call]) => keyOf(call))])]
}

/** The store's keys of all calls behind a lesson and the others of its group. */
export const callKeysOf = (learned: LearnedState, lesson: Lesson): number[] =>
  callKeysIn(learned, groupOf(learned, lesson))

/** Feedback that would change something. A gate's blocks and errors that the client caught match no later call. */
function actionsOf(members: Group, muted: boolean, flagged: boolean): LessonSummary['actions'] {
  const matchable = members.some(({ part }) => part.type !== 'gate' && part.type !== 'error')
  if (flagged) return muted ? ['unmute', 'unflag'] : ['unflag']
  return [muted ? 'unmute' : 'mute', ...(matchable ? (['flag'] as const) : [])]
}

function summariseGroup(learned: LearnedState, members: Group, now: string, project?: string): LessonSummary {
  const [lesson] = members
  const { id, scope, kind, part, message, example, origins } = lesson
  const own = projectOfScope(scope)
  const moment = { project: own ?? project ?? '', now: Date.parse(now) }
  const judged = members.map((member) => ({ member, ...judge(learned, member, moment) }))
  const gravest = judged.reduce((a, b) => (RISK_LEVELS.indexOf(b.level) > RISK_LEVELS.indexOf(a.level) ? b : a))
  const { remedy, remedy_evidence } =
    judged.map((one) => patternOf(learned, one.member, one, project)).find((pattern) => pattern.remedy) ?? {}
  // No success retires a lesson about an error, so the latest of the others says whether it has worked since.
  const others = members.filter((member) => member.part.type !== 'error').sort((a, b) => lastAt(b) - lastAt(a))
  const current = gravest.level === 'LOW' ? (others[0] ?? lesson) : gravest.member
  const [muted, flagged] = [isMuted(learned, lesson), isFlagged(learned, lesson)]
  const retired = current.retiredBy !== undefined && !flagged
  const occurrences = callKeysIn(learned, members).length
  const streak = part.type === 'error' ? current.streak : lesson.streak
  return {
    id,
    scope: scope === MACHINE ? 'machine' : origins ? 'team' : 'project',
    project: own,
    kind,
    part: { type: part.type, owner: part.owner, value: part.value },
    subject: subjectOf(lesson).replace(/^(?:of|on|to|with) /, ''),
    message,
    // What a lesson about the machine was learned on belongs to one project.
    example: scope === MACHINE ? part.value : example,
    description: describe(learned, lesson, { total: occurrences, streak: retired ? 0 : streak }),
    level: gravest.level,
    confidence: Number(gravest.probability.toFixed(2)),
    state: retired ? 'retired' : gravest.level === 'LOW' && hasFaded(current, moment.now) ? 'faded' : 'live',
    muted,
    flagged,
    note: flagNote(learned, lesson) || undefined,
    actions: actionsOf(members, muted, flagged),
    occurrences,
    streak,
    sessions: Math.max(...members.map(({ sessions }) => sessions)),
    cost_ms: Math.max(...members.map(({ costMs }) => costMs)),
    first_occurrence: isoTime(Math.min(...members.map(({ first }) => first))),
    last_occurrence: isoTime(Math.max(...members.map(lastAt))),
    remedy,
    remedy_evidence,
    evidence: lesson.evidence.map((evidence) => evidence.id),
    retired_by: current.retiredBy,
    origins,
  }
}

/** A lesson and the others of its group, as people see them. */
export const summarise = (learned: LearnedState, lesson: Lesson, now: string, project?: string): LessonSummary =>
  summariseGroup(learned, groupOf(learned, lesson), now, project)

/** A check's findings and calls that the client turned down are kept only for what fixed them. */
const teaches = ({ kind, remedy, id, part, relapses }: Lesson, { muted, flagged }: LearnedState): boolean =>
  (kind !== 'finding' && (part.type !== 'error' || relapses > 0)) ||
  remedy !== undefined ||
  muted.has(id) ||
  flagged.has(id)

/** One lesson for each mistake, retired ones too, with the keys of its group's calls. */
export function* lessonsIn(learned: LearnedState, project?: string): Generator<{ lesson: Lesson; keys: number[] }> {
  for (const members of groupsIn(learned, project)) yield { lesson: members[0], keys: callKeysIn(learned, members) }
}

/** Signs that a lesson will be of use again: a remedy, a second session, a cause that is wider than one path or call. */
const useOf = ({ remedy, sessions, part, kind }: LessonSummary): number =>
  Number(remedy !== undefined) + Number(sessions > 1) + 2 * Number(!isNarrow(part) && kind !== 'other')

/** Lessons for people to read: the gravest first, and among those the most useful and most frequent. */
export function listLessons(learned: LearnedState, { project, now, all, probes = {} }: ListOptions): LessonSummary[] {
  const rank = ({ level, state }: LessonSummary) => 2 * RISK_LEVELS.indexOf(level) + Number(state === 'live')
  return groupsIn(learned, project)
    .filter((members) => members.some((lesson) => teaches(lesson, learned)))
    .filter(([lesson]) => all || isFlagged(learned, lesson) || !(isOneOff(lesson) || isCured(lesson, probes)))
    .map((members) => summariseGroup(learned, members, now, project))
    .filter(({ level, muted, kind, state }) => all || muted || level !== 'LOW' || (kind === 'gate' && state === 'live'))
    .sort(
      (a, b) =>
        rank(b) - rank(a) ||
        useOf(b) - useOf(a) ||
        b.occurrences - a.occurrences ||
        b.last_occurrence.localeCompare(a.last_occurrence),
    )
}

/** The listed lesson that an id stands for. */
export function findLesson(learned: LearnedState, id: string): Lesson | undefined {
  const lesson = lessonById(learned, id)
  return lesson && groupOf(learned, lesson)[0]
}

/** The listed lessons that a call is evidence for, or that its flag made. */
export function lessonsFrom(learned: LearnedState, callId: string): Lesson[] {
  const [key, flagged] = [keyOf(callId), learned.flaggedCalls.get(callId)]
  return groupsIn(learned)
    .filter((members) => members.some(({ id, callKeys }) => id === flagged || callKeys.includes(key)))
    .map(([lesson]) => lesson)
}

/** The observations behind a lesson, as far as it keeps them: the latest few. */
export const evidenceOf = (learned: LearnedState, lessonId: string): string[] | undefined =>
  lessonById(learned, lessonId)?.evidence.map(({ id }) => id)
