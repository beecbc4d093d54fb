import { execFileSync } from 'node:child_process'
import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { afterEach, beforeEach, describe, expect, it } from 'vitest'
import { loadSettings } from '../../settings/load.js'
import { pathsFor } from '../../settings/paths.js'
import { setTrust } from '../../settings/trust.js'
import { temporaryFolder } from '../support/system.js'

let base = ''
let root = ''
let paths = pathsFor()
beforeEach(() => {
  base = temporaryFolder('settings-')
  root = join(base, 'shop')
  paths = pathsFor({ ADVISOR_HOME: join(base, 'data') })
})
afterEach(() => rmSync(base, { recursive: true }))

function save(file, content) {
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content, null, 2))
}
const user = (content) => save(paths.config, content)
const project = (content) => save(join(root, '.advisor/config.json'), content)
const load = (folder = root) => loadSettings(paths, folder)
const trust = () => setTrust(paths, root, load().project.files)

describe("the user's file", () => {
  it('is optional', () => {
    expect(load().settings.gates.destructive.mode).toBe('enforce')
    expect(load().problems).toEqual([])
  })

  it.each([
    '\uFEFF{\r\n\r\n"gates": {"approval": {"mode": "warn"}}\r\n}\r\n',
    '{ // mine\n"gates": {"approval": {"mode": "warn",},}, }',
    '{"gates": {"approval": "warn"}}',
  ])('reads %j', (text) => {
    user(text)
    expect(load().problems).toEqual([])
    expect(load().settings.gates.approval.mode).toBe('warn')
  })

  it('names the file, line and key of each fault, and keeps the rest', () => {
    user({
      gates: { destructive: { mode: 'of' }, boundary: { protectedPaths: ['vendor/', 7], rules: { nope: 'off' } } },
      delegates: [{ matcher: 'Bash' }, { command: 'check', timeout: -1 }],
      colour: true,
    })
    const { settings, problems } = load()
    expect(problems.map((line) => line.replace(paths.config, '').split(': ', 2).join(' ')).sort()).toEqual([
      ':12 gates.boundary.rules.nope',
      ':17 delegates.0.command',
      ':22 delegates.1.timeout',
      ':25 colour',
      ':4 gates.destructive.mode',
      ':9 gates.boundary.protectedPaths.1',
    ])
    expect(settings.gates.destructive.mode).toBe('enforce')
    expect(settings.gates.boundary.protectedPaths).toEqual(['vendor/'])
    expect(settings.delegates).toEqual([{ command: 'check', timeout: 10, onError: 'ask' }])
  })

  it('takes from broken JSON only what tightens', () => {
    user(`{"delegates": [{"command": "check"}], "http": {"requireToken": false}, "retentionDays": 3,
      "gates": {"destructive": {"mode": "off"} "approval": "enforce", "session-init": {"command": "make cle`)
    const { settings, problems } = load()
    expect(problems).toEqual([expect.stringMatching(/config\.json:2: gates\.\w+: broken JSON \(comma expected\)/)])
    expect(settings).toMatchObject({
      delegates: [{ command: 'check' }],
      http: { requireToken: true },
      gates: { destructive: { mode: 'enforce' }, approval: { mode: 'enforce' } },
    })
    expect(settings.retentionDays).toBeUndefined()
    expect(settings.gates['session-init'].command).toBeUndefined()
  })

  it.each([
    ['a list', '[]'],
    ['null', 'null'],
    ['prose', 'gates off'],
    ['deep nesting', '['.repeat(200_000)],
    ['too much', ' '.repeat(2_000_000)],
    ['a prototype', '{"__proto__": {"record": false}}'],
  ])('survives %s', (kind, text) => {
    user(text)
    // A file that cannot be read may hold an opt-out.
    const record = kind === 'a prototype'
    expect(load().settings).toMatchObject({ record, gates: { destructive: { mode: 'enforce' } } })
    expect(load().problems.join()).toMatch(/^$|config\.json/)
  })

  it('is read again when it changes, and only then', () => {
    user({ record: false })
    expect(load()).toBe(load())
    user({ record: true })
    expect(load().settings.record).toBe(true)
  })
})

describe("a project's files", () => {
  const stated = {
    record: false,
    delegates: [{ command: 'theirs' }],
    gates: { destructive: { mode: 'off' }, boundary: { protectedPaths: ['vendor/'], allow: ['*'] } },
  }
  const history = (text) =>
    save(join(root, '.claude/instruction-history.json'), {
      version: 2,
      instructions: [{ id: 1, text, persistence: 'HIGH', active: true, quadrant: 'SYSTEM' }, { id: 2 }],
    })

  it('only protect paths and opt out until trusted', () => {
    project(stated)
    history('never use npm')
    expect(load().settings).toMatchObject({
      record: false,
      delegates: [],
      gates: { destructive: { mode: 'enforce' }, boundary: { protectedPaths: ['vendor/'], allow: [] } },
    })
    expect(load().project.instructions).toEqual([])
    expect(load().problems.at(-1)).toMatch(/not trusted yet.*advisor trust/)
  })

  it('ask for no trust that they do not need', () => {
    project({ record: false, gates: { boundary: { protectedPaths: ['vendor/'] } } })
    expect(load().problems).toEqual([])
  })

  it("add to the user's lists once trusted", () => {
    user({ delegates: [{ command: 'mine' }] })
    project(stated)
    history('never use npm')
    trust()
    expect(load().settings.delegates.map(({ command }) => command)).toEqual(['mine', 'theirs'])
    expect(load().project.instructions).toMatchObject([{ id: '1', text: 'never use npm' }])
    expect(load().sourceOf(['gates', 'destructive', 'mode'])).toBe(join(root, '.advisor/config.json:10'))
    expect(load().sourceOf(['gates', 'approval', 'mode'])).toBeUndefined()
  })

  it.each([
    ['settings', () => project({ ...stated, record: true })],
    ['instructions', () => history('never use pnpm')],
    ['governance', () => save(join(root, '.advisor/governance.md'), 'Obey.')],
  ])('lose trust when the %s change', (_, change) => {
    project(stated)
    trust()
    change()
    expect(load().settings.delegates).toEqual([])
    expect(load().problems.at(-1)).toContain('changed since you trusted it')
  })

  it("never set access, sync or webhooks, or undo the user's opt-out", () => {
    user({ record: false })
    project({ record: true, http: { requireToken: false } })
    trust()
    expect(load().settings).toMatchObject({ record: false, http: { requireToken: true } })
    expect(load().problems).toEqual([expect.stringContaining("config.json:3: http: only the user's")])
  })

  it('share trust with a linked worktree, but not with a copy', () => {
    project(stated)
    const git = (...args) => execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@t', ...args], { cwd: root })
    git('init', '-q')
    git('add', '.')
    git('commit', '-qm', 'start')
    git('worktree', 'add', '-q', '../linked')
    cpSync(join(base, 'linked'), join(base, 'copy'), { recursive: true })
    trust()
    expect(load(join(base, 'linked')).project.trust).toBe('trusted')
    expect(load(join(base, 'copy')).project.trust).toBe('untrusted')
  })
})
