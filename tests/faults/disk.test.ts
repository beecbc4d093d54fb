import { execFileSync, spawnSync } from 'node:child_process'
import { appendFileSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { MAX_LOG_BYTES, openLog } from '../../daemon/process/log.js'
import { bash, decisionOf, teachWrongFlag, toldOf, WRONG_FLAG } from '../support/calls.js'
import { CLI, run, sandbox } from '../support/sandbox.js'

const ids = async (box) => (await box.exported()).flatMap(({ id }) => id ?? [])

test('a torn last line is dropped and logged, and recording goes on', async () => {
  const box = sandbox()
  await box.start()
  await teachWrongFlag(box)
  await box.stop()
  appendFileSync(box.paths.journal, '{"v":1,"type":"observation","at":"2026-')
  await box.start()
  await box.observe(bash('ls', { id: 'next' }))
  expect(await ids(box)).toEqual(['wrong', 'right', 'next'])
  expect(readFileSync(box.paths.log, 'utf8')).toContain('torn last line')
})

test('a damaged line is reported to the person, and by `doctor` with its number', async () => {
  const box = sandbox()
  await box.start()
  await teachWrongFlag(box)
  await box.stop()
  appendFileSync(box.paths.journal, 'rubbish\n')
  await box.start()
  expect((await box.before('ls')).systemMessage).toContain('1 damaged line')
  expect((await box.cli(['doctor'])).stdout).toContain('damaged at line 3')
  expect(await ids(box)).toEqual(['wrong', 'right'])
})

test('a limit on file size, as on a full disk, is an error that loses nothing stored, and gates and advice go on', async (context) => {
  if (spawnSync('prlimit', ['--version']).error) context.skip('needs prlimit, from util-linux')
  const box = sandbox()
  const { pid } = await box.start()
  await teachWrongFlag(box)
  // An indexing process that starts under the limit would keep it, which no full disk does.
  await box.indexed()
  const limit = (bytes) => execFileSync('prlimit', ['--pid', String(pid), `--fsize=${bytes}:`])
  const size = statSync(box.paths.journal).size
  limit(size + 40)

  await expect(box.observe(bash('ls', { id: 'refused' }))).rejects.toMatchObject({
    status: 507,
    message: expect.stringContaining(box.paths.journal),
  })
  expect(statSync(box.paths.journal).size).toBe(size)
  const reply = await box.before(WRONG_FLAG.command)
  expect([toldOf(reply), reply.systemMessage]).toEqual([
    expect.stringContaining(WRONG_FLAG.remedy),
    expect.stringContaining('Cannot write'),
  ])
  expect(decisionOf(await box.before('git push --force origin main'))).toBe('ask')
  await box.hook('PostToolUse', {
    tool_name: 'Bash',
    tool_input: { command: 'pwd' },
    tool_use_id: 'spooled',
    tool_response: { stdout: '/' },
  })

  limit('unlimited')
  await box.observe(bash('ls', { id: 'later' }))
  await expect.poll(() => ids(box)).toEqual(['wrong', 'right', 'spooled', 'later'])
  await expect.poll(async () => (await box.json(['status'])).problems).toEqual([])
})

test('a file that the disk takes only half of does not replace the old one', async (context) => {
  if (spawnSync('prlimit', ['--version']).error) context.skip('needs prlimit, from util-linux')
  const box = sandbox()
  box.write('.advisor/config.json', { record: false })
  const file = box.write(join(box.paths.home, 'trust.json'), { '/elsewhere': 'x'.repeat(900) })
  const before = readFileSync(file, 'utf8')
  const { code } = await run('prlimit', ['--fsize=950', process.execPath, CLI, 'trust'], {
    cwd: box.project,
    env: box.env,
  })
  expect([code === 0, readFileSync(file, 'utf8')]).toEqual([false, before])
  await box.json(['trust'])
  expect(readFileSync(file, 'utf8')).toContain(box.project)
})

/** A sandbox whose ADVISOR_HOME is a small file system of its own. Mounting takes root. */
function onOwnDisk(context) {
  const box = sandbox()
  const { home } = box.paths
  mkdirSync(home)
  if (spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=2m,mode=700', 'tmpfs', home]).status !== 0)
    context.skip('cannot mount a tmpfs')
  onTestFinished(async () => {
    await box.stop()
    execFileSync('umount', ['--lazy', home])
  })
  return box
}

test('on a full disk, gates hold and `doctor` names the cause; with space again, all goes on', async (context) => {
  const box = onOwnDisk(context)
  await box.start()
  await teachWrongFlag(box)
  await box.before('ls')
  await box.indexed()
  const ballast = join(box.paths.home, 'ballast')
  expect(() => writeFileSync(ballast, Buffer.alloc(3e6))).toThrow('ENOSPC')

  await expect(box.observe(bash(`echo ${'word '.repeat(790)}`))).rejects.toMatchObject({ status: 507 })
  expect(decisionOf(await box.before('git push --force origin main'))).toBe('ask')
  expect(await box.cli(['doctor'])).toMatchObject({ code: 1, stdout: expect.stringContaining('ENOSPC') })

  rmSync(ballast)
  await box.observe(bash('ls', { id: 'later' }))
  await box.indexed()
  expect(await ids(box)).toEqual(['wrong', 'right', 'later'])
})

test('on a read-only disk, gates hold, a session is told, and `doctor` names the cause', async (context) => {
  const box = onOwnDisk(context)
  await box.before('ls')
  await box.stop()
  await expect.poll(() => spawnSync('mount', ['-o', 'remount,ro', box.paths.home]).status).toBe(0)
  expect(decisionOf(await box.before('git push --force origin main'))).toBe('ask')
  expect((await box.before('ls')).systemMessage).toContain('EROFS')
  expect((await box.hook('SessionStart', { source: 'startup', session_id: 's2' })).systemMessage).toContain('EROFS')
  expect(await box.cli(['doctor'])).toMatchObject({ code: 1, stdout: expect.stringContaining('EROFS') })
})

test('the log rotates, keeping one older file', () => {
  const path = join(sandbox().root, 'daemon.log')
  const log = openLog(path)
  for (let line = 0; line < 2000; line++) log('word '.repeat(390))
  for (const file of [path, `${path}.1`]) expect(statSync(file).size).toBeLessThan(MAX_LOG_BYTES + 3000)
})
