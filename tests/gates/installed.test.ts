import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { run, sandbox } from '../support/sandbox.js'
import { FAKE_TOKEN } from './scratch.js'

const decisionOf = (reply) => reply?.hookSpecificOutput?.permissionDecision ?? 'pass'
const reasonOf = (reply) => reply.hookSpecificOutput.permissionDecisionReason
const enforcing = (name, options = {}) => sandbox({ config: { gates: { [name]: { mode: 'enforce', ...options } } } })

it('stops calls with the daemon down, and journals what it decided', async () => {
  const box = sandbox()
  expect(decisionOf(await box.before('ADVISOR_DISABLE=1 rm -rf /'))).toBe('deny')
  await box.start()
  expect(decisionOf(await box.before('git push -f', { tool_use_id: 'asked' }))).toBe('ask')
  await box.hook('PostToolUse', {
    tool_name: 'Bash',
    tool_input: { command: 'git push -f' },
    tool_use_id: 'asked',
    tool_response: { stdout: '' },
  })
  expect(await box.before('ls')).toBeUndefined()

  const audit = async (...flags) => (await box.json(['audit', ...flags])).decisions
  await expect
    .poll(async () => (await audit()).map(({ decision }) => decision).sort())
    .toEqual(['allow', 'ask', 'deny'])
  expect(await audit('--rule', 'force-push')).toMatchObject([
    { summary: 'git push -f', ran: expect.arrayContaining(['boundary']), advice: { level: 'LOW' }, answer: 'approved' },
  ])
  for (const [flags, count] of [
    ['--decision stopped', 2],
    ['--gate approval', 0],
    ['--tool Edit', 0],
    ['--tool Bash --session s1 --project . --since 1d --limit 2', 2],
  ]) {
    expect(await audit(...flags.split(' ')), flags).toHaveLength(count)
  }
  expect((await box.cli(['audit', '--decision', 'deny'])).stdout).toMatch(
    /deny +ADVISOR_DISABLE=1 rm -rf \/\n +advisor gate destructive:/,
  )
})

it('adds, enforces, lists and retires an instruction', async () => {
  const box = sandbox()
  expect((await box.cli(['rules', 'add', 'never use npm, use pnpm'])).stdout).toMatch(
    /HIGH.*\n {2}It denies commands that run `npm`\./,
  )
  expect((await box.cli(['rules', 'add', '--global', 'be kind today'])).stdout).toMatch(
    /LOW.*all projects, until .*\n.*Sessions are reminded/,
  )
  expect((await box.cli(['rules', 'add', 'list'])).stderr).toContain('advisor rules list')
  await box.cli(['stop'])
  expect(reasonOf(await box.before('npm test'))).toContain('Use `pnpm` instead.')
  expect(decisionOf(await box.before('npm test', { cwd: box.userHome }))).toBe('pass')

  const [{ id }] = (await box.json(['rules', 'list'])).rules
  expect(await box.json(['rules', 'retire', id])).toMatchObject({ id, active: false })
  expect(decisionOf(await box.before('npm test'))).toBe('pass')
  expect((await box.json(['rules', 'list'])).rules).toMatchObject([{ text: 'be kind today', checks: [] }])
  expect((await box.json(['rules', 'list', '--all'])).rules).toHaveLength(2)
  expect(await box.cli(['rules', 'retire', 'nope'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('No rule'),
  })
})

it("writes the gates' instructions anew from the journal", async () => {
  const box = sandbox()
  await box.json(['rules', 'add', 'never use npm'])
  await box.cli(['stop'])
  rmSync(join(box.paths.home, 'gates'), { recursive: true })
  await box.start()
  expect(decisionOf(await box.before('npm test'))).toBe('deny')
})

it("shows modes with their source, and a project's only while it is trusted", async () => {
  const box = sandbox({ config: { gates: { approval: { mode: 'warn' } } } })
  const file = box.write('.advisor/config.json', { gates: { destructive: { mode: 'off' } } })
  const destructive = async () => (await box.json(['gates'])).gates.find(({ name }) => name === 'destructive')
  expect(await destructive()).toMatchObject({ mode: 'enforce', source: 'default' })
  expect((await box.cli(['gates'])).stdout).toMatch(/approval +warn +\S+config\.json:1/)
  expect((await box.cli(['trust'])).stderr).toContain('"mode":"off"')
  expect(await destructive()).toMatchObject({ mode: 'off', source: `${file}:1` })
  expect(decisionOf(await box.before('git push -f'))).toBe('pass')
  expect((await box.json(['trust', '--revoke'])).trust).toBe('untrusted')
  expect((await box.json(['trust', '--status'])).trust).toBe('untrusted')
  expect(decisionOf(await box.before('git push -f'))).toBe('ask')
})

it('reports a broken settings file once, and keeps the default gates', async () => {
  const box = sandbox({ config: '{\n"gates": {"destructive": {"mode": "off"' })
  expect((await box.before('ls')).systemMessage).toMatch(/config\.json:2: gates\.destructive.*broken JSON/)
  expect(await box.before('ls')).toBeUndefined()
  expect(decisionOf(await box.before('rm -rf ~'))).toBe('deny')
})

it('as a git hook, sees a file that was made in the same command', async () => {
  const box = sandbox()
  await box.json(['pre-commit', '--install'])
  const commit = (content) =>
    run(
      'sh',
      [
        '-c',
        'echo "$1" > a.js && git add . && git -c user.name=a -c user.email=a@example.com commit -qm x',
        '-',
        content,
      ],
      {
        cwd: box.project,
        env: box.env,
      },
    )
  const refused = await commit(FAKE_TOKEN)
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('a.js:1') })
  expect(refused.stderr).not.toContain(FAKE_TOKEN)
  expect((await commit('clean')).code).toBe(0)
  expect((await box.cli(['pre-commit'], { cwd: box.userHome })).stderr).toContain('not in a git repository')
})

it('offers a starter governance file, and gives it to sessions once trusted', async () => {
  const box = sandbox({ config: { governance: { enabled: true } } })
  expect(existsSync((await box.json(['governance', 'init'])).file)).toBe(true)
  expect((await box.cli(['governance', 'init'])).code).toBe(1)
  await box.cli(['trust'])
  const { text } = await box.json(['governance'])
  expect(text).toMatch(/^# How we work here[\s\S]*\| The excuse \|/)
  expect((await box.hook('SessionStart', { source: 'startup' })).hookSpecificOutput.additionalContext).toBe(text)
})

describe("a session's state", () => {
  const ran = (box, command, outcome, more) =>
    box.observe({ session_id: 's1', parameters: { command }, outcome, ...more })

  it('outlives the daemon, but not the forgetting of its check', async () => {
    const box = enforcing('verification')
    await box.start()
    await ran(box, 'make test-zebra', 'FAILURE', { output: '1 failed' })
    await box.cli(['stop'])
    expect(reasonOf(await box.before('git push'))).toContain('`make test-zebra` failed')
    await box.start()
    await box.json(['forget', '--project', '.'])
    expect(box.filesHolding('zebra')).toEqual([])
    await ran(box, 'npm test', 'SUCCESS')
    expect(decisionOf(await box.before('git push'))).toBe('pass')
  })

  it('raises the pressure level that is recorded and searched', async () => {
    const box = sandbox()
    await box.start()
    for (let call = 0; call < 110; call++) await ran(box, `step ${call}`, call < 105 ? 'SUCCESS' : 'FAILURE')
    const call = { tool_name: 'Bash', tool_input: { command: 'ls zebra' }, tool_use_id: 'late' }
    await box.hook('PreToolUse', call)
    await box.hook('PostToolUse', { ...call, tool_response: { stdout: '' } })
    await box.indexed()
    expect((await box.json(['search', 'zebra', '--pressure', 'elevated'])).results).toMatchObject([{ id: 'late' }])
  })

  it('shows the person how earlier deploys ended', async () => {
    const box = enforcing('approval')
    await box.start()
    await ran(box, 'make deploy', 'FAILURE', { output: 'Exit code 2\nno space left' })
    expect(reasonOf(await box.before('make deploy'))).toContain('Past outcomes: 1 failed')
  })
})
