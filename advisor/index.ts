export { signatureOf } from '../observer/errors/index.js'
export { hasBlank } from './cures/edits.js'
export { isSafeToQuote, keepsTarget } from './cures/guard.js'
export { remedyOf } from './cures/remedy.js'
export { idsOf } from './lessons/feedback.js'
export { isMuted } from './lessons/groups.js'
export { learn } from './lessons/learn.js'
export {
  emptyLearnedState,
  type LearnedState,
  type Probes,
  projectOfScope,
  teamScope,
} from './lessons/learned-state.js'
export { allLessons, lessonsOfScopes, packed } from './lessons/lesson.js'
export { type Lesson, lastAt, runOf } from './lessons/lesson-fields.js'
export { isProgramWide } from './lessons/lesson-match.js'
export { callKeysOf, evidenceOf, findLesson, lessonsFrom, lessonsIn, listLessons, summarise } from './lessons/list.js'
export { isMistake } from './lessons/mistakes.js'
export { prohibitionsIn, withOnly } from './lessons/prohibitions.js'
export { cosine } from './meaning.js'
export { adviceAfter, lessonOf } from './messages/after-failure.js'
export { BRIEFING_ROOM, briefing } from './messages/briefing.js'
export { warningText } from './messages/describe.js'
export { handoff, latestSession } from './messages/handoff.js'
export { ANY_STRAY_GLOB } from './parts/part.js'
export { findRecipe } from './recipes/entries.js'
export { learnRecipes } from './recipes/learn.js'
export { listRecipes, type Place } from './recipes/list.js'
export { emptyRecipes, type Recipes } from './recipes/state.js'
export { assess } from './risk/assess.js'
export { type Backtest, backtest } from './risk/backtest.js'
export { hasFaded } from './risk/reasons.js'
