import { isAbsolute } from 'node:path'
import { z } from 'zod'
import { nameSchema } from '../../toolcall/call.js'
import { forgottenSchema } from '../../toolcall/maintenance.js'
import { forget } from '../data/forget.js'
import { forgetPlanSchema, planOf, tombstonesOfIds, withQuotingRecords } from '../data/forget-plan.js'
import { tombstonesFor } from '../data/forget-scope.js'
import type { Daemon } from '../state/daemon.js'
import { type App, gives, takes } from './routing.js'

const requestSchema = forgottenSchema
  .pick({ ids: true, project: true, before: true })
  .extend({ folder: nameSchema.refine(isAbsolute, 'must be an absolute path').optional() })
  .strict()
  .refine(
    ({ ids, project, folder, before }) => ids?.length || project || folder || before,
    'Name ids, a project or a time.',
  )
  .refine(({ project, folder }) => !(project && folder), 'Name a project by its id or its folder, but not both.')

const resultSchema = z.object({
  forgotten: z.number(),
  /** Whose calls they were, where ids led to more than one project. */
  projects: forgetPlanSchema.shape.projects.optional(),
  /** Other repositories inside the folder, whose calls stay. */
  kept: z.array(z.string()).optional(),
})
export type ForgetResult = z.infer<typeof resultSchema>

async function tombstonesOf(daemon: Daemon, { ids = [], ...scope }: z.infer<typeof requestSchema>) {
  await daemon.projections.current()
  const named = tombstonesOfIds(daemon, ids)
  const isScoped = scope.project || scope.folder || scope.before
  // In turn with reindexing, which gives the rows other numbers.
  const { tombstones = [], kept = [] } = isScoped ? await daemon.maintain(() => tombstonesFor(daemon, scope)) : {}
  return { named, tombstones: withQuotingRecords(daemon, [...named, ...tombstones]), kept }
}

export function forgetRoutes(app: App, daemon: Daemon): void {
  app.openapi(
    {
      method: 'post',
      path: '/forget/plan',
      summary: 'What `/forget` would erase. Changes nothing.',
      request: takes(requestSchema),
      responses: gives('The calls by project, and the lessons that go with them', forgetPlanSchema),
    },
    async (c) => c.json(planOf(daemon, (await tombstonesOf(daemon, c.req.valid('json'))).tombstones), 200),
  )

  app.openapi(
    {
      method: 'post',
      path: '/forget',
      summary:
        "Erases calls from the journal, the index and the disk, for good: by their id or a lesson's, by project, by folder or by age.",
      request: takes(requestSchema),
      responses: gives('They are erased', resultSchema),
    },
    async (c) => {
      const { named, tombstones, kept } = await tombstonesOf(daemon, c.req.valid('json'))
      const projects = named.length ? planOf(daemon, tombstones).projects : []
      const forgotten = await forget(daemon, tombstones)
      return c.json({ forgotten, ...(projects.length > 1 && { projects }), ...(kept.length > 0 && { kept }) }, 200)
    },
  )
}
