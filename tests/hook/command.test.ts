// The commands in agents' settings, under each shell that an agent may hand them to. `.ci/run` installs those shells.
import { chmodSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import which from 'which'
import { agentNamed } from '../../agents/registry.js'
import { commandsFor, pluginCommand } from '../../hook/command.js'
import { installLauncher } from '../../hook/launcher.js'
import { IS_WINDOWS, standardFolder } from '../../platform/system.js'
import { payload } from '../agents/payloads.js'
import { PACKAGE, run, sandbox } from '../support/sandbox.js'

const INPUT = JSON.stringify({ command: `echo 'é ☃' "$x" \\` })
const found = (name) => !IS_WINDOWS && which.sync(name, { nothrow: true })
const commandsOf = (box, agent, scope) => commandsFor(box.paths, agentNamed(agent), scope)

/** A launcher that tells what it was given. */
const echoing = (box, file) =>
  chmodSync(box.write(file, '#!/bin/sh\nprintf "%s|%s" "$ADVISOR_VIA$*" "$(cat)"\n'), 0o700)

describe.each(['dash', 'bash', 'zsh', 'fish'])('under %s', (name) => {
  const shell = found(name)
  const under = (box, line, input = '') => run(shell, ['-c', line], { env: { ...box.env, LANG: 'C.UTF-8' }, input })

  it.runIf(shell).each([
    ['cursor', 'user'],
    ['cursor', 'project'],
    ['claude', 'user'],
    ['claude', 'project'],
    ['gemini', 'project'],
    ['codex', 'project'],
  ])("%s's %s hook gets its payload, and blocks nothing once advisor is gone", async (agent, scope) => {
    const box = sandbox({ homeName: "l'été advisor" })
    const { command } = commandsOf(box, agent, scope)
    echoing(box, box.paths.launcher)
    const passed = { code: 0, stdout: `${agent}|${INPUT}`, stderr: '' }
    expect(await under(box, command, INPUT)).toEqual(passed)
    // As Cursor may deliver it. Fish has no here-documents.
    if (name !== 'fish')
      expect(await under(box, `${command} <<'CURSOR_HOOK_EOF'\n${INPUT}\nCURSOR_HOOK_EOF`)).toEqual(passed)
    rmSync(box.paths.launcher)
    expect(await under(box, command)).toEqual({ code: 0, stdout: agent === 'cursor' ? '{}' : '', stderr: '' })
  })
})

it.runIf(found('tcsh')).each(['claude', 'cursor'])("under tcsh, %s's own hook gets its payload", async (agent) => {
  const box = sandbox({ homeName: "l'été advisor" })
  echoing(box, box.paths.launcher)
  const options = { env: { ...box.env, LANG: 'C.UTF-8' }, input: INPUT }
  const ran = await run(found('tcsh'), ['-c', commandsOf(box, agent, 'user').command], options)
  expect(ran).toEqual({ code: 0, stdout: `${agent}|${INPUT}`, stderr: '' })
})

describe.each(['dash', 'bash', 'busybox'].filter(found))("with %s as /bin/sh, Claude Code's hook", (name) => {
  const under = (box, env = {}) =>
    run(
      found(name),
      [
        ...({ bash: ['--posix'], busybox: ['sh'] }[name] ?? []),
        '-c',
        commandsOf(box, 'claude', 'user').command,
        '/bin/sh',
      ],
      {
        env: { ...box.env, ...env },
        input: INPUT,
      },
    )

  it('is run once, by that shell itself', async () => {
    const box = sandbox({ homeName: "l'été advisor" })
    box.write(box.paths.launcher, 'printf "%s|%s|%s" "$PPID" "$ADVISOR_VIA" "$(cat)"; exit 0')
    expect(await under(box)).toEqual({ code: 0, stdout: `${process.pid}|claude|${INPUT}`, stderr: '' })
  })

  it.each([
    ['gone', undefined],
    ['cut short', 'case $1 in'],
  ])('blocks nothing when the launcher is %s', async (_, text) => {
    const box = sandbox()
    if (text) box.write(box.paths.launcher, text)
    expect(await under(box)).toEqual({ code: 0, stdout: '', stderr: '' })
    expect(await under(box, { CURSOR_VERSION: '2' })).toEqual({ code: 0, stdout: '{}', stderr: '' })
  })
})

describe.runIf(found('pwsh'))("under PowerShell with Windows's variables", () => {
  function machine() {
    const box = sandbox()
    const LOCALAPPDATA = join(box.root, "Ana O'Neil")
    const env = { ...box.env, OS: 'Windows_NT', LOCALAPPDATA, POWERSHELL_TELEMETRY_OPTOUT: '1' }
    const under = (line, input = '', more = {}) =>
      run(found('pwsh'), ['-NoProfile', '-NonInteractive', '-Command', line], { env: { ...env, ...more }, input })
    return { box, under, launcher: join(LOCALAPPDATA, 'advisor/data/advisor-hook.cmd') }
  }
  const given = (agent) => `ADVISOR_VIA=${agent} ADVISOR_SCOPE=project|${INPUT}`

  it.each([
    ['claude', 'command'],
    ['copilot', 'powershell'],
  ])("%s's project hook gets its payload, and succeeds for a colleague without advisor", async (agent, field) => {
    const { box, under, launcher } = machine()
    const command = commandsOf(box, agent, 'project')[field]
    expect(await under(command)).toEqual({ code: 0, stdout: '', stderr: '' })
    echoing(box, launcher)
    expect(await under(command, INPUT)).toEqual({ code: 0, stdout: given(agent), stderr: '' })
  })

  it("Cursor's gets a payload that is piped in, either way", async () => {
    const { box, under, launcher } = machine()
    const { command } = commandsOf(box, 'cursor', 'project')
    const fromFile = `Get-Content -LiteralPath '${box.write('payload', INPUT)}' -Raw | & { $input | ${command} }`
    expect(await under(fromFile)).toEqual({ code: 0, stdout: '{}\n', stderr: '' })
    echoing(box, launcher)
    for (const line of [fromFile, `@'\n${INPUT}\n'@ | & ${command}`])
      expect(await under(line)).toEqual({ code: 0, stdout: given('cursor'), stderr: '' })
  })

  it("the plugin's starts its batch file", async () => {
    const { box, under } = machine()
    echoing(box, 'hook.cmd')
    const { stdout } = await under(pluginCommand(agentNamed('claude')), INPUT, { CLAUDE_PLUGIN_ROOT: box.project })
    expect(stdout).toBe(`|${INPUT}`)
  })

  it("as a login shell on another system, it goes on to that system's launcher", async () => {
    const { box, under } = machine()
    echoing(box, box.paths.launcher)
    const { stdout } = await under(commandsOf(box, 'gemini', 'project').command, INPUT, { OS: undefined })
    expect(stdout).toBe(`gemini|${INPUT}`)
  })
})

describe.skipIf(IS_WINDOWS)("a project's committed file", () => {
  const init = (box, scope) => box.json(['init', '--yes', '--no-import', '--agent', 'codex', '--scope', scope])
  const fileOf = (box) => readFileSync(join(box.project, '.codex/hooks.json'), 'utf8')

  async function replyFrom(box, file, env) {
    const { command } = JSON.parse(file).hooks.PreToolUse[0].hooks[0]
    const sent = { ...payload('codex', 'shell-ok.pre'), cwd: box.project, tool_input: { command: 'rm -rf .git' } }
    return (await run('/bin/sh', ['-c', command], { env: { ...box.env, ...env }, input: JSON.stringify(sent) })).stdout
  }

  it("names nobody's folder, works for a colleague, and stands aside while their own hooks run", async () => {
    const [author, colleague] = [sandbox(), sandbox()]
    await init(author, 'project')
    const file = fileOf(author)
    for (const folder of [author.root, PACKAGE]) expect(file).not.toContain(folder)
    expect(await replyFrom(colleague, file)).toBe('')

    colleague.write('.codex/hooks.json', file)
    await init(colleague, 'project')
    expect(fileOf(colleague)).toBe(file)
    expect(await replyFrom(colleague, file, { ADVISOR_HOME: undefined })).toContain('"deny"')

    await init(colleague, 'user')
    expect(await replyFrom(colleague, file)).toBe('')
    expect(await replyFrom(colleague, file, { CODEX_HOME: colleague.root })).toContain('"deny"')
    rmSync(join(colleague.userHome, '.codex/hooks.json'))
    expect(await replyFrom(colleague, file)).toContain('"deny"')
  })

  it('is not led away from the launcher of a store in the usual place', () => {
    const box = sandbox()
    const usual = box.write(join(standardFolder('data', box.env), 'advisor-hook.sh'), '#!/bin/sh\n# its own\n')
    installLauncher(box.paths, { env: box.env, portable: true })
    expect(readFileSync(usual, 'utf8')).toContain('its own')
  })
})
