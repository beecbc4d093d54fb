import { chmodSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { hookCommand } from '../../hook/command.js'
import { IS_WINDOWS } from '../../platform/system.js'
import { CLI, run, sandbox } from '../support/sandbox.js'
import { SH } from '../support/system.js'

const INIT = ['init', '--yes', '--agent', 'claude', '--no-import']
const read = (file) => readFileSync(file, 'utf8')
const hooksIn = (file) => JSON.parse(read(file)).hooks

async function hookChecks(box) {
  const { checks } = JSON.parse((await box.cli(['doctor', '--json'])).stdout)
  return checks.filter(({ check }) => check === 'hooks').map(({ status, message }) => `${status}: ${message}`)
}

/** Puts a client on the PATH that only tells its version. */
function clientOf(box, version, name = 'claude') {
  chmodSync(box.write(join(box.root, 'bin', name), `#!/bin/sh\necho "${version}"\n`), 0o755)
  if (IS_WINDOWS) box.write(join(box.root, 'bin', `${name}.cmd`), `@echo ${version}\r\n`)
  box.env.PATH = join(box.root, 'bin') + delimiter + box.env.PATH
}

describe("Claude Code's events", () => {
  it('are those of the oldest client in use, such as the one that an editor brings', async () => {
    const box = sandbox()
    const file = join(box.userHome, '.claude/settings.json')
    clientOf(box, '2.1.358')
    await box.json(INIT)
    expect(Object.keys(hooksIn(file))).toEqual(expect.arrayContaining(['PostToolBatch', 'Interrupt']))
    box.write(join(box.userHome, '.claude/projects/-shop/s.jsonl'), { type: 'user', version: '2.1.90' })
    await box.json(INIT)
    expect(Object.keys(hooksIn(file)).join()).not.toMatch(/Batch|Interrupt|Denied/)
  })

  it("are repaired in a project's file too, where a colleague's entries keep their command", async () => {
    const box = sandbox()
    clientOf(box, '2.1.358')
    const command = hookCommand({ launcher: '/home/kim/advisor/advisor-hook.sh' })
    const entry = [{ hooks: [{ type: 'command', command }] }]
    const file = box.write('.claude/settings.json', { hooks: { PreToolUse: entry, Interrupt: entry } })
    expect(await hookChecks(box)).toContainEqual(expect.stringMatching(/^fault: A colleague's .*Interrupt/))
    expect((await box.json(INIT)).problems).toEqual([])
    expect(hooksIn(file)).toEqual({ PreToolUse: entry })
  })
})

it("gives Cursor JSON from Claude Code's hook, even where advisor is gone", async () => {
  const box = sandbox()
  await box.json(INIT)
  const { command } = hooksIn(join(box.userHome, '.claude/settings.json')).PreToolUse[0].hooks[0]
  rmSync(box.paths.launcher)
  for (const shell of IS_WINDOWS ? [SH] : [SH, '/bin/bash']) {
    const under = (env) => run(shell, ['-c', command], { env: { ...box.env, ...env }, input: '{}' })
    expect(await under({ CURSOR_VERSION: '2.4' })).toEqual({ code: 0, stdout: '{}', stderr: '' })
    expect(await under({})).toEqual({ code: 0, stdout: '', stderr: '' })
  }
})

it.each([
  ['codex', 'codex-cli 0.116.2', /Codex CLI 0\.116\.2 is too old.*no hook before a call.*0\.124\.0/],
  ['copilot', 'GitHub Copilot CLI 1.0.48.', /Copilot CLI 1\.0\.48 is too old.*subagents.*1\.0\.49/],
])('init and doctor name a %s that is too old', async (agent, version, problem) => {
  const box = sandbox()
  clientOf(box, version, agent)
  const { stdout } = await box.cli(['init', '--yes', '--agent', agent, '--no-import'])
  expect(stdout).toMatch(problem)
  expect(stdout).not.toContain('Advisor is set up')
  expect(await hookChecks(box)).toContainEqual(expect.stringMatching(/^fault: .* too old/))
  clientOf(box, '2.0.0', agent)
  expect((await hookChecks(box)).join()).not.toContain('too old')
})

describe('the pre-commit hook', () => {
  const RELEASED = `#!/bin/sh\n# advisor pre-commit\nexec '/gone/node' '${CLI}' pre-commit\n`
  const hookOf = (box) => join(box.project, '.git/hooks/pre-commit')
  const commit = (box) => box.git('commit', '--allow-empty', '-m', 'Work')

  it('goes on checking when Node has moved, and lets commits through when advisor is gone too', async () => {
    const box = sandbox()
    await box.json(['pre-commit', '--install'])
    writeFileSync(hookOf(box), read(hookOf(box)).replace(process.execPath, '/gone/node'))
    commit(box)
    box.write('key.js', `const key = '${['AKIA', 'Q7XK2M9PL4WN8RT3'].join('')}'\n`)
    box.git('add', '.')
    expect(() => commit(box)).toThrow(/key\.js/)
    writeFileSync(hookOf(box), read(hookOf(box)).replaceAll(CLI, '/gone/cli.js'))
    expect(commit(box)).toContain('key.js')
  })

  it.each([[['pre-commit', '--install']], [INIT]])(
    'that blocks every commit is found by doctor and repaired by %j',
    async (args) => {
      const box = sandbox()
      chmodSync(box.write(hookOf(box), RELEASED), 0o755)
      expect(() => commit(box)).toThrow()
      expect(await hookChecks(box)).toContainEqual(expect.stringMatching(/^fault: .*pre-commit .*moved/))
      await box.json(args)
      expect(commit(box)).toContain('Work')
    },
  )

  it("is removed by uninstall from anywhere, which leaves the user's own lines", async () => {
    const box = sandbox()
    await box.json(['pre-commit', '--install'])
    await box.json(['uninstall'], { cwd: box.root })
    expect(existsSync(hookOf(box))).toBe(false)
    box.write(hookOf(box), RELEASED.replace('\n', '\nnpm run lint\n'))
    await box.json(['uninstall'])
    expect(read(hookOf(box))).toBe('#!/bin/sh\nnpm run lint\n')
  })
})
