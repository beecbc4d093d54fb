import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { CLI, sandbox } from '../support/sandbox.js'
import { clientPath } from './rig/client.js'
import { codexSettings, DIRECT_MODEL, runCodex, shell } from './rig/codex.js'
import { expectRecorded, installedFor } from './rig/installed.js'
import { openTerminal } from './rig/terminal.js'

it('init asks about each agent at a terminal', async () => {
  const box = sandbox()
  const [claude, gemini] = ['.claude', '.gemini'].map((name) => join(box.userHome, name))
  for (const folder of [claude, gemini]) box.write(join(folder, 'notes'), '')
  // tmux 3.3 often misses a program's exit status, so a shell prints it.
  const terminal = openTerminal(box, ['sh', '-c', '"$@"; echo "status $?"', 'sh', process.execPath, CLI, 'init'])
  await terminal.waitFor('Add the hooks to Claude Code? [Y/n]')
  await terminal.press('Enter')
  await terminal.waitFor('Add the hooks to Gemini CLI? [Y/n]')
  await terminal.press('n', 'Enter')
  await terminal.waitFor(/Self-test passed[\s\S]*status 0/)
  expect([claude, gemini].map((folder) => existsSync(join(folder, 'settings.json')))).toEqual([true, false])
})

it('Codex runs the hooks once the user has trusted them, and init sees that', async () => {
  const box = await installedFor(['codex'])
  box.write(join(box.userHome, '.codex/config.toml'), `[projects."${box.project}"]\ntrust_level = "trusted"\n`)
  const problems = async () => (await box.json(['init', '--yes', '--agent', 'codex', '--no-import'])).problems
  expect(await problems()).toHaveLength(1)

  const command = [clientPath('codex'), ...codexSettings('http://127.0.0.1:1', DIRECT_MODEL)]
  const terminal = openTerminal(box, command, { MOCK_KEY: 'dummy' })
  await terminal.waitFor(/Hooks need review[\s\S]*Trust all/)
  await terminal.press('Down', 'Enter')
  await expect.poll(problems).toEqual([])

  await runCodex(box, [shell('false')], { trust: false })
  await expectRecorded(box, ['false: FAILURE'])
})
