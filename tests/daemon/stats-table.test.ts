import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { sandbox } from '../support/sandbox.js'

const slip = (id, fields) => ({
  id,
  parameters: { command: 'gh pr diff --stat' },
  outcome: 'FAILURE',
  output: 'unknown flag: --stat',
  ...fields,
})

async function stocked() {
  const box = sandbox()
  await box.start()
  for (const id of ['a', 'b', 'c']) await box.observe(slip(id))
  await box.observe({ id: 'd', parameters: { command: 'ls' } })
  const counts = async () => {
    const { calls, mistakes, repeats } = (await box.json(['stats'])).totals
    return [calls, mistakes, repeats]
  }
  return { box, counts, snapshot: join(box.paths.derived, 'projections.bin') }
}

test('the figures follow new calls and amendments, and outlast a restart, a damaged snapshot and a reindex', async () => {
  const { box, counts, snapshot } = await stocked()
  expect(await counts()).toEqual([4, 3, 2])
  await box.cli(['stop'])
  expect(existsSync(snapshot)).toBe(true)
  expect(await counts()).toEqual([4, 3, 2])
  await box.observe(slip('c', { outcome: 'SUCCESS', output: '' }))
  expect(await counts()).toEqual([4, 2, 1])
  await box.cli(['stop'])
  writeFileSync(snapshot, readFileSync(snapshot).subarray(0, 100))
  expect(await counts()).toEqual([4, 2, 1])
  await box.json(['reindex'])
  expect(await counts()).toEqual([4, 2, 1])
})

test('forgetting takes a call out of the figures, also once the rows are renumbered', async () => {
  const { box, counts } = await stocked()
  await box.cli(['stop'])
  await box.json(['forget', 'a'])
  expect(box.filesHolding('"id":"a"')).toEqual([])
  expect(await counts()).toEqual([3, 2, 1])
  await box.cli(['stop'])
  rmSync(join(box.paths.derived, 'catalog.bin'))
  await box.start()
  await box.observe(slip('e'))
  expect(await counts()).toEqual([4, 3, 2])
})
