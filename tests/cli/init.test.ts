import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { IS_WINDOWS } from '../../platform/system.js'
import { captured } from '../agents/payloads.js'
import { CLI, sandbox } from '../support/sandbox.js'

const THEIRS = { hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [{ type: 'command', command: 'lint' }] }] } }
const INIT = ['init', '--yes', '--agent', 'claude']

const settingsOf = (box) => join(box.userHome, '.claude/settings.json')
const read = (file) => readFileSync(file, 'utf8')
const eventsIn = (file) => Object.keys(JSON.parse(read(file)).hooks)

describe('init', () => {
  it('installs the hooks, imports transcripts and shows a warning, with nothing left of the self-test', async () => {
    const box = sandbox({ homeName: "l'été advisor" })
    const session = join(box.userHome, '.claude/projects/-home-dev-shop/s')
    box.write(`${session}.jsonl`, read(captured('claude-code', 'transcript.headless.jsonl')))
    box.write(`${session}/subagents/agent-a.jsonl`, read(captured('claude-code', 'transcript.subagent.jsonl')))
    const TMPDIR = join(box.root, 'tmp')
    mkdirSync(TMPDIR)

    const { code, stdout, stderr } = await box.cli(INIT, { env: { TMPDIR } })
    expect(code, stderr).toBe(0)
    expect(stdout).toContain(`create ${settingsOf(box)}`)
    expect(stdout).toContain('Imported 10 calls from 2 files.')
    expect(stdout).toMatch(/Self-test passed.*\n {2}advisor: .*unknown flag: --stat/)
    expect(eventsIn(settingsOf(box))).toEqual(
      expect.arrayContaining([
        'PreToolUse',
        'PostToolUseFailure',
        'UserPromptSubmit',
        'Stop',
        'SubagentStart',
        'SubagentStop',
      ]),
    )
    expect(await box.exported()).toHaveLength(10)
    expect(readdirSync(TMPDIR).filter((name) => name.startsWith('advisor'))).toEqual([])
  })

  it('sets up every agent that is installed, each in its own units', async () => {
    const box = sandbox()
    for (const folder of ['.codex', '.gemini']) mkdirSync(join(box.userHome, folder))
    const { agents, problems } = await box.json(['init', '--yes', '--no-import'])
    const timeoutFor = (name, event) => {
      const { file } = agents.find(({ agent }) => agent === name)
      return JSON.parse(read(file)).hooks[event][0].hooks[0].timeout
    }
    expect(timeoutFor('gemini', 'BeforeTool')).toBe(1000 * timeoutFor('codex', 'PreToolUse'))
    expect(problems).toMatchObject([{ message: expect.stringMatching(/until you trust them/) }])
  })

  it('goes on without the model', async () => {
    const box = sandbox({ embeddings: true })
    const env = { ADVISOR_MODELS: join(box.root, 'models'), HF_ENDPOINT: 'http://127.0.0.1:1' }
    expect(await box.json(INIT, { env })).toMatchObject({ model: 'missing', selfTest: { warning: expect.any(String) } })
  })

  it('shows a diff without secrets on a dry run, and changes nothing', async () => {
    const box = sandbox()
    const key = ['sk-ant-api03-', 'Qx7'.repeat(12)].join('')
    const before = read(box.write(settingsOf(box), { env: { ANTHROPIC_API_KEY: key } }))
    const { stdout } = await box.cli(['init', '--dry-run', '--agent', 'claude'])
    expect(stdout).toMatch(/^\+.*"PreToolUse"/m)
    expect(stdout).not.toContain(key)
    expect([read(settingsOf(box)), existsSync(box.paths.home)]).toEqual([before, false])
  })

  it.each([
    ['y\n', 0, true],
    ['n\n', 0, false],
    ['\n', 0, false],
    ['', 1, false],
  ])('takes %j from a pipe as its answer', async (input, code, installed) => {
    const box = sandbox()
    expect((await box.cli(['init', '--agent', 'claude'], { input })).code).toBe(code)
    expect(existsSync(settingsOf(box))).toBe(installed)
  })

  it('does not wait on a pipe that stays silent', async () => {
    const box = sandbox()
    const child = spawn(process.execPath, [CLI, 'init'], { cwd: box.project, env: box.env })
    expect(await once(child, 'exit')).toEqual([1, null])
  })

  it.each([
    ['{\n  "model": "opus",\n}', /line 3 is not valid JSON/],
    ['{"hooks": []}', /"hooks" is not an object/],
  ])('refuses %j and leaves it untouched', async (text, reason) => {
    const box = sandbox()
    box.write(settingsOf(box), text)
    const { code, stderr } = await box.cli(INIT)
    expect([code, read(settingsOf(box))]).toEqual([1, text])
    expect(stderr).toMatch(new RegExp(`^advisor: ${settingsOf(box)} was left untouched: .*${reason.source}.*\n$`))
  })

  it('leaves the hooks to an enabled plugin', async () => {
    const box = sandbox()
    const before = read(box.write(settingsOf(box), { enabledPlugins: { 'advisor@advisor': true } }))
    expect((await box.json(INIT)).agents).toMatchObject([{ action: 'plugin' }])
    expect([read(settingsOf(box)), existsSync(box.paths.launcher)]).toEqual([before, true])
  })
})

describe('init twice, then uninstall', () => {
  async function roundTrip(box, file) {
    await box.json(INIT)
    const installed = read(file)
    expect(installed).toContain('advisor-hook.sh')
    expect((await box.json(INIT)).agents).toMatchObject([{ action: 'unchanged' }])
    expect(read(file)).toBe(installed)
    expect((await box.json(['uninstall'])).files).toEqual([settingsOf(box)])
  }

  it.each([
    ["others' hooks, a BOM and CRLF", `\uFEFF${JSON.stringify(THEIRS, null, '\t').replaceAll('\n', '\r\n')}\r\n\r\n`],
    ['empty places for hooks', '{ "hooks": { "Stop": [] } }'],
    ['no settings', '{}'],
    ['nothing', '\n'],
  ])('restores a linked file with %s', async (_, text) => {
    const box = sandbox()
    const target = box.write(join(box.userHome, 'dotfiles/claude.json'), text)
    chmodSync(target, 0o664)
    mkdirSync(join(box.userHome, '.claude'))
    symlinkSync('../dotfiles/claude.json', settingsOf(box))
    await roundTrip(box, target)
    expect([read(target), statSync(target).mode & 0o777]).toEqual([text, IS_WINDOWS ? 0o666 : 0o664])
    expect(lstatSync(settingsOf(box)).isSymbolicLink()).toBe(true)
  })

  it('leaves no file or folder where there was none', async () => {
    const box = sandbox()
    await roundTrip(box, settingsOf(box))
    expect(readdirSync(box.userHome)).toEqual([])
  })
})

describe('uninstall', () => {
  it('keeps what the user added to a file that init created', async () => {
    const box = sandbox()
    await box.json(INIT)
    box.write(settingsOf(box), { ...JSON.parse(read(settingsOf(box))), model: 'opus' })
    await box.json(['uninstall'])
    expect(read(settingsOf(box))).toBe('{"model":"opus"}')
  })

  it("finds a project's hooks from anywhere, and stops the daemon only with the last of them", async () => {
    const box = sandbox()
    await box.json([...INIT, '--scope', 'project'])
    await box.json(['init', '--yes', '--agent', 'gemini'])
    box.write(join(box.userHome, '.codex/hooks.json'), '{ broken, and not ours')
    await box.start()
    expect(await box.json(['uninstall', '--agent', 'gemini'])).toMatchObject({ stopped: false })
    const files = [join(box.project, '.claude/settings.json')]
    expect(await box.json(['uninstall'], { cwd: box.root })).toMatchObject({ files, stopped: true })
    expect(readdirSync(box.project)).toEqual(['.git'])
  })
})
