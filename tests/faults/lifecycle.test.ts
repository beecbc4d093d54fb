import { once } from 'node:events'
import { existsSync, rmSync, statSync } from 'node:fs'
import { createServer } from 'node:net'
import { expect, onTestFinished, test, vi } from 'vitest'
import { answers } from '../../client/transport.js'
import { bash, teachWrongFlag, toldOf, WRONG_FLAG } from '../support/calls.js'
import { ended, installCopy, isAlive, processesOf } from '../support/processes.js'
import { sandbox } from '../support/sandbox.js'
import { finished, ids, onLinux, successorOf } from './daemons.js'

test('a daemon that cannot start is reported once and not retried on every call, and the events wait for it', async () => {
  const box = sandbox()
  box.write(box.paths.journal, '{"v":99}\n')
  await box.hook('PostToolUse', finished('waiting'))
  await expect.poll(() => statSync(box.paths.startAttempt).size).toBeGreaterThan(0)
  const failedAt = statSync(box.paths.startAttempt).mtimeMs
  expect((await box.before('ls')).systemMessage).toContain('newer advisor')
  expect(await box.before('ls')).toBeUndefined()
  expect(statSync(box.paths.startAttempt).mtimeMs).toBe(failedAt)
  expect(await box.cli(['start'])).toMatchObject({ code: 1, stderr: expect.stringContaining('newer advisor') })

  // The daemon that failed stays a moment, to tell waiting requests why.
  await expect.poll(() => answers(box.paths, 1000)).toBe(false)
  rmSync(box.paths.journal)
  expect(await ids(box)).toEqual(['waiting'])
})

test.each([
  ['a command', (newer) => newer.cli(['export'])],
  [
    'a hook',
    (newer, box) => newer.cli(['init', '--launcher-only']).then(() => box.hook('PostToolUse', finished('after'))),
  ],
])('after an upgrade, the old daemon gives way to %s, and its port stays open', async (_, use) => {
  const box = sandbox()
  const { pid, port } = await box.start()
  await teachWrongFlag(box)
  await use(installCopy(box, 'newer', { version: '99.0.0' }), box)
  await successorOf(box, pid)
  await expect.poll(() => box.json(['status'])).toMatchObject({ version: '99.0.0', port })

  // The older install uses the newer daemon as it is.
  expect((await box.json(['check', WRONG_FLAG.command])).riskLevel).toBe('MEDIUM')
  expect((await box.json(['status'])).version).toBe('99.0.0')
})

test('a daemon that a hook started leaves when idle, and one that `start` opened stays', async () => {
  const config = { daemon: { idleMinutes: 0.02 } }
  const [kept, onDemand] = [sandbox({ config }), sandbox({ config })]
  const { pid } = await kept.start()
  await onDemand.hook('PostToolUse', finished('one'))
  await expect.poll(() => existsSync(onDemand.paths.journal) && !existsSync(onDemand.paths.daemonInfo)).toBe(true)
  expect(await onDemand.json(['status'])).toMatchObject({ running: false, pid: null, observations: 1 })
  expect(isAlive(pid)).toBe(true)
})

onLinux('the worker ends with its daemon, and a killed worker is replaced', async () => {
  const box = sandbox()
  const { pid } = await box.start()
  await box.observe(bash('make first'))
  await box.indexed()
  const [worker] = processesOf(box, 'worker.js')
  process.kill(Number(worker), 'SIGKILL')
  await box.observe(bash('make second'))
  await box.indexed()
  process.kill(pid, 'SIGKILL')
  await expect.poll(() => processesOf(box, 'worker.js')).toEqual([])
})

test('a daemon whose home is deleted leaves', async () => {
  const box = sandbox()
  const { pid } = await box.start()
  await box.indexed()
  // The daemon may be writing a file just then.
  await vi.waitFor(() => rmSync(box.paths.home, { recursive: true, force: true }), 10_000)
  await ended(pid)
})

test('a busy port fails `start` by name, and never stops the hooks', async () => {
  const taken = createServer().listen(0, '127.0.0.1')
  await once(taken, 'listening')
  onTestFinished(() => void taken.close())
  const box = sandbox({ env: { ADVISOR_PORT: String(taken.address().port) } })
  expect(await box.cli(['start'])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^advisor: Port \d+ is in use\. Set ADVISOR_PORT.*\n$/),
  })
  await teachWrongFlag(box)
  expect(toldOf(await box.before(WRONG_FLAG.command))).toContain(WRONG_FLAG.remedy)
})

test('`serve` takes over from a daemon in the background, and `stop` ends it', async () => {
  const box = sandbox()
  const { pid } = await box.start()
  const serving = box.cli(['serve', '--port', '0'])
  await successorOf(box, pid)
  await expect.poll(async () => (await box.json(['status'])).port).toBeGreaterThan(0)
  await box.cli(['stop'])
  expect(await serving).toMatchObject({ code: 0, stdout: expect.stringContaining('Listening on') })
})

test.each([
  ['spaces, quotes and accents', `Zoë's "data" $HOME \`x\``],
  ['a path too long for a socket', 'long-'.repeat(30)],
])('an ADVISOR_HOME with %s works', async (_, homeName) => {
  const box = sandbox({ homeName })
  await box.json(['init', '--yes', '--agent', 'claude'])
  await box.start()
  await teachWrongFlag(box)
  expect(toldOf(await box.before(WRONG_FLAG.command, {}, { env: { ADVISOR_HOME: '' } }))).toContain(WRONG_FLAG.remedy)
})
