import { mkdirSync, readFileSync, renameSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import which from 'which'
import { rehearsal, toldIn } from '../../agents/rehearsal.js'
import { SENDERS } from '../../hook/launcher.js'
import { decisionOf, teachWrongFlag, toldOf, WRONG_FLAG } from '../support/calls.js'
import { run, sandbox } from '../support/sandbox.js'
import { onPosix } from '../support/system.js'

const SYSTEM_PERL = '/usr/bin/perl'
const PERLS = SENDERS.includes('perl') ? ['perl', SYSTEM_PERL] : []

/** A running daemon, and a hook that finds only these programs: on its PATH, or where one is named by its path. */
async function machineWith(...programs) {
  const box = sandbox()
  const { pid } = await box.start()
  await box.before('ls')
  const PATH = join(box.root, 'bin')
  mkdirSync(PATH)
  for (const program of ['head', ...programs.filter((name) => name !== SYSTEM_PERL)])
    symlinkSync(which.sync(program), join(PATH, program))
  const patch = (from, to) => box.write(box.paths.launcher, readFileSync(box.paths.launcher, 'utf8').replace(from, to))
  if (!programs.includes(SYSTEM_PERL)) patch(/^system_perl=.*/m, 'system_perl=/missing')
  return { box, pid, patch, options: { env: { PATH } } }
}

describe.each([...new Set([...SENDERS, ...PERLS])])('with %s alone', (sender) => {
  test('the hook answers without Node, and passes any text of any size', async () => {
    const { box, patch, options } = await machineWith(sender)
    await teachWrongFlag(box)
    patch(/^node=.*/m, `node=${which.sync('false')}`)
    expect(toldOf(await box.before(WRONG_FLAG.command, {}, options))).toContain(WRONG_FLAG.remedy)

    const command = `echo "é ☃ $x @y" %s`
    const call = { tool_name: 'Bash', tool_input: { command }, tool_use_id: 'large' }
    await box.hook('PostToolUse', { ...call, tool_response: { stdout: 'a b\n'.repeat(1_000_000) } }, options)
    expect((await box.client.get('/observations/large')).parameters).toEqual({ command })
  })

  test.each([10, 5_000_000])('a silent daemon is given up on, with %i bytes to send', async (size) => {
    const { box, pid, patch, options } = await machineWith(sender)
    patch(/^node=.*/m, 'node=/bin/echo')
    process.kill(pid, 'SIGSTOP')
    const { stdout } = await box.rawHook('x'.repeat(size), { env: { ...options.env, ADVISOR_HOOK_WAIT: '0.2' } })
    process.kill(pid, 'SIGCONT')
    expect(stdout).toMatch(/hook\.cjs --silent-daemon\n$/)
  })

  test('the socket of a daemon that was killed leaves the input to the Node client', async () => {
    const { box, pid, options } = await machineWith(sender)
    process.kill(pid, 'SIGKILL')
    expect(decisionOf(await box.before('git push --force origin main', {}, options))).toBe('ask')
  })

  test('what the daemon hands back reaches the Node client', async () => {
    const { box, options } = await machineWith(sender)
    box.configure({ delegates: [{ command: 'exit 2' }] })
    expect(decisionOf(await box.before('ls', {}, options))).toBe('deny')
  })
})

// macOS sends with curl, and its /bin/sh is bash 3.2. Elsewhere, these are the nearest that can be had.
test.for([
  ['bash as sh, set to act as 3.2', 'bash', ['--posix', '-O', 'compat32']],
  ["BusyBox, which has none of GNU's options", 'busybox', ['sh']],
])('the script works under %s', async ([, program, args], { skip }) => {
  const shell = which.sync(program, { nothrow: true })
  if (!shell || !SENDERS.includes('curl')) skip()
  const { box, patch, options } = await machineWith('curl')
  await teachWrongFlag(box)
  patch(/^node=.*/m, `node=${which.sync('false')}`)
  const input = JSON.stringify(rehearsal(box.project).before(WRONG_FLAG.command))
  const { stdout, stderr } = await run(shell, [...args, box.paths.launcher], {
    input,
    env: { ...box.env, ...options.env },
  })
  expect([toldIn(stdout), stderr]).toEqual([expect.stringContaining(WRONG_FLAG.remedy), ''])
})

test.runIf(PERLS.length)('a Perl that cannot start leaves the input to the Node client', async () => {
  const { box, options } = await machineWith(...PERLS)
  for (const broken of [{ PERL5OPT: '-MMissing' }, { PERL_UNICODE: 'x' }, { PERL_SIGNALS: '' }]) {
    const env = { ...options.env, ...broken }
    expect(decisionOf(await box.before('git push --force origin main', {}, { env }))).toBe('ask')
  }
})

onPosix('a launcher that was moved still reaches the Node client', async () => {
  const { box, options } = await machineWith(...SENDERS)
  box.configure({ delegates: [{ command: 'exit 2' }] })
  const moved = join(box.root, 'advisor-hook.sh')
  renameSync(box.paths.launcher, moved)
  const input = JSON.stringify(rehearsal(box.project).before('ls'))
  const { stdout } = await run('/bin/sh', [moved], { input, env: { ...box.env, ...options.env } })
  expect(decisionOf(JSON.parse(stdout))).toBe('deny')
})

onPosix('with no sender, the Node client answers', async () => {
  const { box, options } = await machineWith()
  await teachWrongFlag(box)
  expect(toldOf(await box.before(WRONG_FLAG.command, {}, options))).toContain(WRONG_FLAG.remedy)
})
