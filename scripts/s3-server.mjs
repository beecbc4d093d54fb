// `node scripts/s3-server.mjs COMMAND…` runs a command beside an empty SeaweedFS S3 server on loopback, then stops it.
// WEED names the server's program, if it is not on the PATH. The command finds the server through ADVISOR_TEST_S3.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'

const HOST = '127.0.0.1'
const START_MS = 120_000
const PARTS = ['master', 'volume', 'filer', 's3']
const BUCKET = 'team'
const keys = { accessKey: 'dummy-access', secretKey: 'dummy-secret' }

async function freePorts(names) {
  const servers = names.map(() => createServer().listen(0, HOST))
  await Promise.all(servers.map((server) => once(server, 'listening')))
  const ports = Object.fromEntries(names.map((name, index) => [name, servers[index].address().port]))
  await Promise.all(servers.map((server) => once(server.close(), 'close')))
  return ports
}

const [program, ...args] = process.argv.slice(2)
if (!program) throw new Error('Name the command to run beside the server.')

const folder = mkdtempSync(join(tmpdir(), 'advisor-s3-'))
const identities = [{ name: 'test', credentials: [keys], actions: ['Admin', 'Read', 'Write', 'List'] }]
writeFileSync(join(folder, 's3.json'), JSON.stringify({ identities }))
const ports = await freePorts(PARTS.flatMap((name) => [`${name}.port`, `${name}.port.grpc`]))
const options = {
  ...ports,
  dir: folder,
  ip: HOST,
  'ip.bind': HOST,
  'master.telemetry': false,
  'master.peers': 'none',
  'master.volumeSizeLimitMB': 256,
  'volume.max': 32,
  'volume.minFreeSpace': 0,
  'filer.localSocket': join(folder, 'filer.sock'),
  s3: true,
  's3.config': join(folder, 's3.json'),
  's3.localSocket': join(folder, 's3.sock'),
  's3.port.iceberg': 0,
}
const log = openSync(join(folder, 'log'), 'a')
const server = spawn(
  process.env.WEED ?? 'weed',
  ['server', ...Object.entries(options).map(([name, value]) => `-${name}=${value}`)],
  { cwd: folder, env: { PATH: process.env.PATH, HOME: folder, TMPDIR: folder }, stdio: ['ignore', log, log] },
)
process.on('exit', () => {
  server.kill('SIGKILL')
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 })
  // No option moves these.
  for (const part of PARTS) rmSync(`/tmp/seaweedfs-${part}-grpc-${ports[`${part}.port.grpc`]}.sock`, { force: true })
})
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1))

const endpoint = `http://${HOST}:${ports['s3.port']}`
// The filer shows each bucket as a folder. A first file makes the bucket, and shows that the volumes are up.
const files = `http://${HOST}:${ports['filer.port']}/buckets/${BUCKET}`
const isReady = async () =>
  (await fetch(`${files}/ready`, { method: 'PUT', body: 'yes' })).ok && (await fetch(endpoint)).status === 403
for (const deadline = Date.now() + START_MS; !(await isReady().catch(() => false)); await sleep(200)) {
  if (server.exitCode === null && Date.now() < deadline) continue
  throw new Error(`SeaweedFS did not start:\n${readFileSync(join(folder, 'log'), 'utf8').slice(-2000)}`)
}

const ADVISOR_TEST_S3 = JSON.stringify({ endpoint, files, bucket: BUCKET, region: 'us-east-1', ...keys })
const [status] = await once(
  spawn(program, args, { env: { ...process.env, ADVISOR_TEST_S3 }, stdio: 'inherit' }),
  'exit',
)
process.exit(status ?? 1)
