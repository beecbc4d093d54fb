import { join } from 'node:path'
import { expect, it } from 'vitest'
import { PACKAGE } from '../support/sandbox.js'
import { bash, claudeCommand, runClaude } from './rig/claude.js'
import { installedFor, MISTAKE } from './rig/installed.js'

async function plugin(box, ...args) {
  const { exitCode, stdout, stderr } = await claudeCommand(box, 'plugin', ...args)
  expect(exitCode, stdout + stderr).toBe(0)
}

const warningsIn = ({ calls }) => calls[0].context.match(/advisor: /g)?.length

it('validates, warns without init, and leaves the history when it is removed', async () => {
  const box = await installedFor([])
  await plugin(box, 'validate', PACKAGE)
  await plugin(box, 'validate', join(PACKAGE, 'plugin'))
  await plugin(box, 'marketplace', 'add', PACKAGE)
  await plugin(box, 'install', 'advisor@advisor')
  await runClaude(box, [bash(MISTAKE)])
  expect(warningsIn(await runClaude(box, [bash(MISTAKE)]))).toBe(1)

  expect((await box.json(['init', '--yes', '--agent', 'claude'])).agents).toMatchObject([{ action: 'plugin' }])
  await plugin(box, 'uninstall', 'advisor@advisor')
  expect(await box.exported()).toHaveLength(2)
})

it("does not double up with init's hooks", async () => {
  const box = await installedFor(['claude'], {
    config: { delegates: [{ matcher: 'Bash', command: 'echo >> decided' }] },
  })
  await runClaude(box, [bash('date'), bash('wc -l < decided')], { flags: ['--plugin-dir', join(PACKAGE, 'plugin')] })
  expect((await box.exported()).map(({ output }) => output)).toEqual([expect.any(String), '2'])
})
