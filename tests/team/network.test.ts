import { once } from 'node:events'
import { createServer } from 'node:http'
import { expect, onTestFinished, test } from 'vitest'
import { SAMPLES } from '../secrets/fake-secrets.js'
import { member, PROJECT, sharedFolder } from './members.js'

const KEYS = { AWS_ACCESS_KEY_ID: 'test', AWS_SECRET_ACCESS_KEY: 'test' }

/** An empty bucket on loopback that refuses every conditional write. */
async function oldBucket() {
  const urls = []
  const server = createServer((request, response) => {
    urls.push(request.url)
    request.resume()
    if (request.headers['if-none-match']) response.writeHead(501).end('<Error><Code>NotImplemented</Code></Error>')
    else if (request.url.includes('list-type')) response.end('<ListBucketResult></ListBucketResult>')
    else response.writeHead(request.method === 'PUT' || request.method === 'POST' ? 200 : 404, { etag: '"a"' }).end()
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  return { urls, address: `http://127.0.0.1:${server.address().port}` }
}

test('joining a bucket without conditional writes fails, names the cause, and changes nothing', async () => {
  const [box, { address }] = [await member(), await oldBucket()]
  const joining = ['sync', 'join', 's3://old/team', '--as', 'ana', '--endpoint', address, '--region', 'us-east-1']
  const { code, stderr } = await box.cli(joining, { env: KEYS })
  expect([code, stderr]).toEqual([1, expect.stringContaining('conditional writes')])
  expect(box.filesHolding('s3://old')).toEqual([])
})

test('background sync goes through the proxy', async () => {
  const [bucket, proxy] = [await oldBucket(), await oldBucket()]
  const team = {
    store: 's3://old/team',
    endpoint: bucket.address,
    region: 'us-east-1',
    profile: 'team',
    projects: [PROJECT],
  }
  const box = await member(undefined, { env: { HTTP_PROXY: proxy.address } })
  box.write(`${box.userHome}/.aws/credentials`, '[team]\naws_access_key_id=test\naws_secret_access_key=test\n')
  box.configure({ team: { ...team, syncMinutes: 1 } })
  await expect.poll(() => proxy.urls).toContainEqual(expect.stringContaining(bucket.address))
  expect(bucket.urls).toEqual([])
})

test("a dry run shows no secret in a tool's name, and no direction character raw", async () => {
  const { store } = sharedFolder()
  const box = await member([store, '--as', 'ana'])
  const secret = SAMPLES['github-token'][1]
  const output = 'unknown option: --frob a\u202eb'
  await box.observe({ tool: `mcp__${secret}__get`, parameters: { query: 'a\u202eb' }, outcome: 'FAILURE', output })
  const { stdout } = await box.cli(['sync', '--dry-run'])
  expect(stdout).toContain('--frob')
  expect(stdout).not.toContain(secret)
  expect(stdout).not.toContain('\u202e')
})
