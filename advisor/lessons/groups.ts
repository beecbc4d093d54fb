// Three timeouts of `make e2e` teach a lesson about that step, one about `make e2e` with that error, and perhaps one about
// an option that all three had. They are one mistake: people see one of them, and their feedback acts on all.
import type { LearnedState } from './learned-state.js'
import { allLessons, lessonsAt, lessonWithId } from './lesson.js'
import { isForbidden, type Lesson, lastAt, type Membership } from './lesson-fields.js'

/** The widest lesson of a group. */
function rootOf(learned: LearnedState, lesson: Lesson): Lesson {
  const wider = lessonWithId(learned, lesson.groupId)
  return wider ? rootOf(learned, wider) : lesson
}

const breadth = (lesson: Lesson): number =>
  [lesson.part.type === 'edit', lesson.part.type === 'error', lesson.basis === 'shared'].lastIndexOf(true)

/** `gh pr list` failed an hour before `gh issue list` showed that all of `gh` does. */
function coveredBy(learned: LearnedState, { scope, evidence }: Lesson): Lesson[] {
  const calls = new Set(evidence.map(({ id }) => id))
  return [...lessonsAt(learned, scope).values()].filter(
    (one) => calls.has(one.evidence[0]?.id ?? '') && !isForbidden(one),
  )
}

/**
 * Takes a lesson out of its group. `make e2e` timed out and now fails in another way: the lesson about its timeouts
 * is returned, to come along. One that other commands share stays, and a mute of it goes on holding for this one.
 */
function leave(learned: LearnedState, lesson: Lesson): Lesson[] {
  const former = rootOf(learned, lesson)
  if (former === lesson) return []
  const isOwn = !isForbidden(former) && former.callKeys.every((key) => lesson.callKeys.includes(key))
  if (!isOwn && isMuted(learned, lesson) && !isForbidden(lesson)) learned.muted.add(lesson.id)
  const membership: Membership = lesson
  membership.groupId = undefined
  return isOwn ? [former] : []
}

/** Groups the lessons that one call taught. Two prohibitions stay apart, so that muting one leaves the other. */
export function group(learned: LearnedState, lessons: Lesson[]): void {
  const leader = lessons.find(isForbidden) ?? lessons.toSorted((a, b) => breadth(b) - breadth(a))[0]
  if (!leader) return
  const apart = isForbidden(leader) || rootOf(learned, leader).kind !== leader.kind
  const members = [...lessons, ...(apart ? leave(learned, leader) : [])]
  const root = rootOf(learned, leader)
  if (leader.basis === 'shared') members.push(...coveredBy(learned, leader))
  for (const member of members) {
    if (rootOf(learned, member) === root) continue
    for (const joining of [member, ...leave(learned, member)] as Membership[]) joining.groupId = root.id
  }
}

/** The lesson that stands for its group in a list comes first. */
const sorted = ({ flagged }: LearnedState, members: Lesson[]): Lesson[] =>
  members.sort(
    (a, b) =>
      Number(flagged.has(b.id)) - Number(flagged.has(a.id)) ||
      Number(isForbidden(b)) - Number(isForbidden(a)) ||
      b.occurrences - a.occurrences ||
      Number(a.part.type === 'error') - Number(b.part.type === 'error') ||
      lastAt(b) - lastAt(a),
  )

export type Group = [Lesson, ...Lesson[]]

/** Each mistake's lessons, for a project or for all. */
export function groupsIn(learned: LearnedState, project?: string): Group[] {
  const groups = new Map<Lesson, Lesson[]>()
  for (const lesson of allLessons(learned, project)) {
    const root = rootOf(learned, lesson)
    if (!groups.get(root)?.push(lesson)) groups.set(root, [lesson])
  }
  return [...groups.values()].map((members) => sorted(learned, members) as Group)
}

export function groupOf(learned: LearnedState, lesson: Lesson): Group {
  const root = rootOf(learned, lesson)
  const members = [lesson]
  for (const other of lessonsAt(learned, lesson.scope).values())
    if (other !== lesson && (other === root || (other.groupId && rootOf(learned, other) === root))) members.push(other)
  return sorted(learned, members) as Group
}

/** A lesson by its id, or by the id that it had in an earlier release. */
export const lessonById = (learned: LearnedState, id: string): Lesson | undefined =>
  lessonWithId(learned, id) ?? lessonWithId(learned, learned.aliases.get(id))

const inGroupOf = (learned: LearnedState, lesson: Lesson, other?: Lesson): boolean =>
  other !== undefined && rootOf(learned, other) === rootOf(learned, lesson)

export function isMuted(learned: LearnedState, lesson: Lesson): boolean {
  if (learned.flagged.has(lesson.id) && !learned.muted.has(lesson.id)) return false
  for (const id of learned.muted) if (inGroupOf(learned, lesson, lessonById(learned, id))) return true
  return false
}

/** The note of a lesson's flag. A lesson about an error matches no call itself, so its flag goes to its group. */
export function flagNote(learned: LearnedState, lesson: Lesson): string | undefined {
  for (const [id, note] of learned.flagged) {
    const flagged = lessonWithId(learned, id)
    if (flagged === lesson || (flagged?.part.type === 'error' && inGroupOf(learned, lesson, flagged))) return note
  }
  return undefined
}

export const isFlagged = (learned: LearnedState, lesson: Lesson): boolean => flagNote(learned, lesson) !== undefined
