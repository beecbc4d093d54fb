// Each change to a rule on the page is checked by what the hook then does.
import { beforeAll, expect, test } from 'vitest'
import { decisionOf } from '../support/calls.js'
import { open, sharedBox } from './rig/browser.js'

const box = sharedBox()
const isDenied = async (command) => decisionOf(await box.before(command)) === 'deny'

beforeAll(async () => {
  box.write('CLAUDE.md', '# Rules\n\n- Never use yarn.\n- Never use pnpm.\n- Never use pipenv.\n')
  await box.observe({ parameters: { command: 'yarn add left-pad' } })
  const later = { project: 'busy', tool: 'Read', outcome: 'SUCCESS', timestamp: new Date().toISOString() }
  const lines = Array.from({ length: 2100 }, (_, index) => ({ ...later, parameters: { file_path: `/busy/${index}` } }))
  await box.json(['import', box.write('../busy.jsonl', lines.map((line) => JSON.stringify(line)).join('\n'))])
})

async function openRules(prepare = () => {}) {
  const opened = await open(box)
  const { page, tab } = opened
  await prepare(page)
  await tab('Rules')
  const row = (list, text) => page.getByRole('list', { name: list }).locator('.rule', { hasText: text })
  const act = (list, text, name) => row(list, text).getByRole('button', { name }).click()
  return { ...opened, row, act, dialog: page.getByRole('dialog') }
}

test("an old project's proposals come at once, and their trials as they are ready", async () => {
  const held = []
  const { shows, row } = await openRules(async (page) => {
    await page.route(/\/rules\?(?!.*trials=false)/, () => {})
    await page.route(/\/trial\?/, (route) => held.push(route))
  })
  await shows(/Never use yarn.*Trying it on the history.*Never use pnpm.*Looking through the history/s)
  await expect.poll(() => held.length).toBe(1)
  await held[0].continue()
  await expect.poll(() => row('Proposals', 'yarn').innerText()).toMatch(/would have stopped 1.*yarn add left-pad/s)
})

test('a rule is accepted, edited and retired, keeps its history, and comes back by undo', async () => {
  const { shows, row, act, click, press, dialog } = await openRules()
  expect(await isDenied('yarn add a')).toBe(false)
  await act('Proposals', 'yarn', 'Accept')
  await row('In force', 'yarn').waitFor()
  expect(await isDenied('yarn add a')).toBe(true)

  await act('In force', 'yarn', 'Edit')
  await dialog.getByRole('textbox').first().fill('Never use bun')
  await click('Put in force')
  await shows(/Never use bun.*held 1 time/s)
  expect([await isDenied('yarn add a'), await isDenied('bun add a')]).toEqual([false, true])

  await act('In force', 'bun', 'Retire')
  await dialog.getByRole('button', { name: 'Retire' }).click()
  await row('Retired', 'bun').waitFor()
  expect(await isDenied('bun add a')).toBe(false)
  await press('Undo', '.toasts')
  await row('In force', 'bun').waitFor()
  expect(await isDenied('bun add a')).toBe(true)

  await row('In force', 'bun').getByRole('link', { name: /^held/ }).click()
  await shows(/Held\s+bun add a.*Held\s+yarn add a/s)
})

test('a decline can be undone, and one on a stale page leaves the accepted rule in force', async () => {
  const { page, row, act, click } = await openRules()
  await act('Proposals', 'pipenv', 'Decline')
  await row('Proposals', 'pipenv').waitFor({ state: 'detached' })
  await click('Undo')
  await row('Proposals', 'pipenv').waitFor()

  const id = await row('Proposals', 'pnpm').locator('.facts code').innerText()
  await box.client.post(`/rules/${id}/accept`, {})
  await act('Proposals', 'pnpm', 'Decline')
  await page.getByText('has been accepted meanwhile').waitFor()
  await row('In force', 'pnpm').waitFor()
  expect(await isDenied('pnpm install')).toBe(true)
})

test('a rule shows its examples, and a new text keeps the old check only when told to', async () => {
  const examples = { stops: ['gulp build'], allows: ['npm run build'] }
  await box.client.post('/instructions', {
    text: 'The old builder is gone',
    check: { forbid_command: ['gulp *'] },
    examples,
  })
  const { row, act, click, dialog, fitsPhone } = await openRules()
  await expect
    .poll(() => row('In force', 'old builder').innerText())
    .toMatch(/Stops\s+gulp build\s+Allows\s+npm run build/)
  async function reword(from, text, answer) {
    await act('In force', from, 'Edit')
    await dialog.getByRole('textbox').first().fill(text)
    expect(await dialog.getByRole('button', { name: 'Put in force' }).isDisabled()).toBe(true)
    await fitsPhone()
    await dialog.getByLabel(answer).check()
    await click('Put in force')
    await row('In force', text).waitFor()
  }
  await reword('old builder', 'That builder is no more', 'Keep the check')
  expect(await isDenied('gulp build')).toBe(true)
  await reword('no more', 'Never use poetry', 'Read a new check')
  expect([await isDenied('gulp build'), await isDenied('poetry install')]).toEqual([false, true])
})

test.each([
  ['that does not compile', 'console.log((', /^[^{}[\]]*console\.log\(\([^{}]*\.$/],
  ['that is too long', 'a'.repeat(600), /^Forbid text: a pattern has at most 500 characters\.$/],
])('a pattern %s gets one plain sentence', async (_, pattern, sentence) => {
  const { click, dialog } = await openRules()
  await click('Add a rule')
  await dialog.getByRole('textbox').first().fill('No logging')
  await dialog.getByText('Its check').click()
  await dialog.getByLabel('Forbid text').fill(pattern)
  await click('Put in force')
  expect(await dialog.getByRole('alert').innerText()).toMatch(sentence)
})

test("a rule of the project's own file is listed, and is changed only there", async () => {
  const rule = { id: 'no-lerna', text: 'Never use lerna', persistence: 'HIGH', active: true }
  box.write('.claude/instruction-history.json', { instructions: [rule] })
  await box.json(['trust'])
  expect(await isDenied('lerna publish')).toBe(true)
  const { row } = await openRules()
  await expect.poll(() => row('In force', 'lerna').innerText()).toMatch(/instruction-history\.json.*held 1 time/s)
  expect(await row('In force', 'lerna').getByRole('button').count()).toBe(0)
})
