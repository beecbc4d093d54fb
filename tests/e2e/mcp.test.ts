import { expect, test } from 'vitest'
import { CLI, sandbox } from '../support/sandbox.js'
import { runClaude, tool } from './rig/claude.js'

test('the real Claude Code finds a past failure by meaning, and is told what worked', async () => {
  const box = sandbox({ embeddings: true })
  await box.start()
  const edit = { tool: 'Edit', parameters: { file_path: `${box.project}/server.js` } }
  await box.observe({ ...edit, outcome: 'FAILURE', output: 'EACCES: permission denied' })
  const command = 'gh pr diff 71 --stat'
  for (const session_id of ['a', 'b']) {
    await box.observe({ session_id, parameters: { command }, outcome: 'FAILURE', output: 'unknown flag: --stat' })
    await box.observe({ session_id, parameters: { command: 'gh pr diff 71 --name-only' } })
  }
  await box.indexed()

  const servers = { mcpServers: { advisor: { command: process.execPath, args: [CLI, 'mcp'] } } }
  const script = [
    tool('mcp__advisor__search', { query: 'editing the backend configuration', limit: 1 }),
    tool('mcp__advisor__assess', { parameters: { command } }),
    tool('mcp__advisor__lessons', {}),
  ]
  const flags = ['--mcp-config', box.write('../mcp.json', servers)]
  const { calls } = await runClaude(box, script, { flags, allow: 'mcp__advisor' })
  expect(calls.map(({ result }) => result)).toEqual([
    expect.stringMatching(/server\.js.*permission denied/),
    expect.stringMatching(/unknown flag: --stat.*--name-only/),
    expect.stringMatching(/unknown flag: --stat.*--name-only/),
  ])
})
