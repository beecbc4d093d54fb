import { once } from 'node:events'
import { existsSync, readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { connect, createServer as createTcpServer } from 'node:net'
import { join } from 'node:path'
import { afterEach, expect, onTestFinished, test, vi } from 'vitest'
import { downloadModel } from '../../indexer/model-files.js'
import { MODELS, sandbox } from '../support/sandbox.js'

const name = 'Xenova/all-MiniLM-L6-v2'
afterEach(() => vi.unstubAllEnvs())

/** Serves the real model on loopback, as a hub or as a proxy to one. */
async function serving(alter = (bytes) => bytes) {
  const urls = []
  const server = createServer((request, response) => {
    urls.push(request.url)
    response.end(alter(readFileSync(join(MODELS, name, request.url.replace(/.*\/resolve\/\w+/, '')))))
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => void server.close())
  for (const variable of ['http_proxy', 'all_proxy', 'no_proxy', 'npm_config_proxy', 'npm_config_no_proxy'])
    for (const spelling of [variable, variable.toUpperCase()]) vi.stubEnv(spelling, '')
  return {
    urls,
    address: `http://127.0.0.1:${server.address().port}`,
    source: { name, models: join(sandbox().root, 'models') },
  }
}

test('the model comes from a pinned revision, through the proxy', async () => {
  const [hub, proxy] = [await serving(), await serving()]
  vi.stubEnv('HF_ENDPOINT', hub.address)
  vi.stubEnv('HTTP_PROXY', proxy.address)
  await downloadModel(hub.source)
  expect(hub.urls).toEqual([])
  expect(proxy.urls).toContainEqual(expect.stringMatching(/^http:.*\/resolve\/[\da-f]{40}\/onnx\//))
})

test('it comes through a SOCKS proxy too, which looks the name up', async () => {
  const hub = await serving()
  const names = []
  const proxy = createTcpServer(async (client) => {
    await once(client, 'data')
    client.write(Buffer.from([5, 0]))
    const [request] = await once(client, 'data')
    names.push(request.subarray(5, -2).toString())
    client.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]))
    const server = connect(Number(new URL(hub.address).port), '127.0.0.1').on('error', () => {})
    client
      .on('error', () => {})
      .pipe(server)
      .pipe(client)
  }).listen(0, '127.0.0.1')
  await once(proxy, 'listening')
  onTestFinished(() => void proxy.close())
  vi.stubEnv('HF_ENDPOINT', hub.address.replace('127.0.0.1', 'localhost'))
  vi.stubEnv('ALL_PROXY', `socks5://127.0.0.1:${proxy.address().port}`)
  await downloadModel(hub.source)
  expect(new Set(names)).toEqual(new Set(['localhost']))
})

test('a file with the wrong checksum is not kept', async () => {
  const { address, source } = await serving((bytes) => Buffer.concat([bytes, Buffer.from(' ')]))
  vi.stubEnv('HF_ENDPOINT', address)
  await expect(downloadModel(source)).rejects.toThrow('wrong checksum')
  expect(existsSync(source.models)).toBe(false)
})

test('HF_HUB_OFFLINE stops the download', async () => {
  const { address, source, urls } = await serving()
  vi.stubEnv('HF_ENDPOINT', address)
  vi.stubEnv('HF_HUB_OFFLINE', '1')
  await expect(downloadModel(source)).rejects.toThrow('HF_HUB_OFFLINE')
  expect(urls).toEqual([])
})
