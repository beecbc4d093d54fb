import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { outboxIn } from '../../coordination/outbox.js'
import { readWindows } from '../../coordination/shared-windows.js'
import { CLI, sandbox } from '../support/sandbox.js'
import { eventsIn, launch, startReceiver, typesOf } from './receiver.js'

function launched(coordination = { file: 'events.jsonl' }) {
  const box = sandbox({ env: launch(), config: { coordination } })
  return { box, events: () => eventsIn(join(box.paths.home, 'events.jsonl')) }
}

test('sends evidence from stdin, as people save it, and from flags, and names what it left out', async () => {
  const { box, events } = launched()
  const input = '\uFEFF\r\n{"evidenceRefs":\r\n["RUN-1", "../up"]}\r\n\r\n'
  const result = await box.cli(['emit', 'ReadyForReview', '--evidence', 'docs/a.md'], { input })
  expect(result).toEqual({
    code: 0,
    stdout: 'EMITTED task.ready_for_review\n',
    stderr: expect.stringContaining('../up'),
  })
  expect(events()).toMatchObject([{ taskId: 'T-1', data: { evidenceRefs: ['RUN-1', 'docs/a.md'] } }])
})

test.each([
  ['a reserved field', '{"state":"done"}', /may not set state/],
  ['broken JSON', '{"a":', /not valid JSON/],
  ['a list', '[]', /JSON object/],
  ['too much', `{"a":"${'x'.repeat(3 << 20)}"}`, /over 1 MB/],
])('rejects %s in one line', async (_, input, reason) => {
  const { box, events } = launched()
  const { code, stdout, stderr } = await box.cli(['emit', 'TestStart', '--json'], { input })
  expect([code, JSON.parse(stdout).code]).toEqual([1, 'REJECTED'])
  expect(stderr.trim().split('\n')).toEqual([expect.stringMatching(reason)])
  expect(events()).toEqual([])
})

test('no launcher and an unknown hook are no faults, but a malformed context is', async () => {
  const { box, events } = launched()
  const under = (ADVISOR_LAUNCH_CONTEXT) => box.cli(['emit', 'TestStart'], { env: { ADVISOR_LAUNCH_CONTEXT } })
  expect(await under('')).toMatchObject({ code: 0, stdout: 'NO_LAUNCH_CONTEXT\n' })
  expect(await under('T-1')).toMatchObject({ code: 1, stderr: expect.stringContaining('is not valid') })
  expect(await box.json(['emit', 'Finished'])).toEqual({ ok: true, code: 'IGNORED', eventType: null })
  expect(events()).toEqual([])
})

test('says so when no destination is set', async () => {
  const { box } = launched({})
  expect(await box.cli(['emit', 'TestStart'])).toMatchObject({ code: 0, stderr: expect.stringContaining('nowhere') })
})

test('does not wait for a stdin that stays open', async () => {
  const { box, events } = launched()
  await once(spawn(process.execPath, [CLI, 'emit', 'TestStart'], { env: box.env }), 'exit')
  expect(typesOf(events())).toEqual(['testing'])
})

test('processes at once share one window, and start a daemon to deliver', async () => {
  const receiver = await startReceiver()
  const { box } = launched({ webhook: receiver.url, rateLimitMs: 600_000 })
  const emit = () => box.json(['emit', 'PostToolUse'], { input: '{"tool_name":"Read"}' })
  const results = await Promise.all([emit(), emit(), emit(), emit()])
  expect(results.filter(({ code }) => code === 'EMITTED')).toHaveLength(1)
  await expect.poll(() => receiver.events.map(({ data }) => data.count)).toEqual([1])
  expect([...readWindows(outboxIn(box.paths.home)).values()]).toMatchObject([{ merged: 3 }])
})
