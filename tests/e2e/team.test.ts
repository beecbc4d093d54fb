import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer, request } from 'node:http'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { CLI } from '../support/sandbox.js'
import { member } from '../team/members.js'

if (!process.env.ADVISOR_TEST_S3) throw new Error('Run this beside an S3 server: node scripts/s3-server.mjs COMMAND')
const s3 = JSON.parse(process.env.ADVISOR_TEST_S3)
const env = { AWS_ACCESS_KEY_ID: s3.accessKey, AWS_SECRET_ACCESS_KEY: s3.secretKey }

function bucket() {
  const prefix = randomUUID()
  async function objectsHolding(needle, path = `/${prefix}`) {
    const response = await fetch(`${s3.files}${path}/?limit=10000`, { headers: { accept: 'application/json' } })
    const found = []
    for (const { FullPath, Mode } of (response.ok && (await response.json()).Entries) || []) {
      const inner = `${path}/${FullPath.split('/').at(-1)}`
      if (Mode >= 2 ** 31) found.push(...(await objectsHolding(needle, inner)))
      else if ((await (await fetch(s3.files + inner)).text()).includes(needle)) found.push(inner)
    }
    return found
  }
  const at = (endpoint = s3.endpoint) => [`s3://${s3.bucket}/${prefix}`, '--region', s3.region, '--endpoint', endpoint]
  return { at, objectsHolding }
}

/** Stands between a member and the server, to kill the member's sync at an exact write, or to be unreachable. */
async function relay() {
  let afterWrite = () => {}
  const server = createServer((incoming, outgoing) => {
    const { method, headers } = incoming
    const forwarded = request(s3.endpoint + incoming.url, { method, headers }, (answer) => {
      if (method !== 'GET' && method !== 'HEAD') afterWrite()
      answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers))
    })
    incoming.pipe(forwarded.on('error', () => outgoing.destroy()))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const { port } = server.address()
  const close = () => server.close().closeAllConnections()
  onTestFinished(close)
  return {
    endpoint: `http://127.0.0.1:${port}`,
    close,
    reopen: () => once(server.listen(port, '127.0.0.1'), 'listening'),
    /** Tells whether the sync got as far as that write. */
    async killSync(box, atWrite) {
      const child = spawn(process.execPath, [CLI, 'sync'], { env: box.env, stdio: 'ignore' })
      let writes = 0
      afterWrite = () => ++writes === atWrite && child.kill('SIGKILL')
      const [, signal] = await once(child, 'exit')
      return signal === 'SIGKILL'
    },
  }
}

test('three members who sync at once, one killed at each of its writes, end with the same lessons', async () => {
  const { at } = bucket()
  const between = await relay()
  const members = await Promise.all([
    member([...at(), '--as', 'ana'], { env }),
    member([...at(), '--as', 'ben'], { env }),
    member([...at(between.endpoint), '--as', 'cyn'], { env }),
  ])
  const [ana, ben, cyn] = members
  const flags = []
  const kills = []
  for (const atWrite of [1, 2, 3, 1, 2, 3]) {
    for (const one of members) {
      const flag = `--flag${flags.length}x`
      flags.push(flag)
      await one.failed(`gh pr diff ${flag}`, `unknown flag: ${flag}`)
      await one.ran(`gh pr diff --patch`)
    }
    kills.push((await Promise.all([between.killSync(cyn, atWrite), ana.sync(), ben.sync()]))[0])
  }
  expect(kills).toContain(true)
  for (let round = 0; round < 2; round++) await Promise.all(members.map((one) => one.sync()))

  for (const one of members) {
    expect(await one.exported()).toHaveLength(flags.length * 2)
    for (const flag of flags) {
      expect(await one.assess(`gh pr diff 7 ${flag}`)).toMatchObject({
        riskLevel: 'MEDIUM',
        patterns: [{ occurrences: 1, remedy: 'gh pr diff --patch' }],
      })
    }
  }
})

test('a forgotten call leaves the bucket and the other members, even if its syncs are killed', async () => {
  const { at, objectsHolding } = bucket()
  const between = await relay()
  const ana = await member([...at(between.endpoint), '--as', 'ana'], { env })
  const ben = await member(at(), { env })
  const shared = await ana.failed('gh pr diff --walrus', 'unknown flag: --walrus')
  await ana.failed('git log --frob', 'unknown option: --frob')
  for (const one of [ana, ben]) await one.sync()
  const halfShared = await ana.failed('gh pr diff --narwhal', 'unknown flag: --narwhal')
  expect(await between.killSync(ana, 1)).toBe(true)
  for (const word of ['walrus', 'narwhal']) expect(await objectsHolding(word)).not.toEqual([])

  await ana.json(['forget', halfShared])
  await ana.sync()
  expect(await objectsHolding('narwhal')).toEqual([])
  await ana.json(['forget', shared])
  for (let atWrite = 1; await between.killSync(ana, atWrite); atWrite++);
  await ben.sync()
  expect([...(await objectsHolding('walrus')), ...ben.filesHolding('walrus')]).toEqual([])
  expect(await ben.exported()).toMatchObject([{ parameters: { command: 'git log --frob' } }])
})

test('an unreachable store loses nothing, and background sync uses the keys of a profile without copying them', async () => {
  const { at, objectsHolding } = bucket()
  const between = await relay()
  const ana = await member()
  ana.write(
    join(ana.userHome, '.aws/credentials'),
    `[acme]\naws_access_key_id = ${s3.accessKey}\naws_secret_access_key = ${s3.secretKey}\n`,
  )
  await ana.json(['sync', 'join', ...at(between.endpoint), '--as', 'ana', '--profile', 'acme'])
  between.close()
  await ana.failed('gh pr diff --walrus', 'unknown flag: --walrus')
  expect(await ana.cli(['sync'])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^advisor: .*did not answer.*\n$/),
  })

  await between.reopen()
  await ana.json(['sync', 'join', '--every', '5'])
  await expect.poll(() => objectsHolding('walrus')).not.toEqual([])
  expect(ana.filesHolding(s3.secretKey)).toEqual([])
})

test('wrong keys are an error that does not repeat them', async () => {
  const ana = await member()
  const wrong = { ...env, AWS_SECRET_ACCESS_KEY: 'another-dummy' }
  const { code, stderr } = await ana.cli(['sync', 'join', ...bucket().at()], { env: wrong })
  expect([code, stderr]).toEqual([1, expect.stringContaining('SignatureDoesNotMatch')])
  expect(stderr).not.toMatch(/dummy/)
})
