import { z } from 'zod'
import { lessonOf } from '../../advisor/index.js'
import { search } from '../../indexer/search.js'
import { statedOutcome } from '../../observer/errors/stops.js'
import { failedStepText } from '../../observer/steps/index.js'
import { Fault } from '../../toolcall/fault.js'
import { type Observation, observationSchema, reportSchema } from '../../toolcall/observation.js'
import { fileOf } from '../../toolcall/parameters.js'
import { searchRequestSchema, searchResponseSchema } from '../../toolcall/search.js'
import { record } from '../data/record.js'
import type { Daemon } from '../state/daemon.js'
import { type App, gives, takes } from './routing.js'

const recordedSchema = z.object({ id: z.string() })

/** An observation as people are shown it. */
export const shown = ({ memory }: Daemon, observation: Observation) => ({
  ...observation,
  file: fileOf(observation),
  lessons_learned: observation.lessons_learned ?? lessonOf(memory.learned, observation)?.description,
})

function fixOf({ memory }: Daemon, observation: Observation) {
  const pattern = observation.outcome === 'SUCCESS' ? undefined : lessonOf(memory.learned, observation)
  return pattern?.remedy && pattern.remedy_evidence
    ? { id: pattern.remedy_evidence, remedy: pattern.remedy }
    : undefined
}

export function observationRoutes(app: App, daemon: Daemon): void {
  app.openapi(
    {
      method: 'post',
      path: '/observations',
      summary: 'Records a finished call. The same id and outcome again changes nothing; another outcome amends it.',
      request: takes(reportSchema),
      responses: gives('It is in the journal, and the lessons have taken it in', recordedSchema),
    },
    (c) => {
      const report = c.req.valid('json')
      return c.json({ id: record(daemon, { ...report, outcome: statedOutcome(report) }).id }, 200)
    },
  )

  app.openapi(
    {
      method: 'get',
      path: '/observations/{id}',
      summary: 'One stored call.',
      request: { params: recordedSchema },
      responses: gives('The observation', observationSchema),
    },
    (c) => {
      const observation = daemon.store.observation(c.req.valid('param').id)
      if (!observation) throw new Fault('not_found', 'No observation has this id. `advisor search` shows ids.', 404)
      return c.json(shown(daemon, observation), 200)
    },
  )

  app.openapi(
    {
      method: 'post',
      path: '/search',
      summary: 'Past calls by meaning, keywords and recency.',
      request: takes(searchRequestSchema),
      responses: gives('The best matches first, then the nearest guesses', searchResponseSchema),
    },
    async (c) => {
      const found = await search(daemon.indexer, c.req.valid('json'), Date.now())
      daemon.indexer.hurryIfBehind()
      const results = found.results.map((result) => ({
        ...result,
        observation: shown(daemon, result.observation),
        failed_step: failedStepText(result.observation),
        fixed_by: fixOf(daemon, result.observation),
      }))
      return c.json({ ...found, results }, 200)
    },
  )
}
