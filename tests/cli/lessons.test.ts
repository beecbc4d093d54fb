import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { sandbox } from '../support/sandbox.js'

const bash = (command) => ({ tool: 'Bash', parameters: { command } })
const STAT = { ...bash('gh pr diff 71 --stat'), outcome: 'FAILURE', output: 'Exit code 1\nunknown flag: --stat' }

async function started() {
  const box = sandbox()
  await box.start()
  const level = async (command, cwd = box.project) =>
    (await box.client.post('/assess', { ...bash(command), cwd })).riskLevel
  return { box, level }
}

test('a lesson is listed with its evidence, and a mute outlasts a restart and a reindex', async () => {
  const { box, level } = await started()
  expect((await box.cli(['lessons'])).stdout).toContain('No lesson')
  await box.observe({ ...STAT, id: 'failed', duration_ms: 2000 })
  await box.observe({ ...bash('gh pr diff 71 --name-only'), id: 'fixed' })
  const { lessons } = await box.json(['lessons', '--project', '.'])
  expect(lessons).toMatchObject([
    {
      kind: 'unknown-option',
      part: { owner: 'gh pr diff', value: '--stat' },
      level: 'MEDIUM',
      cost_ms: 2000,
      evidence: ['failed'],
      remedy_evidence: 'fixed',
    },
  ])
  const [{ id }] = lessons
  expect((await box.cli(['lessons'])).stdout).toMatch(
    new RegExp(`^${id}  MEDIUM.*\\n.*What worked: gh pr diff 71 --name-only`),
  )

  await box.json(['mute', id])
  await box.cli(['stop'])
  await box.json(['reindex'])
  expect(await level('gh pr diff 9 --stat')).toBe('LOW')
  expect((await box.json(['lessons'])).lessons).toMatchObject([{ id, muted: true }])
  await box.json(['unmute', 'failed'])
  expect(await level('gh pr diff 9 --stat')).toBe('MEDIUM')
})

test('a flagged call or lesson is CRITICAL with its note, whatever works afterwards, until the flag is taken off', async () => {
  const { box, level } = await started()
  await box.observe({ ...bash('make wipe'), id: 'wiped' })
  await box.observe(STAT)
  const [{ id }] = (await box.json(['lessons'])).lessons
  await box.json(['flag', 'wiped', '--note', 'it emptied the uploads'])
  await box.json(['flag', id, 'it', 'pages', 'the', 'team'])
  await box.observe(bash('make wipe'))
  expect((await box.json(['check', 'git pull && make wipe'])).patterns).toMatchObject([
    { severity: 'CRITICAL', description: expect.stringContaining('it emptied the uploads') },
  ])
  expect((await box.json(['check', 'gh pr diff 9 --stat'])).historical_context).toContain('it pages the team')
  await box.json(['flag', 'wiped', '--remove'])
  await box.json(['flag', id, '--remove'])
  expect([await level('make wipe'), await level('gh pr diff 9 --stat')]).toEqual(['LOW', 'MEDIUM'])
})

test('an unknown id or session is one line that says where to find one', async () => {
  const { box } = await started()
  for (const args of [
    ['mute', 'nope'],
    ['flag', 'nope'],
    ['handoff', '--session', 'nope'],
  ]) {
    expect(await box.cli(args)).toMatchObject({ code: 1, stderr: expect.stringMatching(/^.*nope.*advisor .*\n$/) })
  }
})

test('a failure in the main tree warns in a worktree, and not in another repository of the same name', async () => {
  const { box, level } = await started()
  const [worktree, stranger] = [join(box.root, 'feature'), join(box.root, 'elsewhere', 'shop')]
  box.git('commit', '--allow-empty', '-m', 'start')
  box.git('worktree', 'add', worktree)
  mkdirSync(stranger, { recursive: true })
  box.git('init', stranger)
  await box.observe(STAT)
  await box.observe({
    ...bash(`cat ${box.project}/NOTES.md`),
    outcome: 'FAILURE',
    output: `cat: ${box.project}/NOTES.md: No such file or directory`,
  })
  for (const command of ['gh pr diff 9 --stat', 'cat NOTES.md']) {
    expect([await level(command, worktree), await level(command, stranger)]).toEqual(['MEDIUM', 'LOW'])
  }
  box.write(join(worktree, 'NOTES.md'), 'here now')
  expect(await level('cat NOTES.md', worktree)).toBe('LOW')
})

test('handoff prints the latest session, or a named one that is long out of memory', async () => {
  const { box } = await started()
  await box.observe({ ...STAT, session_id: 'old' })
  for (let index = 0; index < 200; index++) await box.observe({ ...bash('ls'), session_id: `s${index}` })
  await box.observe({ ...bash('npm test'), outcome: 'FAILURE', output: 'Tests: 2 failed', session_id: 'new' })
  const { stdout } = await box.cli(['handoff'])
  expect(stdout).toMatch(/^## .*- `npm test` reported faults/s)
  expect(stdout).not.toContain('--stat')
  expect((await box.json(['handoff', '--session', 'old'])).text).toContain('unknown flag: --stat')
})

test('backtest scores each call by what was known when it started', async () => {
  const { box } = await started()
  expect((await box.cli(['backtest'])).stdout).toContain('no calls')
  const at = (minute) => `2026-03-02T10:0${minute}:00Z`
  await box.observe({ ...STAT, session_id: 's1', timestamp: at(1) })
  // It ran beside the first, and so could not have been warned about.
  await box.observe({ ...STAT, session_id: 's1', timestamp: at(2), duration_ms: 90_000 })
  await box.observe({ ...STAT, session_id: 's2', timestamp: at(3) })
  await box.observe({ ...STAT, session_id: 's2', timestamp: at(4), outcome: 'SUCCESS', output: '' })
  expect(await box.json(['backtest'])).toMatchObject({
    calls: 4,
    mistakes: 3,
    warnings: 2,
    precision: 0.5,
    repeats: 1,
    repeatsCaught: 1,
    falsePerSession: 0.5,
  })
  expect((await box.json(['backtest', '--since', at(4)])).precision).toBe(0)
  expect((await box.cli(['backtest'])).stdout).toMatch(
    /Precision: 50%.*Repeats caught: 100%.*False warnings per session: 0.5/s,
  )
})
