import { isFlagged, isMuted } from './groups.js'
import { emptyLearnedState, type LearnedState } from './learned-state.js'
import { addLesson, lessonsOfScopes } from './lesson.js'
import { isForbidden, type Lesson } from './lesson-fields.js'

/** Only what people forbade or flagged: small enough for a hook to load and assess by while the daemon is stalled. */
export function prohibitionsIn(learned: LearnedState): LearnedState | undefined {
  const flaggedScopes = [...learned.flagged.keys()].flatMap((id) => learned.places.get(id)?.[0] ?? [])
  const kept = lessonsOfScopes(learned, [...new Set([...learned.forbidden.keys(), ...flaggedScopes])]).filter(
    (lesson) => ((isForbidden(lesson) && !lesson.origins) || isFlagged(learned, lesson)) && !isMuted(learned, lesson),
  )
  return kept.length ? withOnly(learned, kept) : undefined
}

/** A state that knows these lessons and nothing else. */
export function withOnly({ flagged, forbidden, termOwners }: LearnedState, kept: Lesson[]): LearnedState {
  const state = { ...emptyLearnedState(), flagged, forbidden, termOwners }
  for (const lesson of kept) addLesson(state, lesson)
  return state
}
