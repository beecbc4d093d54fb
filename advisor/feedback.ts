import type { RecordOf } from '../store/records.js'
import type { Call } from '../toolcall/call.js'
import { summaryOf } from '../toolcall/parameters.js'
import { oneLine } from '../toolcall/quote.js'
import { onlyViews } from '../toolcall/shell/roles.js'
import { dissect } from './anatomy.js'
import type { Knowledge, Lesson } from './knowledge.js'
import { addEvidence, allLessons, dropLesson, openLesson } from './lessons.js'
import { environmentOf } from './steps.js'
import { watchForTwins } from './twins.js'

/** The lesson of a call that a person flagged: about its one step that changes anything, its file, or all of it. */
function harmfulLesson(knowledge: Knowledge, call: Call, id: string, note: string): Lesson {
  const { parts, whole, steps, name } = dissect(knowledge, call)
  const acts = parts.filter(
    ({ type, step }) => type === 'edit' || (type === 'step' && step && !onlyViews(step.command)),
  )
  const [only] = acts.length === 1 && acts[0]?.step?.command.stdin === undefined ? acts : []
  const blamed = only ?? whole
  const lesson = openLesson(knowledge, call.project, blamed, {
    kind: 'harmful',
    message: note,
    example: oneLine(only?.step ? only.value : summaryOf(call), 200),
    by: only?.step?.head.join(' ') ?? call.tool,
    environment: only?.step && environmentOf(only.step, name),
    basis: 'whole',
  })
  addEvidence(lesson, { id, at: Date.parse(call.timestamp), session: call.session_id, ms: 0, lost: 0 })
  if (only ? only.step : !steps.length && call.tool !== 'Read') watchForTwins(knowledge, lesson)
  return lesson
}

export function learnFeedback(knowledge: Knowledge, { data }: RecordOf<'feedback'>): void {
  const { action, target, note = '', call } = data
  if (action === 'mute') knowledge.muted.add(target)
  else if (action === 'unmute') knowledge.muted.delete(target)
  else if (action === 'flag') {
    const id = call ? harmfulLesson(knowledge, call, target, oneLine(note, 200)).id : target
    knowledge.flagged.set(id, note)
    knowledge.muted.delete(id)
  } else {
    knowledge.flagged.delete(target)
    const harmful = allLessons(knowledge).find(({ id, kind }) => id === target && kind === 'harmful')
    if (harmful) dropLesson(knowledge, harmful)
  }
}
