import { findLesson, lessonsFrom, summarise } from '../../advisor/index.js'
import { redact } from '../../secrets/redact.js'
import { callSchema } from '../../toolcall/call.js'
import { Fault } from '../../toolcall/fault.js'
import type { LessonSummary } from '../../toolcall/lesson.js'
import type { Feedback } from '../../toolcall/maintenance.js'
import { oneLine } from '../../toolcall/quote.js'
import type { Recipe } from '../../toolcall/recipe.js'
import type { Daemon } from '../state/daemon.js'
import { recipeWithId } from './recipes.js'

/** Why an action could not take effect on a lesson. Doing a thing twice, or taking back what was not done, is fine. */
function obstacleTo(action: Feedback['action'], { id, kind, actions, muted, flagged }: LessonSummary) {
  if (actions.includes(action)) return undefined
  if (action === 'mute' && !muted)
    return flagged
      ? `Lesson ${id} is flagged as harmful, and muting would end that. Run \`advisor flag --remove ${id}\` first.`
      : `Lesson ${id} says nothing that could be muted.`
  if (action !== 'flag' || flagged) return undefined
  return kind === 'gate'
    ? `Lesson ${id} only counts what a gate stopped, so a flag would change nothing. \`advisor gates\` shows the gate's mode.`
    : `Lesson ${id} matches no call beforehand, so a flag would change nothing. Flag one of its calls: \`advisor show ${id}\` lists them.`
}

/** Journals a person's correction of a recipe, and gives the recipe. Nothing where the id is no recipe's. */
export function giveRecipeFeedback(daemon: Daemon, { action, target }: Feedback): Recipe[] | undefined {
  if (!recipeWithId(daemon, target)) return undefined
  if (action !== 'mute' && action !== 'unmute')
    throw new Fault(
      'no_effect',
      `${target} is a recipe, which can be muted or forgotten. To flag its command, flag one of its calls: \`advisor show ${target}\` lists them.`,
      409,
    )
  daemon.append([{ type: 'feedback', at: new Date().toISOString(), data: { action, target } }])
  return [recipeWithId(daemon, target) ?? []].flat()
}

/** Journals a person's correction of a lesson or a call, and gives the lessons that it changed. */
export function giveFeedback(daemon: Daemon, { action, target, note }: Feedback): LessonSummary[] {
  const { learned } = daemon.memory
  const lesson = findLesson(learned, target)
  const observation = lesson ? undefined : daemon.store.observation(target)
  if (!lesson && !observation) {
    const hint = '`advisor lessons`, `advisor recipes` and `advisor search` show ids.'
    throw new Fault('not_found', `No lesson or call has the id ${oneLine(target)}. ${hint}`, 404)
  }
  const at = new Date().toISOString()
  const call = observation && action === 'flag' ? callSchema.parse(observation) : undefined
  const affected = () => (lesson ? [lesson] : lessonsFrom(learned, target)).map((one) => summarise(learned, one, at))
  const lessons = call ? [] : affected()
  if (!call && !lessons.length)
    throw new Fault(
      'no_lesson',
      `No lesson rests on the call ${oneLine(target)}, so there is nothing to ${action}.`,
      404,
    )
  const obstacle = lessons.map((one) => obstacleTo(action, one)).find(Boolean)
  if (obstacle) throw new Fault('no_effect', obstacle, 409)

  const targets = call ? [target] : lessons.map(({ id }) => id)
  daemon.append(
    targets.map((id) => ({ type: 'feedback', at, data: { action, target: id, note: note && redact(note), call } })),
  )
  return affected().filter(({ flagged }) => !call || flagged)
}
