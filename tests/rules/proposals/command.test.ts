import { lstatSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { sandbox } from '../../support/sandbox.js'

async function withSuggestion() {
  const box = sandbox()
  await box.start()
  const failure = { parameters: { command: 'gh pr diff --stat' }, outcome: 'FAILURE', output: 'unknown flag: --stat' }
  for (const session_id of ['a', 'b', 'c']) await box.observe({ ...failure, session_id })
  const { suggestions } = await box.json(['rules', 'suggest'])
  expect(suggestions).toMatchObject([{ trial: { rightly: 3, wrongly: 0 } }])
  return { box, ...suggestions[0] }
}

test('a suggestion binds nobody until it is accepted, and then the gate denies', async () => {
  const { box, id } = await withSuggestion()
  expect((await box.client.get('/instructions')).instructions).toEqual([])
  await box.json(['rules', 'accept', id])
  expect((await box.before('gh pr diff 9 --stat')).hookSpecificOutput.permissionDecision).toBe('deny')
  expect(await box.client.get('/rules')).toEqual({ suggestions: [], findings: [] })
})

test('accepting into a linked file keeps the link and the rest, and can be repeated', async () => {
  const { box, id, text } = await withSuggestion()
  const before = '\uFEFF# Shop\r\n'
  const target = box.write('AGENTS.md', before)
  symlinkSync('AGENTS.md', join(box.project, 'CLAUDE.md'))
  for (const added of [[text], []]) {
    expect(await box.json(['rules', 'accept', id, '--to', 'CLAUDE.md'])).toMatchObject({ added })
  }
  expect(lstatSync(join(box.project, 'CLAUDE.md')).isSymbolicLink()).toBe(true)
  expect(readFileSync(target, 'utf8').slice(0, before.length)).toBe(before)
  expect((await box.json(['rules', 'suggest'])).suggestions).toEqual([])
  expect((await box.client.get('/instructions')).instructions).toEqual([])
  const outside = await box.cli(['rules', 'accept', id, '--to', 'CLAUDE.md'], { cwd: box.userHome })
  expect(outside).toMatchObject({ code: 1, stderr: expect.stringContaining('Accept it from there') })
})

test('duplicated, contradictory and idle instructions are named', async () => {
  const box = sandbox()
  await box.start()
  for (const command of ['npm ci', 'yarn add left-pad']) await box.observe({ parameters: { command } })
  for (const text of ['Always use pnpm', 'Never use yarn', 'Always use npm', 'Never run `terraform destroy`']) {
    await box.client.post('/instructions', { text })
  }
  const { stdout } = await box.cli(['rules', 'suggest'])
  expect(stdout).toMatch(/"Never use yarn" duplicates \w+ "Always use pnpm"/)
  expect(stdout).toMatch(/"Always use npm" contradicts \w+ "Always use pnpm"/)
  expect(stdout.match(/".*" never triggered.*/g)).toEqual([
    '"Never run `terraform destroy`" never triggered in 2 calls.',
  ])
})
