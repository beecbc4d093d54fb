import { isAbsolute } from 'node:path'
import { z } from 'zod'
import { ruleBriefing } from '../../rules/index.js'
import { briefingSchema } from '../../toolcall/assessment.js'
import { nameSchema, timestampSchema } from '../../toolcall/call.js'
import { NO_PROJECT, projectOf } from '../../toolcall/project.js'
import { recipeListSchema } from '../../toolcall/recipe.js'
import { followRemote } from '../data/follow-remote.js'
import { recipesAt, startOf } from '../data/recipes.js'
import { learnedBriefing } from '../hooks/briefing.js'
import type { Daemon } from '../state/daemon.js'
import { recipes } from '../state/projections.js'
import { type App, gives } from './routing.js'

const placeSchema = z.object({
  project: nameSchema.optional(),
  /** The folder that the session starts in. It names the project, unless `project` does. */
  cwd: nameSchema.refine(isAbsolute, 'must be an absolute path').optional(),
})

export function briefingRoutes(app: App, daemon: Daemon): void {
  app.openapi(
    {
      method: 'get',
      path: '/briefing',
      summary: 'What a new session in a project, or in a folder, is told.',
      request: { query: placeSchema.extend({ at: timestampSchema.optional() }) },
      responses: gives('The briefing', briefingSchema),
    },
    async (c) => {
      const { cwd, project = cwd ? projectOf(cwd).id : NO_PROJECT, at } = c.req.valid('query')
      followRemote(daemon, cwd)
      await daemon.memory.settled(project)
      const start = startOf(daemon, project, cwd, at)
      const learned = learnedBriefing(daemon, start, at)
      return c.json(
        { ...learned, text: [ruleBriefing(start.rules).text, learned.text].filter(Boolean).join('\n\n') },
        200,
      )
    },
  )

  app.openapi(
    {
      method: 'get',
      path: '/recipes',
      summary: "How a project's jobs are done, or every project's. Those without `left_out` are briefed.",
      request: { query: placeSchema },
      responses: gives('The recipes, in the order of a briefing', recipeListSchema),
    },
    async (c) => {
      const { cwd, project = cwd && projectOf(cwd).id } = c.req.valid('query')
      followRemote(daemon, cwd)
      await daemon.memory.settled(project)
      const projects = project ? [project] : [...daemon.projections.get(recipes).projects.keys()].reverse()
      const found = projects.flatMap((name) => recipesAt(daemon, startOf(daemon, name, cwd)))
      return c.json({ recipes: found, total: found.length }, 200)
    },
  )
}
