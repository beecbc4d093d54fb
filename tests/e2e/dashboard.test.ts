import { expect, test } from 'vitest'
import { sandbox } from '../support/sandbox.js'
import { open } from './rig/browser.js'

const SLIP = 'gh pr diff 7 --stat'
const ERROR = 'Exit code 1\nunknown flag: --stat'

/** A slip that was imported and solved, then paused by the real hook, insisted on and made again; and a call that a gate questioned. */
async function history() {
  const box = sandbox()
  await box.start()
  const past = { session_id: 'earlier', imported: true }
  await box.observe({ ...past, parameters: { command: SLIP }, outcome: 'FAILURE', output: ERROR, duration_ms: 3000 })
  await box.observe({ ...past, parameters: { command: 'gh pr diff 7 --name-only' }, output: 'a.ts' })
  await box.observe({ project: 'blog', parameters: { command: 'hugo --minify' } })
  await box.before(SLIP, { tool_use_id: 'paused' })
  await box.before(SLIP, { tool_use_id: 'again' })
  await box.hook('PostToolUseFailure', {
    tool_name: 'Bash',
    tool_input: { command: SLIP },
    tool_use_id: 'again',
    error: ERROR,
  })
  await box.before('git push --force origin main')
  return box
}

const riskOf = async (box) =>
  (await box.client.post('/assess', { tool: 'Bash', parameters: { command: SLIP }, cwd: box.project })).riskLevel

test('the link signs in once, for good; an empty store and a stopped daemon say what to do', async () => {
  const box = sandbox()
  const { browser, page, url, shows, tab } = await open(box)
  await shows(/Nothing recorded yet.*advisor init/s)
  expect(page.url()).not.toContain('code=')

  const stranger = await browser.newPage()
  await stranger.goto(url)
  await stranger.getByText('This link was used or has expired').waitFor()
  await stranger.close()

  await tab('Lessons')
  await page.reload()
  await shows(/No lessons/)
  await box.cli(['stop'])
  await tab('Sessions')
  await page.getByRole('alert').getByText('The daemon does not answer').first().waitFor()
  await box.cli(['start', '--port', new URL(url).port])
  await shows('No sessions here')
})

test('the overview has the figures of advisor stats, for all projects or one, and draws them', async () => {
  const box = await history()
  const { page, shows } = await open(box)
  await shows(/gh pr diff --stat.*unknown flag: --stat.*What worked: gh pr diff 7 --name-only/s)
  const printed = (await box.cli(['stats'])).stdout.replace(/ +/g, ' ')
  const figures = (await page.locator('.figure').allInnerTexts()).map((text) => text.split('\n'))
  expect(figures).toContainEqual(['Mistakes', '2', '33% of 6 calls'])
  for (const [label, value] of figures.slice(1).filter(([, value]) => value !== '–'))
    expect(printed).toContain(`${label} ${value}`)

  const isPainted = (canvas) =>
    canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean)
  const canvases = await page.locator('canvas').all()
  expect(canvases.length).toBeGreaterThanOrEqual(6)
  for (const canvas of canvases) {
    await canvas.scrollIntoViewIfNeeded()
    await expect.poll(() => canvas.evaluate(isPainted)).toBe(true)
  }
  await page.getByText('as a table').last().click()
  await expect.poll(() => page.locator('details[open] table').innerText()).toMatch(/\d{4}-\d\d-\d\d\s+\d/)

  await page.getByLabel('Project').selectOption('blog')
  await shows('0% of 1 call')
  await page.goBack()
  await shows('33% of 6 calls')
})

test('a lesson is opened, muted, flagged and forgotten with the keyboard alone', async () => {
  const box = await history()
  const { page, shows, press } = await open(box)
  const level = await riskOf(box)
  expect(level).not.toBe('LOW')
  await press('gh pr diff --stat')
  await shows(/Learned from.*gh pr diff 7 --stat/s)
  await press('Mute')
  await shows('Muted')
  expect(await riskOf(box)).toBe('LOW')
  await press('Unmute')
  await shows('Mute')
  await expect.poll(() => riskOf(box)).toBe(level)

  await press('Flag as harmful')
  await page.getByRole('dialog').waitFor()
  await page.keyboard.type('costs a minute')
  await press('Flag', 'dialog')
  await shows(/Flagged.*costs a minute/s)
  expect(await riskOf(box)).toBe('CRITICAL')
  await press('Unflag')
  await shows('Mute')
  await expect.poll(() => riskOf(box)).toBe(level)

  await press('Forget')
  await expect.poll(() => page.getByRole('dialog').innerText()).toMatch(/gh pr diff --stat.*\d calls in shop/s)
  await page.goBack()
  await page.getByRole('dialog').waitFor({ state: 'detached' })
  await shows('Learned from')
  expect(await riskOf(box)).toBe(level)
  await press('Forget')
  await press('Erase ', 'dialog')
  await page.getByText(/Forgot the lesson on .* and erased \d calls/).waitFor()
  await shows('Nothing went wrong twice')
  expect(box.filesHolding('unknown flag')).toEqual([])
})

test('a filtered search leads to a session, whose timeline gives the reason for each decision', async () => {
  const box = await history()
  await box.indexed()
  const { page, shows, tab } = await open(box)
  await tab('Search')
  await page.keyboard.type('gh pr diff')
  await page.keyboard.press('Enter')
  await shows(/2 matches/)
  await page.getByLabel('Outcome').selectOption('FAILURE')
  await shows(/1 match.*What worked: gh pr diff 7 --name-only.*1 more identical call/s)

  await page.locator('.call-row').click()
  await page.getByRole('link', { name: 'Open in its session' }).click()
  await shows(/Paused.*gh pr diff 7 --stat.*unknown flag: --stat/s)
  await shows(/git push --force origin main.*destructive/s)
  await page.getByRole('link', { name: 'gh pr diff --stat' }).first().click()
  await shows(/Lesson.*Mute.*Learned from/s)
})

test('a search says when nothing matches, and keeps what is typed while it loads', async () => {
  const box = await history()
  await box.indexed()
  const { page, shows, tab } = await open(box)
  await tab('Search')
  let release = () => {}
  const held = new Promise((resolve) => {
    release = resolve
  })
  await page.route('**/search', (route) => held.then(() => route.continue()))
  await page.keyboard.type('--force-with-lease')
  await page.keyboard.press('Enter')
  await shows('Searching')
  await page.keyboard.type(' origin')
  release()
  await shows(/No (match|call)/)
  expect(await page.getByRole('searchbox').inputValue()).toBe('--force-with-lease origin')
})

test('stored markup and control characters stay text in every view', async () => {
  const box = sandbox()
  await box.start()
  const markup = '<img src=x onerror=alert(1)><script>alert(2)</script>'
  const text = `${markup}\u0007\u202e`
  for (const id of ['a/../?#', text]) {
    const names = { id, project: `${text}&view=x`, session_id: text, branch: text, agent_id: text }
    await box.observe({
      ...names,
      parameters: { command: `render '${text}'` },
      outcome: 'FAILURE',
      output: `Exit code 1\nError: ${text}`,
    })
  }
  await box.indexed()
  const { page, shows, tab, faults } = await open(box)
  async function staysText(expected) {
    await shows(expected)
    expect(await page.locator('main :is(img, script), select :is(img, script)').count()).toBe(0)
    expect(await page.locator('body').textContent()).not.toMatch(/(?![\n\t])[\p{Cc}\p{Cf}]/u)
  }
  const shown = `${markup}␇‹U+202E›`

  await page.getByLabel('Project').selectOption({ index: 1 })
  await staysText(/view=x.*Mistakes\s+2/s)
  await page.locator('.lesson-row').first().click()
  await page.locator('.call-row').nth(1).click()
  await staysText(`Error: ${shown}`)
  await tab('Sessions')
  await staysText(shown)
  await page.locator('.session-row').click()
  await staysText(`render '${shown}'`)
  await tab('Search')
  await page.getByRole('searchbox').fill(`render ${markup}`)
  await page.keyboard.press('Enter')
  await staysText(`render '${shown}'`)

  // The policy is in force, and a violation would have been noticed.
  await expect(page.evaluate(() => document.body.insertAdjacentHTML('beforeend', '<b>'))).rejects.toThrow('TrustedHTML')
  await expect.poll(() => faults.splice(0)).toEqual(['require-trusted-types-for'])
})

test('it follows the system theme or a chosen one, and fits a narrow window', async () => {
  const { page, shows, tab } = await open(await history(), {
    colorScheme: 'dark',
    viewport: { width: 340, height: 700 },
  })
  const isDark = () =>
    page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.documentElement).backgroundColor)) < 128)
  await shows('Mistakes')
  expect(await isDark()).toBe(true)
  await page.getByLabel('Theme').selectOption('light')
  await page.reload()
  await shows('Mistakes')
  expect(await isDark()).toBe(false)

  for (const name of ['Project', 'Lessons', 'Rules', 'Sessions', 'Search', 'Overview']) {
    await tab(name)
    expect(await page.evaluate(() => document.documentElement.scrollWidth), name).toBeLessThanOrEqual(340)
  }
  await tab('Sessions')
  await shows('mistake')
  for (const part of await page.locator('.count, header select').all()) {
    const { x, width } = await part.boundingBox()
    expect(x + width).toBeLessThanOrEqual(340)
  }
})
