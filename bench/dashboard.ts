// How long the dashboard takes to load in Chromium, against the same page on a store of a hundred calls.
// npm run bench -- dashboard [--histories DIR] [--size 100000] [--runs 5] [--keep DIR]
import { appendFileSync, existsSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { launchChromium } from '../scripts/chromium.mjs'
import { serialiseRecord } from '../store/records.js'
import { DEFAULT_HISTORIES, readHistories, stretched } from './support/histories.js'
import { machine, round, summarise, timed } from './support/measure.js'
import { rig } from './support/rig.js'

const { values } = parseArgs({
  options: {
    histories: { type: 'string', default: DEFAULT_HISTORIES },
    size: { type: 'string', default: '100000' },
    runs: { type: 'string', default: '5' },
    keep: { type: 'string' },
  },
})

/** Each call also gets a decision, as in a store that hooks have filled. */
function stocked(size, folder) {
  const product = rig({ folder, embeddings: false })
  if (existsSync(product.paths.journal)) return product
  const reports = [...stretched(readHistories(values.histories), size)]
  product.import(reports)
  product.stop()
  const decisions = reports.map(({ id, timestamp, session_id, project, tool }, index) => {
    const data = { id, timestamp, session_id, project, tool, summary: tool, decision: 'allow', ran: [], verdicts: [] }
    return serialiseRecord({ type: 'decision', at: timestamp, data: { ...data, duration_ms: (index % 97) / 10 } })
  })
  appendFileSync(product.paths.journal, decisions.join(''))
  return product
}

/** From the start of navigation until the figures and the lessons are shown, in a browser that has never seen the page. */
async function load(browser, product) {
  product.start()
  const { url } = product.cli('dashboard')
  const page = await browser.newPage()
  const profiler = await page.context().newCDPSession(page)
  await profiler.send('Performance.enable', { timeDomain: 'threadTicks' })
  const before = product.usage().cpuMs
  await page.goto(url, { waitUntil: 'commit' })
  const isDrawn = () =>
    document.querySelector('.headlines') && !document.querySelector('main [role=status]') && performance.now()
  const wall = await (await page.waitForFunction(isDrawn, undefined, { timeout: 120_000 })).jsonValue()
  const daemon = product.usage().cpuMs - before
  const { metrics } = await profiler.send('Performance.getMetrics')
  await page.close()
  return { wall, 'daemon CPU': daemon, 'page CPU': 1000 * metrics.find(({ name }) => name === 'TaskDuration').value }
}

/** The longest that any other request, such as a hook's, waits while the page's figures are worked out. */
async function longestWait(product) {
  let loading = true
  const requests = ['/stats', '/stats/lessons', '/projects'].map((path) => product.send('GET', path))
  const loaded = Promise.all(requests).finally(() => {
    loading = false
  })
  const waits = []
  while (loading) waits.push(await timed(() => product.send('GET', '/health')))
  await loaded
  return { wall: Math.max(...waits) }
}

const products = { small: stocked(100), large: stocked(Number(values.size), values.keep) }
const snapshotOf = ({ paths }) => join(paths.derived, 'projections.bin')
const times = {}
const note = (name, figures) => {
  times[name] = [...(times[name] ?? []), figures]
}

const browser = await launchChromium()
for (const product of Object.values(products)) {
  product.start()
  await product.indexed()
  await product.send('GET', '/stats/lessons')
  await load(browser, product)
}
for (let run = 0; run < Number(values.runs); run++) {
  for (const [size, product] of Object.entries(products)) {
    product.stop()
    note(`${size}: first load after a daemon start`, await load(browser, product))
    note(`${size}: later load`, await load(browser, product))
    note(`${size}: longest wait of another request`, await longestWait(product))
  }
}
const { large } = products
large.stop()
const snapshotBytes = statSync(snapshotOf(large)).size
rmSync(snapshotOf(large))
note('large: first load without a snapshot', await load(browser, large))
await browser.close()

console.log(`${machine()}; ${values.size} calls, each with a decision; snapshot ${round(snapshotBytes / 1e6)} MB`)
const medians = (runs) =>
  Object.fromEntries(Object.keys(runs[0]).map((figure) => [figure, summarise(runs.map((run) => run[figure])).p50]))
console.log('Median milliseconds:')
console.table(Object.fromEntries(Object.entries(times).map(([name, runs]) => [name, medians(runs)])))
