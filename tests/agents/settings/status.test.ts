import { join } from 'node:path'
import { expect, it } from 'vitest'
import { settingsFileOf } from '../../../agents/index.js'
import { agentNamed } from '../../../agents/registry.js'
import { hookFileOf } from '../../../agents/settings/hook-file.js'
import { hookStatus } from '../../../agents/settings/status.js'
import { save, scratch } from '../scratch.js'

const isOurs = (command) => command === 'ours'

function machineWith(agent, settings = '{}') {
  const setup = agentNamed(agent)
  const where = { env: { HOME: scratch(), PATH: '/nowhere' }, root: scratch() }
  const fileOf = (scope) => settingsFileOf(setup, scope, where)
  const install = (scope, text) =>
    save(
      fileOf(scope),
      hookFileOf(setup, isOurs).add(text, () => ({ command: 'ours' }), setup.setup.events()),
    )
  if (settings) install('user', settings)
  const status = () => hookStatus(setup, where, isOurs)
  return { setup, where, fileOf, install, status, problems: () => status().problems.map(({ message }) => message) }
}

it('finds nothing where the agent is not installed', () => {
  expect(machineWith('claude', null).status()).toMatchObject({ present: false, files: [], problems: [] })
})

it.each(['claude', 'gemini'])('finds a whole installation for %s', (agent) => {
  const { status, fileOf } = machineWith(agent)
  const files = [{ file: fileOf('user'), scope: 'user', commands: ['ours'] }]
  expect(status()).toMatchObject({ present: true, files, problems: [] })
})

it('names the events that are missing', () => {
  const { status, fileOf } = machineWith('gemini')
  save(fileOf('user'), { hooks: { BeforeTool: [{ hooks: [{ command: 'ours' }] }] } })
  expect(status().missingEvents).toEqual(['SessionStart', 'AfterTool', 'Notification', 'BeforeAgent', 'AfterAgent'])
})

it.each([
  ['claude', '{"disableAllHooks": true}', /disableAllHooks/],
  ['claude', '// mine\n{}', /has comments/],
  ['claude', '{"hooks": {"PreToolUse": [{"matcher": {}, "command": "x"}]}}', /malformed/],
  ['codex', '\uFEFF{}', /byte order mark/],
  ['codex', '{"version": 1}', /"version"/],
  ['gemini', '{"hooksConfig": {"enabled": false}}', /turns hooks off/],
  ['gemini', '{"hooksConfig": {"disabled": ["ours"]}}', /disables advisor/],
])('sees what stops %s in %j', (agent, settings, problem) => {
  expect(machineWith(agent, settings).problems()[0]).toMatch(problem)
})

it("lets a project's setting override the user's, and reports a broken file", () => {
  const { fileOf, problems } = machineWith('claude', '{"disableAllHooks": true, "url": "https://example.com"}')
  save(fileOf('project'), { disableAllHooks: false })
  expect(problems()).toEqual([])
  save(fileOf('local'), '{')
  expect(problems()).toEqual([expect.stringMatching(/settings\.local\.json cannot be read: line 1/)])
})

it('knows which of its hooks Codex trusts', () => {
  const { where, fileOf, install, problems } = machineWith('codex')
  const trust = (events) =>
    save(
      join(where.env.HOME, '.codex/config.toml'),
      events.map((event) => `[hooks.state."${fileOf('user')}:${event}:0:0"]\ntrusted_hash = "sha256:1"\n`).join(''),
    )
  const events = [
    'session_start',
    'pre_tool_use',
    'post_tool_use',
    'permission_request',
    'user_prompt_submit',
    'stop',
    'subagent_start',
    'subagent_stop',
  ]
  trust(events.slice(1))
  expect(problems()).toEqual([expect.stringMatching(/until you trust them/)])
  trust(events)
  expect(problems()).toEqual([])
  install('project', '{}')
  expect(problems().at(-1)).toMatch(/twice/)
})

it('sees the plugin', () => {
  const { fileOf, status } = machineWith('claude', null)
  save(fileOf('user'), { enabledPlugins: { 'advisor@advisor': true } })
  expect(status()).toMatchObject({ plugin: true, files: [], problems: [] })
})
