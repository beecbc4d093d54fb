import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { bash, contextOf, observationRecord } from '../support/calls.js'
import { sandbox } from '../support/sandbox.js'

test('a script that an earlier release stored as a success gives its lesson, its failed step and its recipe', async () => {
  const box = sandbox()
  const script = 'cd api\nSHOP_MODE=local pytest | tail -1\necho ---\ngh pr diff 7 --stat\ngit status'
  const output = '3 passed in 0.1s\n---\nunknown flag: --stat\nOn branch main'
  const place = { cwd: '/work/shop', timestamp: new Date().toISOString() }
  box.write(
    join(box.paths.home, 'journal.jsonl'),
    `${JSON.stringify({ v: 2, ...observationRecord('old', bash(script, { output, ...place })) })}\n`,
  )
  await box.start()
  const { text } = await box.client.get('/briefing', { project: 'shop' })
  expect(text).toMatch(/Tests: `cd api && SHOP_MODE=local pytest`\n.*`gh pr diff --stat` failed/)
  expect((await box.cli(['search', 'unknown flag'])).stdout).toContain('The step that failed: gh pr diff 7 --stat')
  expect((await box.cli(['show', 'old'])).stdout).toMatch(/worked +SHOP_MODE.*failed +gh pr diff/s)
})

test('a session that began before the daemon was up is briefed at its first prompt, once', async () => {
  const box = sandbox()
  await box.start()
  await box.observe(bash('SHOP_MODE=local pytest | tail', { output: '3 passed in 0.1s' }))
  await box.stop()
  const impatient = { env: { ADVISOR_HOOK_WAIT: '0.001' } }
  expect(contextOf(await box.hook('SessionStart', { source: 'startup' }, impatient))).toBeUndefined()
  await box.start()
  const prompted = async (session_id) => contextOf(await box.hook('UserPromptSubmit', { prompt: 'Go on', session_id }))
  expect(await prompted('s1')).toContain('SHOP_MODE=local pytest')
  expect(await prompted('s1')).toBeUndefined()

  expect(contextOf(await box.hook('SessionStart', { source: 'startup', session_id: 's2' }))).toContain('SHOP_MODE')
  expect(await prompted('s2')).toBeUndefined()
})

test('a recipe is briefed, and the disk, CLAUDE.md, a rule, mute and forget each take it out', async () => {
  const box = sandbox()
  await box.start()
  box.write('api/run-tests.sh', '')
  const command = 'cd api && SHOP_MODE=local sh run-tests.sh'
  await box.observe(bash(`${command} | tail`, { id: 'ran', output: '3 passed in 0.1s' }))
  const briefed = async () => contextOf(await box.hook('SessionStart', { source: 'startup' })) ?? ''
  const listed = async () => (await box.client.get('/recipes', { cwd: box.project })).recipes

  const text = await briefed()
  expect(text).toContain(command)
  expect((await box.cli(['brief'])).stdout.trim()).toBe(text)
  const [{ id, project }] = await listed()
  expect(await box.client.get('/briefing', { project })).toEqual({
    text,
    lessons: [],
    recipes: [{ id, evidence: ['ran'] }],
  })
  expect((await box.cli(['show', id])).stdout).toMatch(/SHOP_MODE.*Learned from \(1\)/s)

  rmSync(join(box.project, 'api/run-tests.sh'))
  expect(await briefed()).toBe('')
  box.write('api/run-tests.sh', '')

  box.write('CLAUDE.md', 'See @docs/testing.md')
  box.write('docs/testing.md', `Test with \`${command}\`.`)
  expect(await listed()).toMatchObject([{ left_out: 'documented' }])
  rmSync(join(box.project, 'CLAUDE.md'))

  const rule = await box.json(['rules', 'add', 'Leave that script alone', '--forbid-command', 'sh run-tests.sh'])
  expect(await briefed()).not.toContain('SHOP_MODE')
  await box.json(['rules', 'retire', rule.id])

  expect((await box.cli(['mute', id])).stdout).toContain(`Muted: ${id}`)
  expect(await briefed()).toBe('')
  await box.client.post('/feedback', { action: 'unmute', target: id })
  expect(await briefed()).toBe(text)
  await expect(box.client.post('/feedback', { action: 'flag', target: id })).rejects.toThrow(/is a recipe/)

  expect(await box.json(['forget', id])).toMatchObject({ forgotten: 1 })
  expect(await listed()).toEqual([])
  await box.stop()
  expect(box.filesHolding('SHOP_MODE')).toEqual([])
})
