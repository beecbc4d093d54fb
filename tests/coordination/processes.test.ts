import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, test } from 'vitest'
import { PACKAGE, run, sandbox } from '../support/sandbox.js'
import { eventsIn, launch, startReceiver, typesOf } from './receiver.js'

const bash = (command) => ({ tool_name: 'Bash', tool_input: { command }, tool_response: { stdout: 'MARKER' } })

test('hooks reach a receiver in order through a killed daemon, each under its own launcher', async () => {
  const receiver = await startReceiver({ down: true })
  const box = sandbox({ config: { coordination: { webhook: receiver.url } } })
  const [a, b] = [{ env: launch({ taskId: 'A' }) }, { env: { CORTEX_LAUNCH_CONTEXT: '{"taskId":"B"}' } }]
  await box.hook('SessionStart', { source: 'startup' }, a)
  const { pid } = await box.start()
  await box.hook('SessionStart', { source: 'startup' })
  await box.hook('PostToolUse', bash('ls MARKER'), b)
  await box.hook('PostToolUse', { ...bash('ls'), taskId: 'forged' }, a)
  await box.client.get('/health')
  process.kill(pid, 'SIGKILL')
  await box.hook('PostToolUse', bash('npm test'), a)
  await box.hook('PermissionRequest', bash('rm MARKER'), b)
  await box.hook('Stop', {}, a)
  receiver.down = false

  await expect
    .poll(() => receiver.events.map(({ taskId, type }) => `${taskId} ${type}`))
    .toEqual(['A task.accepted', 'B task.progress', 'A task.testing', 'B task.input_required'])
  expect(JSON.stringify(receiver.events)).not.toContain('MARKER')
})

const runScript = (box, ending = '') => {
  const script = `
    import { createClaudeHookAdapter } from '${pathToFileURL(join(PACKAGE, 'dist/index.js'))}'
    const { dispatch } = createClaudeHookAdapter({ rateLimitMs: 600000 })
    console.log([1, 2, 3].map(() => dispatch('PostToolUse', { tool_name: 'Edit' }).code).join())
    ${ending}`
  return run(process.execPath, ['--input-type=module', '-e', script], { env: { ...box.env, ...launch() } })
}

test('a plain script delivers its events and its last count before it ends', async () => {
  const receiver = await startReceiver()
  const box = sandbox({ config: { coordination: { webhook: receiver.url } } })
  expect(await runScript(box)).toEqual({ code: 0, stdout: 'EMITTED,MERGED,MERGED\n', stderr: '' })
  expect(receiver.events.map(({ data }) => data.count)).toEqual([1, 2])
})

test.each(['', 'process.exit()'])('what a script could not deliver waits for the daemon (%j)', async (ending) => {
  const receiver = await startReceiver({ down: true })
  const box = sandbox({ config: { coordination: { webhook: receiver.url, file: 'events.jsonl' } } })
  expect((await runScript(box, ending)).code).toBe(0)
  const written = eventsIn(join(box.paths.home, 'events.jsonl'))
  expect(typesOf(written)).toEqual(['progress', 'progress'])
  receiver.down = false
  await box.start()
  await expect.poll(() => receiver.events).toEqual(written)
})
