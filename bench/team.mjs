// `node scripts/s3-server.mjs npm run bench -- team [HISTORIES]`: a newcomer's first sync, and syncs with nothing new.
// The shared records are the histories' mistakes and the successes that followed them, repeated. None is ever run.
import { randomUUID } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { isMistake } from '../advisor/index.js'
import { observe } from '../observer/observe.js'
import { sanitiseReport } from '../secrets/sanitise.js'
import { replaceFile } from '../settings/files.js'
import { locationOf } from '../team/location.js'
import { portable } from '../team/portable.js'
import { openStore, publish } from '../team/tables.js'
import { DEFAULT_HISTORIES, readHistories } from './support/histories.js'
import { machine, round, timed, timeEach } from './support/measure.js'
import { rig } from './support/rig.js'

const MEMBERS = 20
const RECORDS = 100_000
const QUIET_SYNCS = 7
const LIMIT_MS = { first: 30_000, quiet: 1000 }
const PROJECT = 'example.com/acme/shop'
const MINUTE_MS = 60_000

if (!process.env.ADVISOR_TEST_S3) throw new Error('Run this beside an S3 server: node scripts/s3-server.mjs COMMAND')
const { bucket, region, endpoint, accessKey, secretKey } = JSON.parse(process.env.ADVISOR_TEST_S3)
const keys = { AWS_ACCESS_KEY_ID: accessKey, AWS_SECRET_ACCESS_KEY: secretKey, AWS_SESSION_TOKEN: '' }
Object.assign(process.env, keys)
const team = { store: `s3://${bucket}/${randomUUID()}`, region, endpoint, member: 'newcomer', projects: [PROJECT] }

function realPairs() {
  const reports = readHistories(process.argv[2] ?? DEFAULT_HISTORIES)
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

const data = await fillStore()
const newcomer = rig({ embeddings: false })
Object.assign(newcomer.env, keys)
replaceFile(newcomer.paths.config, JSON.stringify({ team }))
newcomer.start()

let result
const cpu = [commandsCpu()]
const firstMs = await timed(() => {
  result = newcomer.cli('sync')
})
cpu.push(commandsCpu())
const first = { ms: round(firstMs), commandCpuMs: cpu[1] - cpu[0], daemon: newcomer.usage(), ...result }
const { total: lessons } = await newcomer.send('GET', '/lessons?all=true')
await newcomer.indexed()
const times = Array(QUIET_SYNCS).fill()
const quiet = await timeEach(times, () => newcomer.cli('sync'))
quiet.commandCpuMs = round((commandsCpu() - cpu[1]) / QUIET_SYNCS)
const status = await timeEach(times, () => newcomer.cli('status'))

console.log({
  machine: machine(),
  ...data,
  first,
  lessons,
  quiet,
  status,
  quietOverStatus: round(quiet.p50 / status.p50),
})
const complete = result.received + result.rejected === RECORDS && lessons > 0
process.exit(complete && firstMs < LIMIT_MS.first && quiet.p50 < LIMIT_MS.quiet ? 0 : 1)
