import { expect, test } from 'vitest'
import { sandbox } from '../support/sandbox.js'
import { open } from './rig/browser.js'
import { bash, runClaude } from './rig/claude.js'
import { installedFor, MISTAKE } from './rig/installed.js'

/** 250 calls, ten minutes apart, of which every 50th failed. */
async function longSession() {
  const box = sandbox()
  const lines = Array.from({ length: 250 }, (_, index) => ({
    id: `call-${index}`,
    timestamp: new Date(Date.UTC(2026, 2, 2, 20, index * 10)).toISOString(),
    session_id: 'long',
    project: 'shop',
    tool: 'Bash',
    parameters: { command: `make part${index}` },
    outcome: index % 50 ? 'SUCCESS' : 'FAILURE',
    output: `output of ${index}`,
  }))
  await box.json(['import', box.write('calls.jsonl', lines.map((line) => JSON.stringify(line)).join('\n'))])
  return box
}

const goTo = (page, query) => page.goto(new URL(`#${new URLSearchParams(query)}`, page.url()).href)

test('a link lands on its call, and Back and reload restore the place and what was open', async () => {
  const { page, shows, tab } = await open(await longSession(), { timezoneId: 'Europe/Berlin' })
  await shows('Mistakes')
  await goTo(page, { view: 'timeline', session: 'long', call: 'call-170' })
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
  await page.getByRole('link', { name: 'call-190' }).click()
  await shows(/^Call/)
  for (const step of [() => page.goBack(), () => page.reload()]) {
    await step()
    await shows(/101 to 200.*output of 190/s)
    await expect.poll(position).toBe(before)
  }

  await page.getByLabel('Show').selectOption('failures')
  await shows(/Started .*5 of 250 calls/s)
  await goTo(page, { view: 'timeline', session: 'unknown' })
  await shows('No call of this session is stored')

  await tab('Sessions')
  await page.locator('.session-row').click()
  await shows('1 to 100 of 250')
  let presses = 0
  for (; !(await page.evaluate(() => document.activeElement.textContent === 'Next')); presses++)
    await page.keyboard.press('Tab')
  expect(presses).toBeLessThan(20)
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
  await shows(/3 calls.*Failure\s+\.\/report --stat/s)
})
