import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { stopDaemon } from '../../client/stop.js'
import { decisionOf, teachWrongFlag, toldOf, WRONG_FLAG } from '../support/calls.js'
import { ended, installCopy, processesOf } from '../support/processes.js'
import { sandbox } from '../support/sandbox.js'
import { finished, ids, onLinux, successorOf } from './daemons.js'

onLinux(
  '20 hooks at once start one daemon, without a port or the keys of the agent, and every event arrives',
  async () => {
    const box = sandbox()
    const sent = Array.from({ length: 20 }, (_, index) => `call${10 + index}`)
    await Promise.all(sent.map((id) => box.hook('PostToolUse', finished(id), { env: { ANTHROPIC_API_KEY: 'dummy' } })))
    await expect.poll(async () => (await box.json(['status'])).observations).toBe(20)
    await expect.poll(() => processesOf(box, 'daemon.js')).toHaveLength(1)
    const { pid, port } = await box.json(['status'])
    expect(port).toBeNull()
    expect(readFileSync(`/proc/${pid}/environ`, 'utf8')).not.toContain('ANTHROPIC')
    expect(await ids(box)).toEqual(sent)
  },
)

test('with a daemon that accepts and never answers, gates hold, nothing is lost, and it is replaced', async () => {
  const box = sandbox({ env: { ADVISOR_HOOK_WAIT: '' } })
  const { pid } = await box.start()
  process.kill(pid, 'SIGSTOP')
  expect(decisionOf(await box.before('git push --force origin main'))).toBe('ask')
  await box.hook('PostToolUse', finished('meanwhile'))
  await successorOf(box, pid)
  expect(await ids(box)).toEqual(['meanwhile'])
})

onLinux('`stop` straight after a hook leaves no daemon behind', async () => {
  const box = sandbox()
  for (let round = 0; round < 5; round++) {
    await box.hook('PostToolUse', finished(`call${round}`))
    expect(await stopDaemon(box.paths)).toBeGreaterThan(0)
    await expect.poll(() => processesOf(box, 'daemon.js')).toEqual([])
  }
})

test('`stop` ends a hung daemon too', async () => {
  const box = sandbox()
  const { pid } = await box.start()
  process.kill(pid, 'SIGSTOP')
  await box.json(['stop'])
  await ended(pid)
  expect((await box.json(['status'])).running).toBe(false)
})

test.each([
  ['@lancedb', 'LanceDB does not load'],
  ['onnxruntime-node', 'onnxruntime'],
])(
  'without the native package %s, lessons and keywords go on, the user is told once, and indexing catches up',
  async (native, told) => {
    const box = sandbox({ embeddings: true })
    const broken = installCopy(box, 'broken', { without: [native] })
    await broken.cli(['start'])
    await teachWrongFlag(box)
    await expect.poll(async () => (await box.client.get('/status')).indexing.vectors).toContain(told)
    expect((await box.before('ls')).systemMessage).toContain(told)
    expect(await box.before('ls')).toBeUndefined()
    expect(toldOf(await box.before(WRONG_FLAG.command))).toContain(WRONG_FLAG.remedy)
    expect(await box.client.post('/search', { query: '--stat' })).toMatchObject({
      mode: 'keywords',
      notice: expect.stringContaining(told),
      results: [{ id: 'wrong' }],
    })

    broken.provide(native)
    await box.indexed()
    expect((await box.client.post('/search', { query: '--stat' })).mode).toBe('hybrid')
  },
)
