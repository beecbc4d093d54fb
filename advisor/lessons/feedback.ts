import { onlyViews } from '../../commands/programs.js'
import type { Feedback, RecordOf } from '../../store/records.js'
import type { Call } from '../../toolcall/call.js'
import { summaryOf } from '../../toolcall/parameters.js'
import { oneLine } from '../../toolcall/quote.js'
import { parseCall } from '../parts/parsed-call.js'
import { MAX_LABEL } from '../parts/part.js'
import { environmentOf, launchedBy } from '../parts/steps.js'
import { watchForEquivalents } from './equivalent-calls.js'
import { noteFormerId } from './former-ids.js'
import { groupOf, lessonById } from './groups.js'
import type { LearnedState } from './learned-state.js'
import { dropLesson, lessonAt, lessonWithId, openLesson } from './lesson.js'
import type { Lesson } from './lesson-fields.js'
import { addEvidence } from './tally.js'

/** The lesson of a call that a person flagged: about its one step that changes anything, its file, or all of it. */
function lessonOfFlaggedCall(learned: LearnedState, call: Call, id: string, note: string): Lesson {
  const parsed = parseCall(learned, call)
  const { parts, whole, steps, name } = parsed
  const acts = parts.filter(
    ({ type, step }) => type === 'edit' || (type === 'step' && step && !onlyViews(step.command)),
  )
  const [only] = acts.length === 1 && acts[0]?.step?.command.stdin === undefined ? acts : []
  const blamed = only ?? whole
  // A refusal or a failure that is known already stays as it is, and so outlasts `flag --remove`.
  const known = lessonAt(learned, call.project, blamed.key)
  const lesson =
    known && known.kind !== 'harmful'
      ? known
      : openLesson(learned, call.project, blamed, {
          kind: 'harmful',
          message: oneLine(note, MAX_LABEL),
          example: oneLine(only?.step ? only.value : summaryOf(call), MAX_LABEL),
          by: only?.step?.head.join(' ') ?? call.tool,
          launched: only?.step && launchedBy(only.step),
          environment: only?.step && environmentOf(only.step, name),
          basis: 'whole',
        })
  if (lesson.kind === 'harmful')
    addEvidence(lesson, { id, at: Date.parse(call.timestamp), session: call.session_id, ms: 0, lost: 0 })
  learned.flaggedCalls.set(id, lesson.id)
  noteFormerId(learned, lesson, blamed, parsed)
  if (only ? only.step : !steps.length && call.tool !== 'Read') watchForEquivalents(learned, lesson)
  return lesson
}

/** All ids under which feedback on a lesson may have been given. */
export function idsOf(learned: LearnedState, lesson: Lesson): string[] {
  const ids = groupOf(learned, lesson).map(({ id }) => id)
  return [...ids, ...[...learned.aliases].flatMap(([former, id]) => (ids.includes(id) ? [former] : []))]
}

function unflag(learned: LearnedState, id: string): void {
  learned.flagged.delete(id)
  for (const [call, lessonId] of learned.flaggedCalls) if (lessonId === id) learned.flaggedCalls.delete(call)
  const lesson = lessonWithId(learned, id)
  if (lesson?.kind === 'harmful') dropLesson(learned, lesson)
}

function apply(learned: LearnedState, { action, target, note = '', call }: Feedback): void {
  const lesson =
    call && action === 'flag' ? lessonOfFlaggedCall(learned, call, target, note) : lessonById(learned, target)
  const id = lesson?.id ?? target
  const ids = lesson ? idsOf(learned, lesson) : [target]
  if (action === 'mute') learned.muted.add(id)
  else if (action === 'unflag') for (const each of ids) unflag(learned, each)
  else for (const each of ids) learned.muted.delete(each)
  if (action === 'flag') learned.flagged.set(id, note)
}

export function learnFeedback(learned: LearnedState, { data }: RecordOf<'feedback'>): void {
  // A clone that took another remote has a copy of each lesson.
  const copy = learned.places.has(data.target) && learned.aliases.get(data.target)
  if (copy && lessonWithId(learned, copy)?.scope !== lessonWithId(learned, data.target)?.scope)
    apply(learned, { ...data, target: copy })
  apply(learned, data)
}
