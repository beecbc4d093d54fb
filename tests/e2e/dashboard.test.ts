import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { launchChromium } from '../../scripts/chromium.mjs'
import { sandbox } from '../support/sandbox.js'

const SLIP = 'gh pr diff 7 --stat'
const ERROR = 'Exit code 1\nunknown flag: --stat'

let browser: Awaited<ReturnType<typeof launchChromium>>
beforeAll(async () => {
  browser = await launchChromium()
})
afterAll(() => browser.close())

/** The signed-in page. The test fails if it throws, breaks its policy or asks another origin for anything. */
async function open(box, options = {}) {
  const { url } = await box.json(['dashboard'])
  const context = await browser.newContext(options)
  const page = await context.newPage()
  const faults = []
  page.on('pageerror', (error) => faults.push(error.message))
  page.on('request', (request) => new URL(request.url()).origin === new URL(url).origin || faults.push(request.url()))
  await page.exposeFunction('violated', (directive) => faults.push(directive))
  await page.addInitScript(() =>
    addEventListener('securitypolicyviolation', (event) => violated(event.violatedDirective)),
  )
  onTestFinished(async () => {
    await context.close()
    expect(faults).toEqual([])
  })
  page.setDefaultTimeout(60_000)
  await page.goto(url)
  const shows = (text) => expect.poll(() => page.locator('main').innerText()).toMatch(text)
  const tab = async (name) => {
    await page.getByRole('link', { name, exact: true }).click()
    await page.locator('[aria-current=page]', { hasText: name }).waitFor()
  }
  return { page, url, shows, tab, faults }
}

/** A slip that was imported and solved, then warned of by the real hook and made again; and a call that a gate questioned. */
async function history() {
  const box = sandbox()
  await box.start()
  const past = { session_id: 'earlier', imported: true }
  await box.observe({ ...past, parameters: { command: SLIP }, outcome: 'FAILURE', output: ERROR, duration_ms: 3000 })
  await box.observe({ ...past, parameters: { command: 'gh pr diff 7 --name-only' }, output: 'a.ts' })
  await box.observe({ project: 'blog', parameters: { command: 'hugo --minify' } })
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
  const { page, url, shows, tab } = await open(box)
  await shows(/Nothing recorded yet.*advisor init/s)
  expect(page.url()).not.toContain('code=')

  const stranger = await browser.newPage()
  await stranger.goto(url)
  await stranger.getByText('Sign in from your terminal').waitFor()
  await stranger.close()

  await tab('Lessons')
  await page.reload()
  await shows('No lessons here')
  await box.cli(['stop'])
  await tab('Sessions')
  await shows('The daemon does not answer')
  await box.cli(['start', '--port', new URL(url).port])
  await page.getByRole('button', { name: 'Try again' }).click()
  await shows('No sessions here')
})

test('the overview has the figures of advisor stats, for all projects or one, and draws them', async () => {
  const box = await history()
  const { page, shows } = await open(box)
  await shows(/gh pr diff --stat.*unknown flag: --stat.*What worked: gh pr diff 7 --name-only/s)
  const printed = (await box.cli(['stats'])).stdout.replace(/ +/g, ' ')
  const headlines = await page.locator('.headlines .card').allInnerTexts()
  expect(headlines[0]).toBe('Mistakes\n2\n50% of 4 calls')
  for (const [label, value, basis] of headlines.map((text) => text.split('\n')))
    expect(printed).toContain(`${label} ${value} (${basis})`)

  const isPainted = (canvas) =>
    canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean)
  await expect.poll(() => page.locator('canvas[width]').count()).toBe(6)
  for (const canvas of await page.locator('canvas').all()) expect(await canvas.evaluate(isPainted)).toBe(true)
  await page.getByText('as a table').first().click()
  await expect
    .poll(() => page.getByRole('table', { name: 'Calls', exact: true }).innerText())
    .toMatch(/\d{4}-\d\d-\d\d\s+\d/)

  await page.getByLabel('Project').selectOption('blog')
  await shows('0% of 1 call')
  await page.goBack()
  await shows('50% of 4 calls')
})

test('a lesson is opened, muted, flagged and forgotten with the keyboard alone', async () => {
  const box = await history()
  const { page, shows } = await open(box)
  async function press(name) {
    await shows(name)
    const isThere = () =>
      page.evaluate(
        (text) =>
          document.activeElement.matches('a, button, summary') && document.activeElement.textContent.startsWith(text),
        name,
      )
    for (let presses = 0; !(await isThere()); presses++) {
      expect(presses, `Tab never reaches ${name}`).toBeLessThan(80)
      await page.keyboard.press('Tab')
    }
    await page.keyboard.press('Enter')
  }

  await press('gh pr diff --stat')
  await shows(/Evidence.*gh pr diff 7 --stat/s)
  await press('Mute')
  await shows('Muted')
  expect(await riskOf(box)).toBe('LOW')
  await press('Unmute')
  await shows('Medium warning')

  await press('Flag as harmful')
  await page.keyboard.type('costs a minute')
  await page.keyboard.press('Enter')
  await shows(/Flagged.*costs a minute/s)
  expect(await riskOf(box)).toBe('CRITICAL')
  await press('Unflag')
  await shows('Medium warning')

  // Enter alone cancels.
  await press('Forget')
  await page.keyboard.press('Enter')
  await page.getByRole('dialog').waitFor({ state: 'detached' })
  expect(await riskOf(box)).toBe('MEDIUM')
  await press('Forget')
  await page.keyboard.press('Tab')
  await page.keyboard.press('Enter')
  await shows(/\s0% of 2 calls/)
  expect(box.filesHolding('unknown flag')).toEqual([])
})

test('a filtered search leads to a session, whose timeline gives the reason for each decision', async () => {
  const box = await history()
  await box.indexed()
  const { page, shows, tab } = await open(box)
  await tab('Search')
  await page.keyboard.type('gh pr diff')
  await page.keyboard.press('Enter')
  await shows(/2 results/)
  await page.getByLabel('Outcome').selectOption('FAILURE')
  await shows(/1 result,.*2 times/s)

  await page.locator('.call-row').click()
  await page.getByRole('link', { name: 'Open its session' }).click()
  await shows(/Medium risk: the agent was told\. Lesson on gh pr diff --stat: unknown flag: --stat/)
  await shows(/git push --force origin main.*Gate destructive (asked|denied)\. \S+/s)
  await page.getByRole('link', { name: 'gh pr diff --stat' }).click()
  await shows(/Lesson.*Mute.*Evidence/s)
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
  await staysText(/view=x\s+Mistakes\s+2/)
  await page.locator('.lesson-row').first().click()
  await page.locator('.call-row').nth(1).click()
  await staysText(`Error: ${shown}`)
  await tab('Sessions')
  await staysText(shown)
  await page.locator('td a').click()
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

  for (const name of ['Lessons', 'Sessions', 'Search', 'Overview']) {
    await tab(name)
    expect(await page.evaluate(() => document.documentElement.scrollWidth), name).toBeLessThanOrEqual(340)
  }
})
