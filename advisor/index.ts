export { learn } from './lessons/learn.js'
export {
  emptyLearnedState,
  type LearnedState,
  type Lesson,
  type Probes,
  projectOfScope,
  scopesOf,
} from './lessons/learned-state.js'
export { allLessons, lastAt, runOf, signatureOf } from './lessons/lesson.js'
export { isProgramWide } from './lessons/lesson-match.js'
export { evidenceOf, findLesson, lessonsFrom, listLessons, summarise } from './lessons/list.js'
export { isMistake } from './lessons/mistakes.js'
export { briefing } from './messages/briefing.js'
export { warningText } from './messages/describe.js'
export { handoff, latestSession } from './messages/handoff.js'
export { ANY_STRAY_GLOB } from './parts/part.js'
export { remedyOf } from './remedies/remedies.js'
export { assess, lessonOf } from './risk/assess.js'
export { hasFaded } from './risk/probability.js'
