import type { RecordOf } from '../../store/records.js'
import type { Call } from '../../toolcall/call.js'
import { summaryOf } from '../../toolcall/parameters.js'
import { oneLine } from '../../toolcall/quote.js'
import { onlyViews } from '../../toolcall/shell/roles.js'
import { parseCall } from '../parts/parsed-call.js'
import { environmentOf } from '../parts/steps.js'
import { watchForTwins } from './equivalent-calls.js'
import type { LearnedState, Lesson } from './learned-state.js'
import { addEvidence, allLessons, dropLesson, openLesson } from './lesson.js'

/** The lesson of a call that a person flagged: about its one step that changes anything, its file, or all of it. */
function harmfulLesson(learned: LearnedState, call: Call, id: string, note: string): Lesson {
  const { parts, whole, steps, name } = parseCall(learned, call)
  const acts = parts.filter(
    ({ type, step }) => type === 'edit' || (type === 'step' && step && !onlyViews(step.command)),
  )
  const [only] = acts.length === 1 && acts[0]?.step?.command.stdin === undefined ? acts : []
  const blamed = only ?? whole
  const lesson = openLesson(learned, call.project, blamed, {
    kind: 'harmful',
    message: note,
    example: oneLine(only?.step ? only.value : summaryOf(call), 200),
    by: only?.step?.head.join(' ') ?? call.tool,
    environment: only?.step && environmentOf(only.step, name),
    basis: 'whole',
  })
  addEvidence(lesson, { id, at: Date.parse(call.timestamp), session: call.session_id, ms: 0, lost: 0 })
  if (only ? only.step : !steps.length && call.tool !== 'Read') watchForTwins(learned, lesson)
  return lesson
}

export function learnFeedback(learned: LearnedState, { data }: RecordOf<'feedback'>): void {
  const { action, target, note = '', call } = data
  if (action === 'mute') learned.muted.add(target)
  else if (action === 'unmute') learned.muted.delete(target)
  else if (action === 'flag') {
    const id = call ? harmfulLesson(learned, call, target, oneLine(note, 200)).id : target
    learned.flagged.set(id, note)
    learned.muted.delete(id)
  } else {
    learned.flagged.delete(target)
    const harmful = allLessons(learned).find(({ id, kind }) => id === target && kind === 'harmful')
    if (harmful) dropLesson(learned, harmful)
  }
}
