import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { teachWrongFlag, WRONG_FLAG } from '../support/calls.js'
import { run, sandbox } from '../support/sandbox.js'
import { SH } from '../support/system.js'

function transcript(box, session, day) {
  const line = (type, second, content, more = {}) =>
    JSON.stringify({
      type,
      sessionId: session,
      uuid: `${session}-${second}`,
      cwd: box.project,
      timestamp: new Date(Date.now() - day * 86_400_000 + second * 1000).toISOString(),
      message: { role: type, content: [content] },
      ...more,
    })
  const call = (second, command, content, is_error) => [
    line('assistant', second, { type: 'tool_use', id: `${session}-${second}`, name: 'Bash', input: { command } }),
    line('user', second + 1, { type: 'tool_result', tool_use_id: `${session}-${second}`, content, is_error }),
  ]
  const lines = [
    ...call(0, WRONG_FLAG.command, `Exit code 1\n${WRONG_FLAG.error}`, true),
    ...call(2, WRONG_FLAG.remedy, 'a.js', false),
  ]
  box.write(join(box.userHome, `.claude/projects/shop/${session}.jsonl`), `${lines.join('\n')}\n`)
}

it('init ends with the repeats in the history, and without a terminal prints no progress', async () => {
  const box = sandbox()
  for (let day = 1; day <= 30; day++) transcript(box, `s${day}`, day / 10)
  const { stdout, stderr } = await box.cli(['init', '--yes', '--agent', 'claude'])
  expect(stdout).toMatch(
    /repeated a mistake 29 times\. Advisor would have stopped 29 of them.*\n {2}30× `gh pr diff --stat`/,
  )
  expect(`${stdout}${stderr}`.match(/Importing/g)?.length ?? 0).toBeLessThanOrEqual(1)
})

it("the status line adds what was prevented to the user's own, and uninstall gives that back", async () => {
  const box = sandbox()
  const own = `${JSON.stringify({ statusLine: { type: 'command', command: 'grep -o s1' } }, null, 2)}\n`
  const file = box.write(join(box.userHome, '.claude/settings.json'), own)
  await box.json(['init', '--yes', '--agent', 'claude', '--status-line'])
  await box.start()
  await teachWrongFlag(box)
  await box.before(WRONG_FLAG.command)
  await box.before(WRONG_FLAG.remedy, { tool_use_id: 'fixed' })
  await box.hook('PostToolUse', {
    tool_name: 'Bash',
    tool_input: { command: WRONG_FLAG.remedy },
    tool_use_id: 'fixed',
    tool_response: { stdout: 'a' },
  })
  const { command } = JSON.parse(readFileSync(file, 'utf8')).statusLine
  const { stdout } = await run(SH, ['-c', command], { env: box.env, input: '{"session_id":"s1"}' })
  expect(stdout).toMatch(/^s1\n.*1 prevented/)
  await box.json(['uninstall'])
  expect(readFileSync(file, 'utf8')).toBe(own)
})
