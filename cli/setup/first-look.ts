// What `init` ends with: the repeats in the history that it has imported, the rules that wait, and the recipes found.

import { type Client, connect } from '../../client/connect.js'
import type { RankedLessons } from '../../stats/schema.js'
import { projectOf } from '../../toolcall/project.js'
import { projectName } from '../../toolcall/project-name.js'
import { oneLine, quoted } from '../../toolcall/quote.js'
import type { RecipeList } from '../../toolcall/recipe.js'
import { plural } from '../../toolcall/text.js'
import { replayHistory } from '../replay.js'
import { here } from './hook-files.js'

const TOP_REPEATS = 3
const TOP_PROJECTS = 3

async function repeatsIn(client: Client) {
  const { lessons } = await client.get<RankedLessons>('/stats/lessons', { show: 'recurring', limit: TOP_REPEATS })
  const { repeats, repeatsCaught, repeatsStopped } = await replayHistory()
  const top = lessons.map(({ id, subject, message, occurrences, remedy }) => ({
    id,
    subject,
    message,
    occurrences,
    remedy,
  }))
  return { repeats, stopped: repeatsStopped, warned: repeatsCaught - repeatsStopped, top }
}

/** This project's recipes, or else those of the projects that were worked on last. */
async function recipesIn(client: Client) {
  const found = (await client.get<RecipeList>('/recipes')).recipes.filter(
    ({ left_out }) => !left_out || left_out === 'documented',
  )
  const own = found.filter(({ project }) => project === projectOf(process.cwd()).id)
  const latest = found.toSorted((a, b) => (b.last_worked ?? '').localeCompare(a.last_worked ?? ''))
  const projects = [...new Set((own.length ? own : latest).map(({ project }) => project))].slice(0, TOP_PROJECTS)
  return { shown: projects.flatMap((name) => found.filter(({ project }) => project === name)), total: found.length }
}

function describeRecipes({ shown, total }: Awaited<ReturnType<typeof recipesIn>>): string[] {
  const projects = [...new Set(shown.map(({ project }) => project))]
  return [
    ...projects.flatMap((name) => [
      `How ${oneLine(projectName(name, projects))} works, from its history:`,
      ...shown.filter(({ project }) => project === name).map(({ description }) => `  ${description}`),
    ]),
    ...(total > shown.length
      ? [`${plural(total - shown.length, 'more recipe')}: \`advisor recipes --everywhere\`.`]
      : []),
  ]
}

export async function firstLook(hasImported: boolean) {
  const client = await connect()
  const { waiting } = await client.get<{ waiting: number }>('/rules/waiting', { root: here().root })
  const history = hasImported ? await repeatsIn(client) : undefined
  return { history, waitingRules: waiting, recipes: await recipesIn(client) }
}

export function describeFirstLook({ history, waitingRules, recipes }: Awaited<ReturnType<typeof firstLook>>): string[] {
  const lines = history?.repeats
    ? [
        `Your agents repeated a mistake ${plural(history.repeats, 'time')}. Advisor would have stopped ${history.stopped} of them, and warned of ${history.warned} more.`,
        ...history.top.flatMap(({ subject, message, occurrences, remedy }) => [
          `  ${occurrences}× ${oneLine(subject, 80)}${message && `: ${quoted(message, 80)}`}`,
          ...(remedy ? [`     What worked: ${oneLine(remedy, 100)}`] : []),
        ]),
      ]
    : history
      ? ['The history shows no repeated mistake.']
      : []
  const rules = `${plural(waitingRules, 'proposed rule')} ${waitingRules === 1 ? 'waits' : 'wait'} for you: \`advisor rules suggest\`.`
  return [...lines, ...(waitingRules ? [rules] : []), ...describeRecipes(recipes)]
}
