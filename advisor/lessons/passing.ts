// Some failures are answers of the moment: a poll that says "not yet", a judge that lets the next try through. They are
// known by how they behave, which is that the same call soon works with nothing changed.
import { signatureOf } from '../../observer/errors/index.js'
import { fingerprint, remember } from '../../toolcall/bounded.js'
import type { OpenFailure } from '../cures/cure.js'
import type { LearnedState } from './learned-state.js'
import type { Lesson, LessonKind } from './lesson-fields.js'

const MAX_PASSING = 2000
/** A judge gives another reason each time, after the same opening. */
const OPENING = 60

/** A poll's output differs each time, so it is known by its command. */
const keyOf = (project: string, kind: LessonKind, by: string, message: string): number =>
  fingerprint(`${project}\n${kind === 'finding' ? by : signatureOf(message).slice(0, OPENING)}`)

export function notePassing(
  learned: LearnedState,
  project: string,
  { attempt, head }: OpenFailure,
  lesson?: Lesson,
): void {
  const [kind, message] = attempt ? [attempt.kind, attempt.error] : [lesson?.kind, lesson?.message]
  if (kind === 'finding' || ((kind === 'other' || kind === 'blocked') && message))
    remember(learned.passing, keyOf(project, kind, head.join(' '), message ?? ''), true, MAX_PASSING)
}

/** A check whose report has changed, though nothing else has, is watching something. */
export function notePoll(learned: LearnedState, project: string, { by }: Lesson): void {
  remember(learned.passing, keyOf(project, 'finding', by, ''), true, MAX_PASSING)
}

export const passesByItself = (learned: LearnedState, project: string, { kind, by, message }: Lesson): boolean =>
  learned.passing.has(keyOf(project, kind, by, message))
