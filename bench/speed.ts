// Import, start, advice and upgrade on a large store, in turns with an earlier build.
// npm run bench -- speed [--release BUILT_CHECKOUT] [--size N] [--histories DIR]
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { parseArgs } from 'node:util'
import { answers, request, waitUntil } from '../client/transport.js'
import { removeSnapshots } from '../store/snapshot.js'
import { DEFAULT_HISTORIES, proposalOf, readHistories, sample, stretched } from './support/histories.js'
import { besideRelease, machine, round, summarise, timed } from './support/measure.js'
import { rigs } from './support/rig.js'

const STARTS = 7
const PROPOSALS = 3000
const PROPOSALS_IN_A_TURN = 100
const WAIT_MS = 600_000

const { values } = parseArgs({
  options: {
    histories: { type: 'string', default: DEFAULT_HISTORIES },
    size: { type: 'string', default: '100000' },
    release: { type: 'string' },
  },
})
const size = Number(values.size)
const history = readHistories(values.histories)
const reports = [...stretched(size < history.length ? sample(history, size) : history, size)]
const proposals = sample(reports, PROPOSALS).map(proposalOf)

const calls = new Map()
for (const { project } of reports) calls.set(project, (calls.get(project) ?? 0) + 1)
/** A mistake in the project with the most calls, which is the slowest to relearn. */
const [[project]] = [...calls].sort((a, b) => b[1] - a[1])
const mistake = { project, tool: 'Bash', parameters: { command: 'gh pr diff 71 --stat' } }

function expectWarning({ riskLevel }) {
  if (riskLevel === 'LOW') throw new Error('The daemon answered without its lessons.')
}

/** From spawning the process, as a hook does, to the warning about that mistake. Then it stops the daemon. */
async function timeToAdvice({ program, paths, env }) {
  const began = performance.now()
  const daemon = spawn(process.execPath, [join(dirname(program), 'daemon.js')], { env, stdio: 'ignore' })
  await waitUntil(() => answers(paths, 1000), WAIT_MS)
  expectWarning(await request(paths, 'POST', '/assess', { body: mistake }))
  const ms = performance.now() - began
  await once(daemon.kill() && daemon, 'exit')
  return ms
}

const builds = rigs(values.release).map((advisor) => ({ advisor, figures: {}, starts: [], assessments: [] }))
for (const { advisor, figures } of builds) {
  advisor.start()
  const stored = advisor.import([...reports, { ...mistake, outcome: 'FAILURE', output: 'unknown flag: --stat' }])
  const seconds = stored + (await timed(() => advisor.send('POST', '/assess', mistake).then(expectWarning))) / 1000
  figures['import until warnings work, s'] = round(seconds)
  const rest = await timed(advisor.learned)
  figures['import until all is learned, s'] = round(seconds + rest / 1000)
  advisor.stop()
}

for (let run = 0; run < STARTS; run++)
  for (const { advisor, starts } of builds) starts.push(await timeToAdvice(advisor))

// Indexing stands back for an import, even an empty one. Otherwise the run would have to wait for every embedding.
const holdIndexing = () => Promise.all(builds.map(({ advisor }) => advisor.send('POST', '/import', {})))
for (const { advisor } of builds) advisor.start()
const isReady = async ({ advisor }) => (await advisor.send('GET', '/status')).model === 'ready'
await waitUntil(async () => (await holdIndexing()) && (await Promise.all(builds.map(isReady))).every(Boolean), WAIT_MS)
for (let second = 0; second < 10; second++) await holdIndexing().then(() => sleep(1000))
for (let first = 0; first < PROPOSALS; first += PROPOSALS_IN_A_TURN) {
  for (const { advisor, assessments } of builds) {
    await holdIndexing()
    for (const proposal of proposals.slice(first, first + PROPOSALS_IN_A_TURN))
      assessments.push(await timed(() => advisor.send('POST', '/assess', proposal)))
  }
}
for (const { advisor } of builds) advisor.stop()

for (const { advisor, figures, starts, assessments } of builds) {
  figures['start to first advice, p50 ms'] = summarise(starts).p50
  figures['/assess p50 ms'] = summarise(assessments).p50
  figures['/assess p99 ms'] = summarise(assessments).p99
  // A new build can use neither the saved lessons nor the compiled code.
  removeSnapshots(advisor.paths.derived, /(?<!catalog)\.bin$/)
  rmSync(join(dirname(advisor.program), 'daemon.v8'), { force: true })
  figures['upgrade to first advice, s'] = round((await timeToAdvice(advisor)) / 1000)
}
console.log(`${size} observations, ${calls.get(project)} in the largest project; ${machine()}`)
console.table(besideRelease(...builds.map(({ figures }) => figures)))
