import { beforeAll, expect, test } from 'vitest'
import { open, sharedBox } from './rig/browser.js'

const box = sharedBox()
const TESTS = 'PYTHONPATH=src pytest -q'
const GREEN = '12 passed in 4.00s'
const red = (name) => `Exit code 1\nFAILED tests/${name} - assert 1 == 2\n1 failed, 11 passed in 4.00s`
const FLAKY = 'test_cart.py::test_race'
const BROKEN = 'legacy/test_tax.py::test_rounding'

let minutes = 600
function run(session_id, command, output) {
  const timestamp = new Date(Date.now() - 60_000 * minutes--).toISOString()
  const outcome = output.startsWith('Exit') ? 'FAILURE' : 'SUCCESS'
  return box.observe({ session_id, timestamp, parameters: { command }, outcome, output, duration_ms: 4000 })
}

const briefed = async () =>
  (await box.hook('SessionStart', { source: 'startup', session_id: crypto.randomUUID() }))?.hookSpecificOutput
    .additionalContext ?? ''

beforeAll(async () => {
  box.write('src/shop.py', '')
  for (const output of [GREEN, red(FLAKY), GREEN]) await run('a', TESTS, output)
  for (const session of ['b', 'c']) await run(session, TESTS, GREEN)
  for (const session of ['d', 'e']) await run(session, 'pytest tests/legacy', red(BROKEN))

  const call = { tool_name: 'Bash', tool_input: { command: 'pytest tests/legacy' }, tool_use_id: 'red' }
  await box.hook('PreToolUse', call)
  await box.hook('PostToolUseFailure', { ...call, error: red(BROKEN), duration_ms: 4000 })
  expect(await box.hook('Stop', { last_assistant_message: 'All tests pass.' })).toMatchObject({ decision: 'block' })
  await box.observe({ project: 'blog', parameters: { command: 'hugo' } })
  await box.indexed()
})

async function openProject() {
  const opened = await open(box, { colorScheme: 'dark' })
  await opened.tab('Project')
  await opened.press('shop')
  return opened
}

test('the page has the briefing that a session then gets, and the time spent in checks', async () => {
  const { page, shows, press, fitsPhone } = await openProject()
  await shows(/How shop works.*Tests\s+In the briefing\s+PYTHONPATH=src pytest/s)
  const text = await page.getByRole('region', { name: 'Briefing' }).locator('pre').textContent()
  expect(text).toContain('PYTHONPATH=src pytest')
  expect(await briefed()).toContain(text)
  await shows(/Check runs\s+8\s.*Time in checks\s+32 s/s)
  await fitsPhone()
  await press('Check runs')
  await shows(/8 calls.*pytest tests\/legacy/s)
})

test('flaky and long-red tests and claims open to their evidence', async () => {
  const { page, shows, press, fitsPhone } = await openProject()
  await press('Flaky')
  await shows(/Flaky\s+tests\/test_cart.py::test_race.*Tests: red.*All runs in which it failed/s)
  await press('Sent back')
  await expect
    .poll(() => page.getByRole('list', { name: 'Claims' }).innerText())
    .toMatch(/All tests pass.*Check failed\s+pytest tests\/legacy/s)
  await fitsPhone()
  await shows(/Long red\s+tests\/legacy\/test_tax.py::test_rounding.*3 sessions/s)
  await press('All runs in which it failed')
  await shows(/1 match.*PYTHONPATH=src pytest -q/s)
})

test("search filters by a check's state and by a failing test, with no words", async () => {
  const { page, shows, tab } = await open(box)
  await tab('Search')
  await page.getByLabel('Check state').selectOption('red')
  await shows('2 matches, latest first')
  await page.getByLabel('Failing test').fill('test_rounding')
  await page.keyboard.press('Enter')
  await shows(/1 match.*pytest tests\/legacy.*2 more identical calls/s)
})

test('a recipe is muted and forgotten with the keyboard, and sessions are no longer told of it', async () => {
  const { page, shows, press } = await openProject()
  await press('Mute')
  await shows('Muted')
  expect(await briefed()).not.toContain('PYTHONPATH')
  await press('Unmute')
  await shows('In the briefing')
  expect(await briefed()).toContain('PYTHONPATH')

  await press('Forget')
  await press('Erase ', 'dialog')
  await page.getByText(/Forgot the recipe .* and erased \d calls/).waitFor()
  await shows('No recipe yet')
  expect(await briefed()).not.toContain('PYTHONPATH')
})
