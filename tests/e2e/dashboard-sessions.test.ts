import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { open, sharedBox } from './rig/browser.js'
import { bash, runClaude } from './rig/claude.js'
import { installedFor, MISTAKE } from './rig/installed.js'

const box = sharedBox()

/** Imports a session's calls, ten minutes apart, of which every 50th failed. */
function addCalls(session_id, from, to) {
  const lines = Array.from({ length: to - from }, (_, place) => from + place).map((index) => ({
    id: `${session_id}-${index}`,
    timestamp: new Date(Date.UTC(2026, 2, 2, 20, index * 10)).toISOString(),
    session_id,
    project: session_id,
    tool: 'Bash',
    parameters: { command: `make part${index}` },
    outcome: index % 50 ? 'SUCCESS' : 'FAILURE',
    output: `output of ${index}`,
  }))
  return box.json(['import', box.write('calls.jsonl', lines.map((line) => JSON.stringify(line)).join('\n'))])
}

test('a link lands on its call, and Back and reload restore the place and what was open', async () => {
  await addCalls('long', 0, 250)
  const { page, shows, tab, goTo } = await open(box, { timezoneId: 'Europe/Berlin' })
  await shows('Mistakes')
  await goTo({ view: 'timeline', session: 'long', call: 'long-170' })
  await shows(/250 calls.*Europe\/Berlin.*101 to 200 of 250/s)
  await expect
    .poll(() => page.evaluate(() => document.activeElement.closest('.marked')?.textContent))
    .toContain('make part170')
  expect(await page.locator('.divider').count()).toBeGreaterThan(1)

  await page.getByText('make part190').click()
  await shows('output of 190')
  const position = () => page.evaluate(() => Math.round(scrollY))
  const before = await position()
  expect(before).toBeGreaterThan(1000)
  await page.getByRole('link', { name: 'long-190' }).click()
  await shows(/^Call/)
  for (const step of [() => page.goBack(), () => page.reload()]) {
    await step()
    await shows(/101 to 200.*output of 190/s)
    await expect.poll(position).toBe(before)
  }

  await page.getByLabel('Show').selectOption('failures')
  await shows(/Started .*5 of 250 calls/s)
  await goTo({ view: 'timeline', session: 'unknown' })
  await shows('No call of this session is stored')

  await tab('Sessions')
  await page.locator('.session-row').click()
  await shows('1 to 100 of 250')
  let presses = 0
  for (; !(await page.evaluate(() => document.activeElement.textContent === 'Next')); presses++)
    await page.keyboard.press('Tab')
  expect(presses).toBeLessThan(20)
})

test('following a session goes on past the end of a page, and leaves a reader who scrolled up in place', async () => {
  await addCalls('running', 0, 2)
  const { page, shows, goTo } = await open(box)
  const row = (index) => page.getByText(`make part${index}`, { exact: true })
  const isInView = (index) =>
    row(index).evaluate(
      (one) => one.getBoundingClientRect().top >= 0 && one.getBoundingClientRect().bottom <= innerHeight,
    )
  await goTo({ view: 'timeline', session: 'running', last: 'true' })
  await shows('make part1')
  for (const [from, to] of [
    [2, 100],
    [100, 101],
    [101, 103],
  ]) {
    await addCalls('running', from, to)
    await expect.poll(() => isInView(to - 1)).toBe(true)
  }
  expect(await isInView(99)).toBe(true)

  await row(10).scrollIntoViewIfNeeded()
  await addCalls('running', 103, 320)
  await shows('1 to 300 of 320')
  expect(await isInView(10)).toBe(true)

  await page.evaluate(() => scrollTo(0, document.documentElement.scrollHeight))
  await addCalls('running', 320, 321)
  await expect.poll(() => isInView(320)).toBe(true)
  expect(await page.locator('.call').count()).toBeLessThanOrEqual(300)
})

test("the timeline shows each step's outcome and a check's state", async () => {
  await box.observe({
    session_id: 'steps',
    parameters: { command: 'cd api && pytest && git push' },
    outcome: 'FAILURE',
    output: 'Exit code 1\nFAILED tests/test_a.py::test_sum - assert 1 == 2\n=== 1 failed, 2 passed in 0.1s ===',
  })
  await box.observe({
    session_id: 'steps',
    parameters: { command: 'pytest -k none' },
    outcome: 'FAILURE',
    output: 'Exit code 5\n=== no tests ran in 0.01s ===',
  })
  const { page, shows, goTo, press, fitsPhone } = await open(box)
  await goTo({ view: 'timeline', session: 'steps' })
  await shows(/Tests: red\s+Step 2 of 3 failed.*pytest -k none.*Tests: found nothing to run/s)
  await press('Check failed')
  const steps = page.getByRole('list', { name: 'Steps' }).getByRole('listitem')
  await expect
    .poll(async () => (await steps.allInnerTexts()).map((text) => text.replace(/\s+/g, ' ')))
    .toEqual([
      'Worked cd api',
      expect.stringMatching(/^Failed && pytest .*Tests: red tests\/test_a.py::test_sum$/),
      'Not reached && git push',
    ])
  await fitsPhone()

  await box.observe({
    session_id: 'steps',
    parameters: { command: 'pytest | tail -1' },
    output: '1 failed, 2 passed in 0.1s',
  })
  await box.observe({ session_id: 'steps', parameters: { command: 'ls' } })
  await page.getByLabel('Show').selectOption('failures')
  await shows(/3 of 4 calls.*Check failed\s+pytest \| tail -1/s)
})

test("a call's own page says why it was stopped or warned about", async () => {
  const slip = { tool_name: 'Bash', tool_input: { command: 'gh pr diff 7 --stat' } }
  await box.observe({
    session_id: 'past',
    parameters: slip.tool_input,
    outcome: 'FAILURE',
    output: 'Exit code 1\nunknown flag: --stat',
  })
  await box.hook('PreToolUse', { ...slip, tool_use_id: 'warned' })
  await box.before('git push --force origin main', { tool_use_id: 'gated' })
  const { shows, goTo } = await open(box)
  await goTo({ view: 'show', id: 'warned' })
  await shows(/risk: .*Lesson on gh pr diff --stat: unknown flag: --stat/s)
  await goTo({ view: 'show', id: 'gated' })
  await shows(/Gate destructive (asked|denied)\. .*force/s)
})

test('a daemon that hangs is named as the cause of the wait, and the page goes on when it does', async () => {
  const { page, shows, tab } = await open(box)
  await shows('Mistakes')
  const { pid } = JSON.parse(readFileSync(box.paths.daemonInfo, 'utf8'))
  process.kill(pid, 'SIGSTOP')
  try {
    await tab('Sessions')
    await page
      .getByRole('alert')
      .getByText(/has stopped answering.*advisor stop/)
      .waitFor()
  } finally {
    process.kill(pid, 'SIGCONT')
  }
  await shows('250 calls')
  await page.getByRole('alert').waitFor({ state: 'detached' })
})

test('the list of sessions and a running session follow the real Claude Code by themselves', async () => {
  const box = await installedFor(['claude'])
  const { page, shows, tab } = await open(box)
  await tab('Sessions')
  await shows('No sessions here')
  const session = runClaude(box, [bash('echo first'), bash('until [ -e go ]; do sleep 0.2; done'), bash(MISTAKE)])
  try {
    await page.locator('.session-row').click()
    await shows(/echo first.*No result\s+until/s)
  } finally {
    box.write('go', '')
    await session
  }
  await shows(/3 calls.*Failure\s+\.\/gh pr diff --stat/s)
})
