import { chmodSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { CLI } from '../support/sandbox.js'
import { bash, runClaude, subagent, tool } from './rig/claude.js'
import { installedFor, withClaude } from './rig/installed.js'
import { stringsIn } from './rig/stand-in.js'

const LONG_SCRIPT = `cd api
cat > cart.test.mjs <<'END'
import assert from 'node:assert'
import { test } from 'node:test'
import { RATE } from './rates.mjs'
test('the rate', () => assert.equal(process.env.SHOP_MODE + RATE, 'local7'))
END
sh ../tools/rates.sh
echo '--- tests'
SHOP_MODE=local node --test 2>&1 | tail -12
git add -A && git commit -m 'Test the rate'
git status --short`

it("a long script's way to test and commit reaches the next session, its subagent, MCP and init", async () => {
  const box = await installedFor(['claude'])
  box.write('api/README.md', '')
  box.write('tools/rates.sh', `echo 'export const RATE = 7' > "$(dirname "$0")/../api/rates.mjs"\n`)
  const hook = `#!/bin/sh\ngrep -q '^Area: ' "$1" || { echo 'The message needs an Area trailer.' >&2; exit 1; }\n`
  chmodSync(box.write('.git/hooks/commit-msg', hook), 0o755)
  box.git('config', 'user.name', 'Test')
  box.git('config', 'user.email', 'test@example.com')

  const script = [bash(LONG_SCRIPT), bash(`git commit -m 'Test the rate' -m 'Area: api'`)]
  const first = await runClaude(box, script, { mode: 'acceptEdits' })
  expect(first.opening).not.toContain('advisor:')
  expect(first.calls[0]).toMatchObject({ isError: false, result: expect.stringMatching(/pass 1.*Area trailer/s) })

  const servers = { mcpServers: { advisor: { command: process.execPath, args: [CLI, 'mcp'] } } }
  const second = await runClaude(box, [subagent('Look around', []), tool('mcp__advisor__recipes', { job: 'test' })], {
    flags: ['--mcp-config', box.write('../mcp.json', servers)],
    allow: 'mcp__advisor',
  })
  const tests = 'Tests: `cd api && SHOP_MODE=local node --test`; run first `cd api && sh ../tools/rates.sh`'
  expect(second.opening).toContain(tests)
  expect(second.opening).toMatch(/Commits: .*needs an Area trailer.*-m "Area: api"/)
  expect(second.opening).not.toContain('cart.test.mjs')
  const told = second.requests.map(({ messages }) => stringsIn(messages))
  expect(told.find((text) => text.includes('Look around') && !text.includes('Go.'))).toContain(tests)
  expect(second.calls[1].result).toContain('SHOP_MODE=local node --test')

  // A new store finds the same in the transcripts.
  const env = { ...withClaude(box).env, ADVISOR_HOME: join(box.root, 'fresh') }
  const { stdout } = await box.cli(['init', '--yes', '--agent', 'claude'], { env })
  await box.cli(['stop'], { env })
  expect(stdout).toContain(`How shop works, from its history:\n  ${tests}`)
})
