import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { request } from 'node:http'
import { expect, test } from 'vitest'
import { NEEDS_CLIENT_STATUS } from '../../hook/protocol.js'
import { bash, decisionOf, teachWrongFlag } from '../support/calls.js'
import { sandbox } from '../support/sandbox.js'

test('bytes that were zeroed under a snapshot are a fault to `doctor` and to `export`', async () => {
  const box = sandbox()
  await box.json(['init', '--yes', '--agent', 'claude'])
  await box.start()
  for (let n = 0; n < 200; n++) await box.observe(bash(`make part${n}`, { id: `call-${n}` }))
  await box.stop()
  const journal = readFileSync(box.paths.journal)
  const at = journal.indexOf('make part100')
  writeFileSync(box.paths.journal, journal.fill(0, at, at + 20))
  const [doctor, exported] = [await box.cli(['doctor']), await box.cli(['export', '--all'])]
  expect([doctor.code, doctor.stdout]).toEqual([1, expect.stringMatching(/line.* 101\b/)])
  expect([exported.code, exported.stderr]).toEqual([1, expect.stringContaining('1 damaged line')])
  expect(exported.stdout).toContain('make part199')
})

test('a backup restores lessons, decisions, feedback and rules as they were', async () => {
  const [box, restored] = [sandbox(), sandbox()]
  await box.start()
  await teachWrongFlag(box)
  await box.json(['rules', 'add', 'Never use yarn'])
  for (const id of ['a', 'b']) {
    const use = { tool_name: 'Bash', tool_input: { command: 'yarn add a' }, tool_use_id: id }
    await box.hook('PreToolUse', { ...use, session_id: id })
    await box.hook('PostToolBatch', {
      session_id: id,
      tool_calls: [{ ...use, tool_response: 'PreToolUse:Bash hook error: no' }],
    })
  }
  await box.json(['flag', 'wrong', 'costs a minute'])
  await restored.json(['import', restored.write('backup.jsonl', (await box.cli(['export', '--all'])).stdout)])
  for (const route of ['/lessons?all=true', '/audit', '/instructions']) {
    const stored = JSON.stringify(await box.client.get(route), (key, value) =>
      key === 'confidence' ? undefined : value,
    )
    expect(stored).toContain('yarn')
    expect(await restored.client.get(route)).toMatchObject(JSON.parse(stored))
  }
})

test.each([
  ['latin1', '', /not UTF-8/],
  ['utf16le', '\uFEFF', /UTF-16|not UTF-8/],
])('settings and exports in %s are refused by name, and each session hears of it', async (encoding, mark, cause) => {
  const box = sandbox()
  await box.start()
  const saved = (value) => Buffer.from(mark + JSON.stringify(value), encoding)
  writeFileSync(box.paths.config, saved({ gates: { boundary: { protectedPaths: ['café/'] } } }))
  for (const session_id of ['a', 'b']) {
    const { systemMessage } = await box.hook('SessionStart', { source: 'startup', session_id })
    expect(systemMessage).toMatch(cause)
    expect(systemMessage).toMatch(/off|not in force/)
  }
  const file = box.write('backup.jsonl', '')
  writeFileSync(file, saved(bash('ls café', { outcome: 'SUCCESS' })))
  const { code, stdout, stderr } = await box.cli(['import', file])
  expect([code, stdout + stderr]).toEqual([1, expect.stringMatching(cause)])
  expect(await box.exported()).toEqual([])
})

test('an export prints no control or direction character raw, and loses none', async () => {
  const box = sandbox()
  await box.start()
  const command = 'echo a\u009b\u202e\u2028b'
  await box.observe(bash(command))
  const { stdout } = await box.cli(['export'])
  expect(stdout).not.toMatch(/[\u009b\u202e\u2028]/)
  expect(JSON.parse(stdout).parameters.command).toBe(command)
})

test("a very long pipeline is left to the hook's own process, where the gates still hold", async () => {
  const box = sandbox()
  const { pid } = await box.start()
  const command = `${'cat a | '.repeat(9000)}cat a; rm -rf ~`
  const payload = { hook_event_name: 'PreToolUse', cwd: box.project, tool_name: 'Bash', tool_input: { command } }
  const posted = request({ socketPath: box.paths.socket, method: 'POST', path: '/hook' }).end(JSON.stringify(payload))
  expect((await once(posted, 'response'))[0].resume().statusCode).toBe(NEEDS_CLIENT_STATUS)
  expect(decisionOf(await box.before(command))).toMatch(/ask|deny/)
  expect((await box.client.get('/status')).pid).toBe(pid)
})
