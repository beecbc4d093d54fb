import { join } from 'node:path'
import { expect, test } from 'vitest'
import { launch, startReceiver, typesOf } from '../coordination/receiver.js'
import { sandbox } from '../support/sandbox.js'
import { bash, runClaude, tool } from './rig/claude.js'

test('a real session reaches a receiver that was down: in order, and without its content', async () => {
  const receiver = await startReceiver({ down: true })
  const box = sandbox({ config: { coordination: { webhook: receiver.url, rateLimitMs: 0 } } })
  box.write('red.test.mjs', 'throw new Error("MARKER-output")')
  await box.json(['init', '--yes', '--agent', 'claude', '--no-import'])
  await box.cli(['stop'])

  const env = launch({ taskId: 'T-42', agentId: 'builder', runId: '7' })
  const script = [
    tool('Write', { file_path: join(box.project, 'MARKER-path.txt'), content: 'MARKER-content' }),
    bash('echo MARKER-command'),
    bash('node --test'),
    bash('python3 MARKER-unapproved.py'),
    'Done.',
  ]
  const allow = 'Write,Bash(echo *),Bash(node *)'
  const { sessionId } = await runClaude(box, script, { env, allow, prompt: 'MARKER-prompt' })
  await box.json(['emit', 'ReadyForReview', '--evidence', 'RUN-7', '/MARKER-outside'], { env })
  await expect.poll(() => receiver.attempts).toBeGreaterThan(0)
  receiver.down = false

  await expect
    .poll(() => typesOf(receiver.events))
    .toEqual(['accepted', 'progress', 'progress', 'testing', 'input_required', 'ready_for_review'])
  expect(receiver.events.map(({ data }) => data)).toEqual([
    {},
    { tool: 'Write', count: 1 },
    { tool: 'Bash', count: 1 },
    {},
    { requestedAction: 'approve_command' },
    { evidenceRefs: ['RUN-7'] },
  ])
  for (const event of receiver.events) expect(event).toMatchObject({ taskId: 'T-42', agentId: 'builder', runId: '7' })
  for (const hidden of ['MARKER', sessionId, box.root]) expect(JSON.stringify(receiver.events)).not.toContain(hidden)
})
