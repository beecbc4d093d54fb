import { readdirSync } from 'node:fs'
import { expect, onTestFinished, test, vi } from 'vitest'
import { createClaudeHookAdapter } from '../../coordination/adapter.js'
import { homeWith } from './home.js'
import { eventsIn, launch, startReceiver, typesOf } from './receiver.js'

function adapterWith(coordination, options) {
  const home = homeWith(coordination)
  vi.stubEnv('ADVISOR_HOME', home.paths.home)
  vi.stubEnv('ADVISOR_LAUNCH_CONTEXT', launch({ taskId: 'T-1', runId: 'R-1' }).ADVISOR_LAUNCH_CONTEXT)
  onTestFinished(() => void vi.unstubAllEnvs().useRealTimers())
  return { ...home, adapter: createClaudeHookAdapter(options) }
}

test('answers with or without await, and writes nothing without a sink', async () => {
  const { adapter, paths } = adapterWith({})
  const emitted = { ok: true, code: 'EMITTED', eventType: 'task.accepted' }
  expect(adapter.dispatch('SessionStart')).toEqual(emitted)
  expect(await adapter.dispatch('SessionStart', {})).toEqual(emitted)
  expect(readdirSync(paths.home)).toEqual(['config.json'])
})

test('an event is in the file when dispatch returns', () => {
  const { adapter, file } = adapterWith({ file: 'events.jsonl' })
  adapter.dispatch('TestStart')
  const stamped = { id: expect.any(String), time: expect.stringMatching(/^\d{4}-.*Z$/) }
  expect(eventsIn(file)).toEqual([{ ...stamped, type: 'task.testing', taskId: 'T-1', runId: 'R-1', data: {} }])
})

test('progress is merged by tool, and every call is counted once', () => {
  vi.useFakeTimers()
  const { adapter, file } = adapterWith({ file: 'events.jsonl' }, { rateLimitMs: 100 })
  const use = (...tools) => tools.map((tool_name) => adapter.dispatch('PostToolUse', { tool_name }).code)
  expect(use('Read', 'Read', 'Edit', 'Read')).toEqual(['EMITTED', 'MERGED', 'EMITTED', 'MERGED'])
  vi.advanceTimersByTime(100)
  expect(use('Read', 'Read')).toEqual(['EMITTED', 'MERGED'])
  vi.advanceTimersByTime(200)
  expect(eventsIn(file).map(({ data }) => `${data.tool} ${data.count}`)).toEqual([
    'Read 1',
    'Edit 1',
    'Read 3',
    'Read 1',
  ])
  expect(use('Read')).toEqual(['EMITTED'])
})

test('flush delivers to a webhook without a daemon', async () => {
  const receiver = await startReceiver()
  const { adapter } = adapterWith({ webhook: receiver.url })
  for (const hook of ['SessionStart', 'PostToolUse', 'PostToolUse', 'PostToolUse']) adapter.dispatch(hook)
  await adapter.flush()
  expect(typesOf(receiver.events)).toEqual(['accepted', 'progress', 'progress'])
  expect(receiver.events[2].data.count).toBe(2)
})

test.each([-1, Number.NaN, '5'])('a rate limit of %j is refused', (rateLimitMs) => {
  expect(() => adapterWith({}, { rateLimitMs })).toThrow(/rateLimitMs/)
})
