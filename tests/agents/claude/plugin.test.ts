import { cpSync, existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { claude } from '../../../agents/claude/index.js'
import { handlersFor } from '../../../agents/settings/hook-entries.js'
import { pluginCommand } from '../../../hook/command.js'
import { installLauncher } from '../../../hook/launcher.js'
import { PACKAGE, run, sandbox } from '../../support/sandbox.js'
import { onPosix, SH } from '../../support/system.js'
import { payload } from '../payloads.js'

const PLUGIN = join(PACKAGE, 'plugin')
const jsonAt = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'))
const { hooks } = jsonAt(PLUGIN, 'hooks/hooks.json')
const { command } = hooks.PreToolUse[0].hooks[0]

function fire(box, root, env = {}) {
  const input = JSON.stringify(payload('claude-code', 'PostToolUseFailure.bash-exit-1'))
  const plugin = {
    CLAUDE_PLUGIN_ROOT: root,
    CLAUDE_PLUGIN_DATA: join(box.root, 'data'),
    CLAUDE_PROJECT_DIR: box.project,
  }
  return run(SH, ['-c', command], { input, env: { ...box.env, ...plugin, ...env } })
}

it('registers what init does, with each newer event in a file of its own, under the version of the package', () => {
  const { events, layout } = claude.setup
  const groupsFor = (version) =>
    Object.entries(handlersFor(events(version), layout, () => ({ command: pluginCommand(claude) }))).map(
      ([event, { matcher, ...handler }]) => [event, [{ matcher, hooks: [handler] }]],
    )
  const manifest = jsonAt(PLUGIN, '.claude-plugin/plugin.json')
  const newer = manifest.hooks.map((file) => jsonAt(PLUGIN, file).hooks)
  expect(hooks).toEqual(Object.fromEntries(groupsFor()))
  expect(newer.map((file) => Object.keys(file).length)).toEqual([1, 1])
  // One plugin serves every version, so its PostToolUse cannot rely on PostToolBatch and is waited for.
  expect(Object.assign({}, hooks, ...newer)).toEqual({
    ...Object.fromEntries(groupsFor('2.1.240')),
    PostToolUse: hooks.PostToolUse,
  })
  expect(manifest.version).toBe(jsonAt(PACKAGE, 'package.json').version)
})

it('gives Cursor JSON even when it is turned off', async () => {
  expect((await fire(sandbox(), PLUGIN, { CURSOR_VERSION: '2.4', ADVISOR_DISABLE: '1' })).stdout).toBe('{}')
})

it("records from a built checkout, into the user's standard store", async () => {
  const box = sandbox({ env: { ADVISOR_HOME: '' } })
  expect((await fire(box, PLUGIN)).code).toBe(0)
  expect(box.paths.home.startsWith(box.userHome)).toBe(true)
  expect(await box.exported()).toMatchObject([{ outcome: 'FAILURE' }])
})

it("stands aside for init's hooks", async () => {
  const box = sandbox()
  await box.json(['init', '--yes', '--agent', 'claude', '--scope', 'local'])
  await fire(box, PLUGIN)
  expect(await box.exported()).toEqual([])
})

it('says once what to run when nothing is built, and blocks nothing', async () => {
  const box = sandbox()
  const [copy, config] = [join(box.root, 'cache/advisor'), join(box.root, `it's "mine"`)]
  cpSync(PLUGIN, copy, { recursive: true })
  const env = { CLAUDE_CONFIG_DIR: config, PATH: '/usr/bin:/bin' }
  const [first, second] = [await fire(box, copy, env), await fire(box, copy, env)]
  const folder = `'${box.root}/it'\\''s "mine"/plugins/marketplaces/advisor'`
  expect(JSON.parse(first.stdout)).toEqual({
    systemMessage: expect.stringContaining(`cd ${folder} && npm ci && npm start`),
  })
  expect([first.code, second.code, second.stdout, existsSync(box.paths.home)]).toEqual([0, 0, '', false])
})

onPosix('says so too when an update has removed the build that the launcher runs', async () => {
  const box = sandbox()
  const checkout = join(box.root, 'clone')
  for (const folder of ['plugin', '.claude-plugin'])
    cpSync(join(PACKAGE, folder), join(checkout, folder), { recursive: true })
  installLauncher(box.paths)
  box.write(box.paths.launcher, readFileSync(box.paths.launcher, 'utf8').replace(PACKAGE, checkout))
  const { stdout } = await fire(box, join(checkout, 'plugin'), { PATH: '/usr/bin:/bin' })
  expect(JSON.parse(stdout).systemMessage).toContain(`cd '${checkout}' && npm ci`)
})
