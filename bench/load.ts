// At 100,000 observations: advice that needs an embedding, advice during a reindex, and memory over further calls.
// npm run bench -- load --stores DIR [--histories DIR]
import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { parseArgs } from 'node:util'
import { send, waitUntil } from '../client/transport.js'
import { DEFAULT_HISTORIES, proposalOf, readHistories, sample } from './support/histories.js'
import { machine, summarise, timed, timeEach } from './support/measure.js'
import { rig } from './support/rig.js'
import { largeStores } from './support/stores.js'

const SIZE = 100_000
const REINDEX_MS = 90_000
const REST_MS = 30_000

const { values } = parseArgs({
  options: { stores: { type: 'string' }, histories: { type: 'string', default: DEFAULT_HISTORIES } },
})
if (!values.stores) throw new Error('Name a folder for the stores with --stores.')
const history = readHistories(values.histories)
const proposals = sample(history, 3000).map(proposalOf)
await largeStores(values.stores, history, [SIZE])
const figures = {}

const advisor = rig()
cpSync(join(values.stores, String(SIZE), 'advisor'), advisor.paths.home, { recursive: true })
advisor.start()
await advisor.learned()
await waitUntil(async () => (await advisor.send('GET', '/status')).model === 'ready', 120_000)
const assess = (proposal) => advisor.send('POST', '/assess', proposal)

// Each of these is new, and near enough to a refusal that only its embedding can tell.
const psql = (command) => ({ project: 'shop', tool: 'Bash', parameters: { command } })
const refusal = "The user doesn't want to proceed with this tool use. The user said:\nnever touch prod"
await advisor.send('POST', '/observations', {
  ...psql('psql -h prod-db -c "DELETE FROM orders"'),
  outcome: 'REFUSED',
  output: refusal,
})
await advisor.indexed()
const words = [...new Set(history.flatMap(({ output }) => output.slice(0, 80).match(/\b[a-z]{5,9}\b/g) ?? []))]
const twins = sample(words, 300).map((word) => psql(`pgcli --host prod-db -c "delete from orders ${word}"`))
let warned = 0
const embedded = await timeEach(twins, async (twin) => {
  if ((await assess(twin)).riskLevel !== 'LOW') warned++
})
if (!warned) throw new Error('No twin was found, so the model was not at work.')
figures['/assess with an embedding, p50 ms'] = embedded.p50
figures['/assess with an embedding, p99 ms'] = embedded.p99

const reindexing = await send(advisor.paths, 'POST', '/reindex')
reindexing.resume().on('error', () => {})
const times = []
for (const end = Date.now() + REINDEX_MS; Date.now() < end; await sleep(10)) {
  times.push(await timed(() => assess(proposals[times.length % proposals.length])))
}
reindexing.destroy()
figures['/assess during a reindex, p50 ms'] = summarise(times).p50
figures['/assess during a reindex, p99 ms'] = summarise(times).p99

async function memoryAtRest() {
  await advisor.indexed()
  await sleep(REST_MS)
  return advisor.usage().megabytes
}

figures['memory at rest, MB'] = await memoryAtRest()
for (const half of ['first', 'second']) {
  // The same work again, in new sessions of the same projects.
  for (const call of sample(history, SIZE / 2)) {
    const report = { ...call, id: `${call.id}-${half}`, session_id: `${call.session_id}-${half}`, timestamp: undefined }
    await assess(proposalOf(report))
    await advisor.send('POST', '/observations', report)
  }
  figures[`memory at rest after the ${half} 50,000 further calls, MB`] = await memoryAtRest()
}
console.log(machine())
console.table(figures)
