import { z } from 'zod'
import { assess, briefing } from '../../advisor/advisor.js'
import { assessmentSchema, briefingSchema } from '../../toolcall/assessment.js'
import { nameSchema, proposalSchema, timestampSchema } from '../../toolcall/call.js'
import { NO_PROJECT, placeCall } from '../../toolcall/project.js'
import { sanitiseCall } from '../../toolcall/sanitise.js'
import type { Daemon } from '../daemon.js'
import { probesFor } from '../probes.js'
import { type App, gives, takes } from '../routing.js'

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
      const call = sanitiseCall(placeCall(c.req.valid('json')))
      await memory.settled()
      return c.json(await assess(memory.knowledge, call, probesFor(daemon, call.cwd)), 200)
    },
  )

  app.openapi(
    {
      method: 'get',
      path: '/briefing',
      summary: 'What a new session in a project is told.',
      request: { query: z.object({ project: nameSchema.default(NO_PROJECT), at: timestampSchema.optional() }) },
      responses: gives('The briefing', briefingSchema),
    },
    async (c) => {
      const { project, at = new Date().toISOString() } = c.req.valid('query')
      await memory.settled()
      return c.json(briefing(memory.knowledge, project, at, probesFor(daemon)), 200)
    },
  )
}
