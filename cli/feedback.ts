import { connect } from '../client/connect.js'
import type { LessonList } from '../toolcall/lesson.js'
import type { Feedback } from '../toolcall/maintenance.js'
import { oneLine } from '../toolcall/quote.js'
import type { RecipeList } from '../toolcall/recipe.js'
import { type JsonFlag, report } from './output.js'

const DONE = { mute: 'Muted', unmute: 'Unmuted', flag: 'Flagged as harmful', unflag: 'No longer flagged' }

/** Records a person's correction, and prints the lessons that it changed. */
export async function sendFeedback(feedback: Feedback, options: JsonFlag): Promise<void> {
  const changed = await (await connect()).post<LessonList & Partial<RecipeList>>('/feedback', feedback)
  report(options, changed, ({ lessons, recipes = [] }) =>
    lessons.length || recipes.length
      ? [...lessons, ...recipes].map(
          ({ id, description }) => `${DONE[feedback.action]}: ${id}  ${oneLine(description, 400)}`,
        )
      : `${DONE[feedback.action]}: ${oneLine(feedback.target)}`,
  )
}
