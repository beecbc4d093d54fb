import { mkdirSync, readdirSync, rmdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { coordinate } from '../../coordination/hook.js'
import { MAX_WAITING_FOR_PROGRESS, outboxIn } from '../../coordination/outbox.js'
import { startCoordination } from '../../coordination/service.js'
import { isShared } from '../../platform/files.js'
import { homeWith } from './home.js'
import { eventsIn, launch, startReceiver, typesOf } from './receiver.js'

const hook = (hook_event_name, more) => ({ hook_event_name, ...more })
const read = hook('PostToolUse', { tool_name: 'Read' })

function serve(paths) {
  const logged = []
  const service = startCoordination(paths, (line) => logged.push(line))
  onTestFinished(service.stop)
  const hear = (...hooks) => hooks.map((name) => service.hear(hook(name), launch()))
  return { service, logged, hear }
}

test('nothing is kept without a sink, or without a launcher', () => {
  const [unset, set] = [homeWith({}), homeWith({ file: 'events.jsonl' })]
  coordinate(hook('SessionStart'), launch(), unset.paths)
  coordinate(hook('SessionStart'), {}, set.paths)
  for (const { paths } of [unset, set]) expect(readdirSync(paths.home)).toEqual(['config.json'])
})

test('events outlast a receiver that is down and a restart, in order, and the file does not wait for them', async () => {
  const receiver = await startReceiver({ down: true })
  const { paths, file } = homeWith({ webhook: receiver.url, file: 'events.jsonl', headers: { 'x-team': 'a' } })
  coordinate(hook('SessionStart'), launch(), paths)
  const first = serve(paths)
  first.hear('PostToolUse', 'TestStart')
  await expect.poll(() => receiver.attempts).toBeGreaterThan(2)
  expect(typesOf(eventsIn(file))).toEqual(['accepted', 'progress', 'testing'])
  expect(first.logged).toEqual([expect.stringMatching(/webhook takes no events/)])
  first.service.stop()

  coordinate(hook('Notification'), launch(), paths)
  receiver.down = false
  serve(paths).hear('ReadyForReview')
  await expect.poll(() => receiver.events.length).toBe(5)
  expect(typesOf(receiver.events)).toEqual(['accepted', 'progress', 'testing', 'input_required', 'ready_for_review'])
  expect(eventsIn(file)).toEqual(receiver.events)
  expect(receiver.headers[0]).toMatchObject({ 'x-team': 'a', 'idempotency-key': receiver.events[0].id })
  expect(isShared(file)).toBe(false)
})

test('a count is sent at the end of its window, also by a later daemon, and tasks are counted apart', async () => {
  const { paths, file } = homeWith({ file: 'events.jsonl', rateLimitMs: 2000 })
  const codes = ['A', 'A', 'B', 'A'].map((taskId) => coordinate(read, launch({ taskId }), paths).code)
  expect(codes).toEqual(['EMITTED', 'MERGED', 'EMITTED', 'MERGED'])
  serve(paths)
  await expect.poll(() => eventsIn(file).map(({ taskId, data }) => taskId + data.count)).toEqual(['A1', 'B1', 'A2'])
})

test('what another process leaves is noticed, and two senders send it once', async () => {
  const receiver = await startReceiver()
  const { paths } = homeWith({ webhook: receiver.url })
  serve(paths).hear('SessionStart')
  serve(paths)
  await expect.poll(() => receiver.events.length).toBe(1)
  const tasks = Array.from({ length: 30 }, (_, index) => `T${index}`)
  for (const taskId of tasks) coordinate(hook('TestStart'), launch({ taskId }), paths)
  await expect.poll(() => receiver.events.slice(1).map(({ taskId }) => taskId)).toEqual(tasks)
})

test('an event that is refused for good, or damaged, does not hold up the rest', async () => {
  const statuses = [500, 307, 401, 204, 422]
  const receiver = await startReceiver({ statusFor: () => statuses.shift() ?? 204 })
  const { paths } = homeWith({ webhook: receiver.url })
  writeFileSync(join(outboxIn(paths.home), 'webhook-000000000001.json'), '')
  const { hear, logged } = serve(paths)
  hear('SessionStart', 'TestStart', 'ReadyForReview')
  await expect.poll(() => typesOf(receiver.events)).toEqual(['accepted', 'ready_for_review'])
  expect(logged.join('\n')).toMatch(/damaged.*HTTP 500.*HTTP 422/s)
})

test('a file that cannot be written is tried again', async () => {
  const { paths, file } = homeWith({ file: 'events.jsonl' })
  mkdirSync(file)
  const { hear, logged } = serve(paths)
  hear('SessionStart')
  await expect.poll(() => logged.join()).toContain('EISDIR')
  rmdirSync(file)
  await expect.poll(() => typesOf(eventsIn(file))).toEqual(['accepted'])
})

test('a filling outbox drops progress first', () => {
  const { paths } = homeWith({ file: 'events.jsonl' })
  const outbox = outboxIn(paths.home)
  for (let place = 0; place < MAX_WAITING_FOR_PROGRESS; place++) writeFileSync(join(outbox, `file-${place}.json`), '')
  expect(coordinate(read, launch(), paths)).toMatchObject({ ok: false, reason: expect.stringContaining('full') })
  expect(coordinate(hook('Notification'), launch(), paths).code).toBe('EMITTED')
})
