import { z } from 'zod'
import { assess, emptyLearnedState, handoff, latestSession, learn, listLessons } from '../../advisor/index.js'
import { paced } from '../../store/pace.js'
import { assessmentSchema } from '../../toolcall/assessment.js'
import { nameSchema, proposalSchema, timestampSchema } from '../../toolcall/call.js'
import { Fault } from '../../toolcall/fault.js'
import { feedbackRequestSchema, handoffSchema, lessonListSchema } from '../../toolcall/lesson.js'
import { placeCall } from '../../toolcall/project.js'
import { oneLine } from '../../toolcall/quote.js'
import { recipeListSchema } from '../../toolcall/recipe.js'
import { giveFeedback, giveRecipeFeedback } from '../data/feedback.js'
import { followRemote } from '../data/follow-remote.js'
import { DISK, probesFor } from '../hooks/probes.js'
import type { Daemon } from '../state/daemon.js'
import { type App, gives, takes } from './routing.js'

const listQuerySchema = z.object({
  project: nameSchema.optional(),
  all: z.enum(['true', 'false']).optional(),
  limit: z.coerce.number().int().positive().optional(),
  at: timestampSchema.optional(),
})

export function lessonRoutes(app: App, daemon: Daemon): void {
  const { memory } = daemon

  app.openapi(
    {
      method: 'post',
      path: '/assess',
      summary: 'What history says about a call. Records nothing, and runs no gates.',
      request: takes(proposalSchema),
      responses: gives('The assessment', assessmentSchema),
    },
    async (c) => {
      const proposal = c.req.valid('json')
      if (!proposal.project) followRemote(daemon, proposal.cwd)
      const call = placeCall(proposal)
      await memory.settled(call.project)
      return c.json(await assess(memory.learned, call, probesFor(daemon, call.cwd)), 200)
    },
  )

  app.openapi(
    {
      method: 'get',
      path: '/lessons',
      summary: 'The lessons in force, gravest first. `all` adds those that are retired, faded or too weak to warn on.',
      request: { query: listQuerySchema },
      responses: gives('The lessons, and how many there are without the limit', lessonListSchema),
    },
    async (c) => {
      const { project, all, limit, at = new Date().toISOString() } = c.req.valid('query')
      await memory.settled(project)
      const lessons = listLessons(memory.learned, { project, now: at, all: all === 'true', probes: DISK })
      return c.json({ lessons: lessons.slice(0, limit), total: lessons.length }, 200)
    },
  )

  app.openapi(
    {
      method: 'post',
      path: '/feedback',
      summary: 'Mutes a lesson or a recipe, or flags a lesson or a call as harmful, or takes either back.',
      request: takes(feedbackRequestSchema),
      responses: gives(
        'The lessons or the recipe that it changed',
        lessonListSchema.extend({ recipes: recipeListSchema.shape.recipes.optional() }),
      ),
    },
    async (c) => {
      await memory.settled()
      const recipes = giveRecipeFeedback(daemon, c.req.valid('json'))
      if (recipes) return c.json({ lessons: [], total: 0, recipes }, 200)
      const lessons = giveFeedback(daemon, c.req.valid('json'))
      return c.json({ lessons, total: lessons.length }, 200)
    },
  )

  app.openapi(
    {
      method: 'get',
      path: '/handoff',
      summary: "What failed in a session, by default a project's latest, as Markdown.",
      request: { query: z.object({ session_id: nameSchema.optional(), project: nameSchema.optional() }) },
      responses: gives('The summary, which is empty when nothing failed', handoffSchema),
    },
    async (c) => {
      await memory.settled()
      const { project, session_id = latestSession(memory.learned, project) } = c.req.valid('query')
      if (session_id === undefined) return c.json({ text: '' }, 200)
      if (memory.learned.sessions.has(session_id))
        return c.json({ session_id, text: handoff(memory.learned, session_id) }, 200)
      // Only recent sessions are kept in memory.
      const learned = emptyLearnedState()
      await paced(daemon.store.select({ type: 'observation', session_id }), (record) =>
        learn(learned, { ...record, amends: undefined }),
      )
      if (!learned.sessions.size)
        throw new Fault(
          'not_found',
          `No call has the session ${oneLine(session_id)}. \`advisor search --json\` shows sessions.`,
          404,
        )
      return c.json({ session_id, text: handoff(learned, session_id) }, 200)
    },
  )
}
