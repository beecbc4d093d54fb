import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { bash, contextOf } from '../support/calls.js'
import { sandbox } from '../support/sandbox.js'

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
