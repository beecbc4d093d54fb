import { homedir, userInfo } from 'node:os'
import { basename } from 'node:path'
import { z } from 'zod'
import { orElse } from '../../platform/or-else.js'
import { isRecorded } from '../../settings/recording.js'
import { outgoingRequestSchema, outgoingSchema, withdrawalSchema } from '../../team/exchange-format.js'
import { projectsOf, teamOf } from '../../team/membership.js'
import { outgoing } from '../../team/outgoing.js'
import type { Person } from '../../team/portable.js'
import { takeIn, withdraw } from '../data/team-records.js'
import { scheduleSync } from '../process/team-schedule.js'
import type { Daemon } from '../state/daemon.js'
import { socketOnly } from './access.js'
import { type App, gives, takes } from './routing.js'

function currentPerson(): Person {
  const home = homedir()
  // A container's user may have no entry.
  return { home, login: orElse(basename(home), () => userInfo().username) }
}

/** The daemon's half of `advisor sync`. It alone decides which projects take part. */
export function teamRoutes(app: App, daemon: Daemon): void {
  scheduleSync(daemon)
  const projects = () => projectsOf(teamOf(daemon.paths))

  app.openapi(
    {
      method: 'post',
      path: '/team/outgoing',
      summary:
        "Given the ids in the user's team table, the rows that it lacks and the ids to withdraw. Changes nothing.",
      request: takes(outgoingRequestSchema),
      responses: gives('The changes', outgoingSchema),
    },
    async (c) => {
      // In turn with erasing, so that nothing leaves that is being forgotten.
      const changes = await daemon.maintain(async () => {
        await daemon.memory.settled()
        const source = { store: daemon.store, learned: daemon.memory.learned, person: currentPerson() }
        return outgoing(source, projects(), c.req.valid('json').shared)
      })
      return c.json(changes, 200)
    },
  )

  // The sync has checked and redacted these itself, so that it uses a second core.
  app.post('/team/incoming', socketOnly, async (c) => {
    const recorded = projects().filter((project) => isRecorded(daemon.settings(), { project }))
    const { calls, isBulk } = await c.req.json()
    return c.json(await takeIn(daemon, calls, new Set(recorded), isBulk))
  })

  app.openapi(
    {
      method: 'post',
      path: '/team/withdrawals',
      summary: "Erases other members' records, by row, table or project. Never the user's own.",
      request: takes(withdrawalSchema),
      responses: gives('They are erased', z.object({ erased: z.number() })),
    },
    async (c) => c.json({ erased: await withdraw(daemon, c.req.valid('json')) }, 200),
  )
}
