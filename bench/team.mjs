// `node scripts/s3-server.mjs npm run bench -- team [--release BUILT_CHECKOUT] [--size N] [--histories DIR]`:
// a newcomer's first sync, and syncs with nothing new.
// The shared records are the histories' mistakes and the successes that followed them, repeated. None is ever run.

import { randomUUID } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { parseArgs } from 'node:util'
import { isMistake } from '../advisor/index.js'
import { observe } from '../observer/observe.js'
import { sanitiseReport } from '../secrets/sanitise.js'
import { replaceFile } from '../settings/files.js'
import { locationOf } from '../team/location.js'
import { portable } from '../team/portable.js'
import { openStore, publish } from '../team/tables.js'
import { DEFAULT_HISTORIES, readHistories } from './support/histories.js'
import { besideRelease, machine, round, timeEach } from './support/measure.js'
import { rigs } from './support/rig.js'

const { values } = parseArgs({
  options: {
    histories: { type: 'string', default: DEFAULT_HISTORIES },
    size: { type: 'string', default: '100000' },
    release: { type: 'string' },
  },
})
const MEMBERS = 20
const RECORDS = Number(values.size)
const QUIET_SYNCS = 7
const PROJECT = 'example.com/acme/shop'
const MINUTE_MS = 60_000

if (!process.env.ADVISOR_TEST_S3) throw new Error('Run this beside an S3 server: node scripts/s3-server.mjs COMMAND')
const { bucket, region, endpoint, accessKey, secretKey } = JSON.parse(process.env.ADVISOR_TEST_S3)
const keys = { AWS_ACCESS_KEY_ID: accessKey, AWS_SECRET_ACCESS_KEY: secretKey, AWS_SESSION_TOKEN: '' }
Object.assign(process.env, keys)
const team = { store: `s3://${bucket}/${randomUUID()}`, region, endpoint, member: 'newcomer', projects: [PROJECT] }

function realPairs() {
  const reports = readHistories(values.histories)
  const observed = (report) => observe(sanitiseReport(report))
  return reports.flatMap((report, index) => {
    const next = reports[index + 1]
    if (report.outcome !== 'FAILURE' || next?.outcome !== 'SUCCESS') return []
    const pair = [report, next].map(observed)
    if (!isMistake(pair[0]) || pair[1].outcome !== 'SUCCESS') return []
    return [pair.map((call) => ({ outcome: call.outcome, ...portable(call, { home: '/home/dev', login: 'dev' }) }))]
  })
}

async function fillStore() {
  const pairs = realPairs()
  const store = await openStore(await locationOf(team))
  const began = Date.now() - RECORDS * MINUTE_MS
  let bytes = 0
  for (let member = 0; member < MEMBERS; member++) {
    const rows = Array.from({ length: RECORDS / MEMBERS }, (_, index) => {
      const thread = (index >> 1) * MEMBERS + member
      const timestamp = new Date(began + (2 * thread + (index & 1)) * MINUTE_MS).toISOString()
      const call = pairs[thread % pairs.length][index & 1]
      const record = JSON.stringify({ timestamp, session: `${index >> 4}`, thread: `${thread}`, ...call })
      bytes += record.length
      return { id: `${index}`, project: PROJECT, record }
    })
    await publish(store, { name: `member${member}.00000000`, seq: 0, anew: false }, { rows, withdrawn: [] })
  }
  return { distinctPairs: pairs.length, bytesPerRecord: Math.round(bytes / RECORDS) }
}

/** CPU milliseconds of the commands that have ended. Linux only. */
const commandsCpu = () =>
  readFileSync('/proc/self/stat', 'utf8')
    .split(') ')[1]
    .split(' ')
    .slice(13, 15)
    .reduce((sum, ticks) => sum + ticks * 10, 0)

const { distinctPairs, bytesPerRecord } = await fillStore()
const measured = []
for (const newcomer of rigs(values.release, { embeddings: false })) {
  Object.assign(newcomer.env, keys)
  replaceFile(newcomer.paths.config, JSON.stringify({ team }))
  newcomer.start()
  const [began, cpu] = [performance.now(), commandsCpu()]
  const { received, rejected } = newcomer.cli('sync')
  const seconds = () => round((performance.now() - began) / 1000)
  const { total } = await newcomer.send('GET', `/lessons?all=true&project=${PROJECT}`)
  const figures = {
    'first sync until warnings work, s': seconds(),
    'its CPU in the command, s': (commandsCpu() - cpu) / 1000,
    'its CPU in the daemon, s': newcomer.usage().cpuMs / 1000,
    'records received': received,
    lessons: (await newcomer.send('GET', '/lessons?all=true')).total,
    'until all is learned, s': seconds(),
  }
  if (received + rejected !== RECORDS || !total) throw new Error('The sync is incomplete.')
  await newcomer.indexed()
  const quiet = await timeEach(Array(QUIET_SYNCS).fill(), () => newcomer.cli('sync'))
  measured.push({ ...figures, 'a sync with nothing new, ms': quiet.p50 })
  newcomer.stop()
}
console.log(`${RECORDS} records of ${bytesPerRecord} bytes, from ${distinctPairs} pairs of calls; ${machine()}`)
console.table(besideRelease(...measured))
