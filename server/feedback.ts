import { findLesson, lessonsFrom, summarise } from '../advisor/index.js'
import { callSchema } from '../toolcall/call.js'
import { Fault } from '../toolcall/fault.js'
import type { LessonSummary } from '../toolcall/lesson.js'
import type { Feedback } from '../toolcall/maintenance.js'
import { oneLine } from '../toolcall/quote.js'
import { redact } from '../toolcall/redact.js'
import type { Daemon } from './daemon.js'

/** Journals a person's correction of a lesson or a call, and gives the lessons that it changed. */
export function giveFeedback(daemon: Daemon, { action, target, note }: Feedback): LessonSummary[] {
  const { learned } = daemon.memory
  const lesson = findLesson(learned, target)
  const observation = lesson ? undefined : daemon.store.observation(target)
  if (!lesson && !observation) {
    const hint = '`advisor lessons` and `advisor search` show ids.'
    throw new Fault('not_found', `No lesson or call has the id ${oneLine(target)}. ${hint}`, 404)
  }
  const call = observation && action === 'flag' ? callSchema.parse(observation) : undefined
  const affected = () => (lesson ? [lesson] : lessonsFrom(learned, target))
  const targets = call ? [target] : affected().map(({ id }) => id)
  if (!targets.length)
    throw new Fault(
      'no_lesson',
      `No lesson rests on the call ${oneLine(target)}, so there is nothing to ${action}.`,
      404,
    )

  const at = new Date().toISOString()
  daemon.append(
    targets.map((id) => ({ type: 'feedback', at, data: { action, target: id, note: note && redact(note), call } })),
  )
  return affected()
    .filter(({ id }) => !call || learned.flagged.has(id))
    .map((one) => summarise(learned, one, at))
}
