import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { bash, claudeEnv, runClaude, subagent, tool } from './rig/claude.js'
import { clientPath } from './rig/client.js'
import { expectRecorded, installedFor } from './rig/installed.js'
import { startMessagesApi } from './rig/messages-api.js'
import { openTerminal } from './rig/terminal.js'

const edit = (box, file, old_string) =>
  tool('Edit', { file_path: join(box.project, file), old_string, new_string: 'vat' })
const read = (box, file) => tool('Read', { file_path: join(box.project, file) })

it('records each call that ran once, with its true outcome', async () => {
  const box = await installedFor(['claude'])
  box.write('cart.js', 'tax\nmarker-of-content\n')
  const crash = `node -e "throw new Error('boom')" 2>&1 | tail -n 20`
  await runClaude(box, [
    [bash('echo hello'), bash('grep nothing cart.js'), read(box, 'cart.js')],
    bash('pnpmx install'),
    bash(crash),
    read(box, 'gone.js'),
    edit(box, 'cart.js', 'tax'),
    subagent('Look.', [bash('ls nope'), 'looked']),
    bash('sleep 1; exit 3', { run_in_background: true }),
    bash('sleep 4', { timeout: 1000 }),
  ])
  const { parameters } = (await box.exported()).find(({ tool }) => tool === 'Agent')
  await expectRecorded(box, [
    'echo hello: SUCCESS',
    'grep nothing cart.js: SUCCESS',
    'Read cart.js: SUCCESS',
    'pnpmx install: FAILURE',
    `${crash}: FAILURE`,
    'Read gone.js: FAILURE',
    'Edit cart.js: SUCCESS',
    `Agent ${JSON.stringify(parameters)}: SUCCESS`,
    'ls nope: FAILURE',
    'sleep 1; exit 3: FAILURE',
    'sleep 4: SUCCESS',
  ])
  expect(box.filesHolding('marker-of-content')).toEqual([])
})

it('records each call that never ran once, and who stopped it', async () => {
  const box = await installedFor(['claude'])
  const answering = (permissionDecision) => ({
    type: 'command',
    if: `Bash(echo ${permissionDecision})`,
    command: `echo '${JSON.stringify({ hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision, permissionDecisionReason: 'theirs' } })}'`,
  })
  box.write('cart.js', 'tax\n')
  box.write('private/notes.txt', 'mine\n')
  box.write('.claude/settings.json', {
    permissions: { deny: ['Bash(git push:*)', 'Read(./private/**)'] },
    hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [answering('deny'), answering('ask')] }] },
  })
  const script = [
    edit(box, 'cart.js', 'not there'),
    tool('Bash', { cmd: 'ls' }),
    tool('Nope', {}),
    read(box, 'private/notes.txt'),
    ...['git push origin topic', 'echo deny', 'echo ask', 'touch made'].map((command) => bash(command)),
  ]
  await runClaude(box, script, { allow: 'Edit' })
  // Auto mode's classifier cannot work against the stand-in, so it refuses the call and ends the run.
  await expect(runClaude(box, [bash('node -e 1')], { allow: '', mode: 'auto' })).rejects.toThrow(/exited with 1/)
  await runClaude(box, [bash('sleep 5', { timeout: 1000 })], { env: { CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1' } })
  await expectRecorded(box, [
    'Edit cart.js: FAILURE',
    'Bash {"cmd":"ls"}: FAILURE',
    'Nope {}: FAILURE',
    'Read private/notes.txt: BLOCKED',
    'git push origin topic: BLOCKED',
    'echo deny: BLOCKED',
    'echo ask: BLOCKED',
    'touch made: BLOCKED',
    'node -e 1: BLOCKED',
    'sleep 5: FAILURE',
  ])
})

it('records what a person does at the terminal', async ({ onTestFinished }) => {
  const box = await installedFor(['claude'])
  box.write('cart.js', 'tax\n')
  box.write(join(box.userHome, '.claude/.claude.json'), {
    hasCompletedOnboarding: true,
    theme: 'dark',
    customApiKeyResponses: { approved: ['dummy'], rejected: [] },
    projects: { [box.project]: { hasTrustDialogAccepted: true } },
  })
  const slow = 'touch started; sleep 90'
  const api = await startMessagesApi([
    [edit(box, 'cart.js', 'not there'), bash('touch dismissed')],
    bash('touch refused'),
    bash('touch approved'),
    bash(slow),
  ])
  onTestFinished(api.close)
  const command = [clientPath('claude'), '--permission-mode', 'manual']
  const terminal = openTerminal(box, command, claudeEnv(box, api.url))
  const answer = async (call, ...keys) => {
    await terminal.waitFor(new RegExp(`${call}[^]*Do you want to proceed`))
    await terminal.press(...keys)
  }

  await terminal.waitFor(/❯/)
  await terminal.submit('first')
  await answer('touch dismissed', 'Escape')
  await terminal.waitFor(/Interrupted/)
  await terminal.submit('second')
  await answer('touch refused', 'Up', 'Tab')
  await terminal.submit('never create files here')
  await answer('touch approved', 'Enter')
  await answer('sleep 90', 'Enter')
  await expect.poll(() => existsSync(join(box.project, 'started'))).toBe(true)
  await terminal.press('Escape')

  await expectRecorded(box, [
    'Edit cart.js: FAILURE',
    'touch dismissed: REFUSED',
    'touch refused: REFUSED',
    'touch approved: SUCCESS',
    `${slow}: CANCELLED`,
  ])
  const stored = (command) => box.exported().then((all) => all.find(({ parameters }) => parameters.command === command))
  expect((await stored('touch refused')).output).toContain('never create files here')
  expect((await stored('touch approved')).approved).toBe(true)
})
