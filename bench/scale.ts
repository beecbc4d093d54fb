// Advice, search, start and memory on 100,000 and 1,000,000 observations.
// npm run bench -- scale --stores DIR [--histories DIR] [--sizes 100000,1000000]
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { parseArgs } from 'node:util'
import { spawnDaemon } from '../client/spawn.js'
import { answers, request, waitUntil } from '../client/transport.js'
import { loadEmbedder } from '../indexer/embedder.js'
import { settingsSchema } from '../settings/schema.js'
import { nearest } from '../store/table.js'
import { DEFAULT_HISTORIES, proposalOf, readHistories, sample } from './support/histories.js'
import { machine, round, summarise, timed, timeEach } from './support/measure.js'
import { rig } from './support/rig.js'
import { largeStores } from './support/stores.js'
import { openVectors } from './support/vectors.js'

/** As many as a search of ten results asks the table for. */
const CANDIDATES = 60

const { values } = parseArgs({
  options: {
    stores: { type: 'string' },
    histories: { type: 'string', default: DEFAULT_HISTORIES },
    sizes: { type: 'string', default: '100000,1000000' },
  },
})
if (!values.stores)
  throw new Error('Name a folder for the stores with --stores. They take 20 minutes to build, and are kept.')
const sizes = values.sizes.split(',').map(Number)
const history = readHistories(values.histories)
const proposals = sample(history, 3000).map(proposalOf)
const described = history.filter(({ parameters }) => parameters.command && parameters.description)
const queries = [...new Map(sample(described, 300).map((call) => [call.parameters.description, call])).values()]
await largeStores(values.stores, history, sizes)

/** From spawning the process, as a hook does, to the first assessment. */
async function timeStart(advisor) {
  const ms = await timed(async () => {
    spawnDaemon(advisor.paths)
    await waitUntil(() => answers(advisor.paths, 1000), 60_000)
    await request(advisor.paths, 'POST', '/assess', { body: proposals[0] })
  })
  advisor.stop()
  return ms
}

async function recallAt10(paths) {
  const embedder = await loadEmbedder({ models: paths.models, name: settingsSchema.parse({}).embeddings.model })
  const table = await openVectors(paths)
  let found = 0
  const asked = sample(queries, 50)
  for (const { parameters } of asked) {
    const vector = await embedder.embed(parameters.description)
    const exact = await table
      .vectorSearch(vector)
      .distanceType('cosine')
      .bypassVectorIndex()
      .select(['_distance'])
      .limit(10)
      .toArray()
    // By distance, since rows that share a text tie.
    const tenth = 1 - exact.at(-1)._distance - 1e-5
    found += (await nearest(table, vector, {}, CANDIDATES)).slice(0, 10).filter(({ score }) => score >= tenth).length
  }
  return round(found / asked.length / 10)
}

const figures = {}
for (const size of sizes) {
  const advisor = rig({ folder: join(values.stores, String(size)) })
  // The first start after a new build relearns the journal.
  advisor.start()
  await advisor.learned()
  await advisor.indexed()
  advisor.stop()
  const starts = []
  for (let run = 0; run < 5; run++) starts.push(await timeStart(advisor))

  advisor.start()
  await waitUntil(async () => (await advisor.send('GET', '/status')).model === 'ready', 60_000)
  await sleep(2000)
  const search = (filters) => (call) =>
    advisor.send('POST', '/search', {
      query: `${call.parameters.description}${filters ? '.' : ''}`,
      filters: filters?.(call),
    })
  const assess = await timeEach(proposals, (proposal) => advisor.send('POST', '/assess', proposal))
  const everywhere = await timeEach(queries, search())
  const inProject = await timeEach(
    queries,
    search(({ project }) => ({ project })),
  )
  await sleep(15_000)
  const awake = advisor.usage()
  await sleep(285_000)
  const rested = advisor.usage()
  await sleep(10_000)
  figures[size] = {
    'start to first advice, p50 ms': summarise(starts).p50,
    '/assess p50 ms': assess.p50,
    '/assess p99 ms': assess.p99,
    '/search p50 ms': everywhere.p50,
    '/search in a project p50 ms': inProject.p50,
    'memory while in use, MB': awake.megabytes,
    'memory after five idle minutes, MB': rested.megabytes,
    'CPU ms in 10 idle seconds': advisor.usage().cpuMs - rested.cpuMs,
    'disk, bytes each': Math.round(advisor.disk().bytes / size),
  }
  advisor.stop()
  figures[size]['recall@10'] = await recallAt10(advisor.paths)
}
console.log(machine())
console.table(
  Object.fromEntries(
    Object.keys(figures[sizes[0]]).map((name) => [
      name,
      Object.fromEntries(sizes.map((size) => [size, figures[size][name]])),
    ]),
  ),
)
