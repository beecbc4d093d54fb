import { once } from 'node:events'
import {
  appendFileSync,
  cpSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { expect, onTestFinished, test } from 'vitest'
import { send } from '../../client/transport.js'
import { bash, failedBash, manyCalls, teachWrongFlag, toldOf, WRONG_FLAG } from '../support/calls.js'
import { MODELS, sandbox } from '../support/sandbox.js'

const MODEL = 'Xenova/all-MiniLM-L6-v2'
const UNREACHABLE_DATABASE = failedBash('psql -c "select 1"', 'could not connect to server', { id: 'psql' })

const tables = (box) => readdirSync(box.paths.tables).filter((name) => name.endsWith('.lance'))
const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile())
const search = (box, query) => box.client.post('/search', { query })

async function findsByMeaning(box) {
  const attempt = async () => {
    const { mode, results } = await search(box, 'database is unreachable')
    return [mode, results[0]?.id]
  }
  await expect.poll(attempt).toEqual(['hybrid', 'psql'])
}

async function filled(box, others = 20) {
  await box.start()
  await box.client.post('/import', { reports: [UNREACHABLE_DATABASE, ...manyCalls(others)] })
  await box.indexed()
  return box
}

/** A sandbox with a model cache of its own, and a stand-in for the hub that serves the real model while `hub.up`. */
async function withHub() {
  const hub = { up: true }
  const server = createServer((request, response) => {
    if (hub.up) response.end(readFileSync(join(MODELS, request.url.replace(/\/resolve\/\w+/, ''))))
    else request.socket.destroy()
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => void server.close())
  const box = sandbox({ embeddings: true, env: { HF_ENDPOINT: `http://127.0.0.1:${server.address().port}` } })
  box.env.ADVISOR_MODELS = box.paths.models = join(box.root, 'models')
  return { box, hub, folder: join(box.env.ADVISOR_MODELS, MODEL) }
}

test('reindex rebuilds the tables, with progress, while hooks and search answer', async () => {
  const box = await filled(sandbox({ embeddings: true }), 300)
  await teachWrongFlag(box)
  const before = tables(box)
  let result
  const reindexing = box.cli(['reindex']).then((finished) => {
    result = finished
  })
  while (!result) {
    expect((await search(box, 'database is unreachable')).results[0].id).toBe('psql')
    expect((await box.client.post('/assess', bash(WRONG_FLAG.command, { cwd: box.project }))).riskLevel).toBe('MEDIUM')
    expect((await box.rawHook('{}')).code).toBe(0)
  }
  await reindexing
  expect(result).toMatchObject({
    code: 0,
    stdout: 'Reindexed 303 observations.\n',
    stderr: expect.stringContaining('Rebuilding vectors…'),
  })
  expect(tables(box).filter((name) => !before.includes(name))).toHaveLength(2)
  expect(tables(box)).toHaveLength(2)
  await findsByMeaning(box)
})

test('an interrupted reindex leaves the old tables in use', async () => {
  const box = await filled(sandbox({ embeddings: true }), 600)
  const before = tables(box)
  const response = await send(box.paths, 'POST', '/reindex')
  for await (const line of createInterface({ input: response })) if (JSON.parse(line).step === 'keywords') break
  response.destroy()
  await expect.poll(() => tables(box)).toEqual(before)
  await findsByMeaning(box)
})

test('single writes are compacted, so that the number of files stays bounded', async () => {
  const box = sandbox()
  await box.start()
  const counts = []
  for (const call of manyCalls(60)) {
    await box.observe(call)
    await box.indexed()
    counts.push(filesIn(box.paths.tables).length)
  }
  expect(Math.max(...counts)).toBeLessThan(100)
  expect(Math.min(...counts.slice(40))).toBeLessThan(50)
})

test.each([
  ['deleted', (box) => rmSync(box.paths.derived, { recursive: true })],
  ['overwritten', (box) => filesIn(box.paths.derived).map((file) => writeFileSync(file, 'rubbish'))],
  [
    'damaged in its data files',
    (box) =>
      filesIn(box.paths.tables)
        .filter((file) => file.includes('/data/'))
        .map((file) => truncateSync(file, 10)),
  ],
])('an index that is %s is rebuilt', async (_, harm) => {
  const box = await filled(sandbox({ embeddings: true }))
  await box.cli(['stop'])
  harm(box)
  await box.start()
  await findsByMeaning(box)
})

test('an index that is deleted under a running daemon is rebuilt', async () => {
  const box = await filled(sandbox({ embeddings: true }))
  rmSync(box.paths.derived, { recursive: true })
  await box.observe(bash('ls'))
  await box.indexed()
  await findsByMeaning(box)
})

test('a changed model gets a vector table of its own, and keywords are left alone', async () => {
  const { box, folder } = await withHub()
  await filled(box)
  const [keywords, vectors] = tables(box)
  await box.cli(['stop'])
  appendFileSync(join(folder, 'tokenizer.json'), '\n')
  await box.start()
  await findsByMeaning(box)
  expect(tables(box)).toEqual([keywords, expect.not.stringContaining(vectors)])
})

test('without a network, recording, lessons and keywords go on, the user is told once, and indexing catches up', async () => {
  const { box, hub } = await withHub()
  hub.up = false
  await box.start()
  await box.observe(UNREACHABLE_DATABASE)
  await teachWrongFlag(box)
  await expect.poll(async () => (await box.client.get('/status')).model).toBe('unavailable')

  expect((await box.before('ls')).systemMessage).toContain('Cannot download the model')
  expect(await box.before('ls')).toBeUndefined()
  expect(toldOf(await box.before(WRONG_FLAG.command))).toContain(WRONG_FLAG.error)
  expect(await search(box, 'psql')).toMatchObject({
    mode: 'keywords',
    notice: expect.stringContaining('Cannot download'),
    results: [{ id: 'psql' }],
  })

  hub.up = true
  await box.indexed()
  await findsByMeaning(box)
})

test('a truncated model is fetched again', async () => {
  const { box, folder } = await withHub()
  cpSync(join(MODELS, MODEL), folder, { recursive: true })
  truncateSync(join(folder, 'onnx/model_quantized.onnx'), 1_000_000)
  await findsByMeaning(await filled(box))
})

test("a folder of the user's that holds the model's files needs no network", async () => {
  const { box, hub } = await withHub()
  hub.up = false
  cpSync(join(MODELS, MODEL), box.env.ADVISOR_MODELS, { recursive: true })
  await findsByMeaning(await filled(box))
})

test('the first search downloads the model, with progress', async () => {
  const { box } = await withHub()
  expect((await box.cli(['search', 'anything'])).stderr).toContain(`Downloading ${MODEL}…`)
})
