// One history, made through the real hook, and what the page, the API and the CLI each say of it.
import { beforeAll, expect, test } from 'vitest'
import { decisionOf } from '../support/calls.js'
import { open, sharedBox } from './rig/browser.js'

const box = sharedBox()
const DAY_MS = 86_400_000
const ago = (days) => new Date(Date.now() - days * DAY_MS).toISOString()

const failed = (command, error, more = {}) =>
  box.observe({
    parameters: { command },
    outcome: 'FAILURE',
    output: `Exit code 1\n${error}`,
    duration_ms: 3000,
    ...more,
  })
const worked = (command, more = {}) => box.observe({ parameters: { command }, output: 'ok', ...more })
const ran = (command, tool_use_id) =>
  box.hook('PostToolUse', { tool_name: 'Bash', tool_input: { command }, tool_use_id, tool_response: { stdout: 'ok' } })
const decision = async (command, tool_use_id) => decisionOf(await box.before(command, { tool_use_id }))

beforeAll(async () => {
  for (const session_id of ['a', 'b']) {
    await failed('gh pr diff 7 --stat', 'unknown flag: --stat', { session_id })
    await worked('gh pr diff 7 --name-only', { session_id })
    await failed('grep -r a --include=*.ts .', '(eval):1: no matches found: --include=*.ts', { session_id })
    await worked("grep -r a --include='*.ts' .", { session_id })
  }
  await box.client.post('/instructions', {
    text: 'Ask before a deploy',
    check: { forbid_command: ['fly deploy *'], ask: true },
  })
  await box.client.post('/instructions', { text: 'Mind the changelog', check: { before: ['npm publish *'] } })

  const rewritten = await box.before('grep -r total --include=*.go .', { tool_use_id: 'fixed' })
  expect(rewritten.hookSpecificOutput.updatedInput.command).toBe("grep -r total --include='*.go' .")
  await ran(rewritten.hookSpecificOutput.updatedInput.command, 'fixed')

  expect(await decision('npm publish', 'reminded')).toBe('deny')
  expect(await decision('npm publish', 'published')).not.toBe('deny')
  await ran('npm publish', 'published')

  expect(await decision('gh pr diff 7 --stat', 'paused')).toBe('deny')
  expect(await decision('gh pr diff 7 --stat', 'insisted')).not.toBe('deny')

  expect(await decision('fly deploy', 'asked')).toBe('ask')
  await ran('fly deploy', 'asked')
})

test('a fix that works, a repeated pause and a yes to your own rule count alike everywhere', async () => {
  const { page, shows, press } = await open(box)
  await shows(/Mistakes prevented\s+1\s.*Wrong stops\s+0\s.*Calls fixed\s+1\s.*Rules that held\s+0\s/s)
  await shows(/2 paused calls repeated unchanged.*1 call that you allowed.*the count rests on earlier failures/s)
  await shows(/Warnings right\s+–/)

  const { totals } = await box.client.get('/stats')
  expect(totals).toMatchObject({
    prevented: { fixed: 1, followed: 0, held: 0 },
    otherStops: { repeated: 2, consented: 1 },
  })
  const printed = (await box.cli(['stats'])).stdout
  expect(printed).toMatch(
    /^1 mistake prevented.*Wrong stops +0.*2 paused calls repeated.*the count rests on.*Warnings right +-/s,
  )

  await press('2 paused calls')
  await shows(/Repeated\s+gh pr diff 7 --stat.*Repeated\s+npm publish/s)
  await page.goBack()
  await press('1 call that you allowed')
  await shows(/Allowed\s+fly deploy.*Your rule asked/s)
})

test('each figure opens as many calls as it counts', async () => {
  const { page, shows, fitsPhone } = await open(box)
  await shows('Decisions by gate')
  await fitsPhone()
  const links = await page
    .locator('a.figure, td a')
    .evaluateAll((all) =>
      all.map((link) => [link.href, [...link.childNodes].map((part) => part.textContent).join(' ')]),
    )
  expect(links.length).toBeGreaterThan(15)
  for (const [href, text] of links) {
    // A time or a share gives its number of calls in the words below it.
    const [, count = '0'] = (/^(?:Time|Warnings)/.test(text) ? /(?:for|in|of) (\d+)/ : /(\d+)/).exec(text) ?? []
    await page.goto(href)
    await page.locator('.titles b', { hasText: new RegExp(`^${count} calls?$`) }).waitFor()
    await expect.poll(() => page.locator('.call').count(), { message: text }).toBe(Number(count))
  }
  await fitsPhone()
})

test('"identical calls" are those that the search counted in its period', async () => {
  for (const days of [1, 2, 20, 40]) await worked('terraform validate', { timestamp: ago(days) })
  await box.indexed()
  const { page, shows, goTo, press } = await open(box)
  await goTo({ view: 'search', query: 'terraform validate', days: '7' })
  await press('1 more identical call')
  await shows('1 other identical call in the last 7 days')
  expect(await page.locator('.call').count()).toBe(1)
})

test('a search finds punctuation and late output, shows what matched, counts, and searches again', async () => {
  const noise = Array.from({ length: 40 }, (_, line) => `copying layer ${line}`).join('\n')
  await worked('docker build .', { output: `${noise}\nwarning: quokka cache is stale\ndone` })
  await worked('make; echo $?')
  await worked('kill -9 4242')
  for (let part = 0; part < 30; part++) await worked(`rsync part${part} backup`)
  await box.indexed()
  const { page, shows, tab, click, fitsPhone } = await open(box)
  await tab('Search')
  async function search(text) {
    await page.getByRole('searchbox').fill(text)
    await click('Search')
  }
  await search('$?')
  await shows(/1 match\..*make; echo \$\?/s)
  await search('-9')
  await shows(/1 match\..*kill -9/s)
  await search('quokka cache')
  await shows(/docker build.*In its output: warning: quokka cache is stale/s)
  expect(await page.locator('mark').innerText()).toBe('quokka cache')
  await fitsPhone()

  await search('rsync')
  await shows(/30 matches.*1 to 25/s)
  await worked('rsync late backup')
  await box.indexed()
  await click('Search')
  await shows('31 matches')
})

test('one command that went wrong in two ways is one lesson, whose page has no gaps', async () => {
  const more = { project: 'twins' }
  await failed('terraform apply', 'Command timed out after 2m 0s', more)
  await failed('terraform apply', 'Error: state lock held', more)
  await worked('./wipe-cache.sh', { ...more, id: 'wipe' })
  await box.client.post('/feedback', { action: 'flag', target: 'wipe' })
  await box.observe({ ...more, parameters: { command: './wipe-cache.sh' }, outcome: 'REFUSED' })
  const { page, shows, goTo, click } = await open(box)
  await goTo({ view: 'lessons', project: 'twins' })
  await shows(/terraform apply/)
  const rows = (text) => page.locator('.lesson-row', { hasText: text })
  expect([await rows('terraform apply').count(), await rows('wipe-cache').count()]).toEqual([1, 1])

  await rows('terraform apply').click()
  await page.getByRole('link', { name: /^lesson / }).click()
  await shows(/^Lesson.*Learned from 2 calls/s)
  const gaps = await page.locator('.card.whole').evaluate((card) => {
    const parts = [...card.querySelectorAll(':scope > :not(.story), .story > *')].map((part) => {
      const text = document.createRange()
      text.selectNodeContents(part)
      return text.getBoundingClientRect()
    })
    return parts.slice(1).map(({ top }, index) => top - parts[index].bottom)
  })
  expect(Math.max(...gaps)).toBeLessThan(24)

  const risk = async () =>
    (await box.client.post('/assess', { ...more, tool: 'Bash', parameters: { command: 'terraform apply' } })).riskLevel
  expect(await risk()).not.toBe('LOW')
  await click('Flag as harmful')
  await click('Flag')
  await shows('Flagged')
  expect(await risk()).toBe('CRITICAL')
  await click('Unflag')
  await click('Mute')
  await shows('Muted')
  expect(await risk()).toBe('LOW')
  await click('Forget')
  await click('Erase 2 calls')
  await shows('This is not stored')
  expect(box.filesHolding('terraform apply')).toEqual([])
})

test('the question about a flagged call does not advise muting it', async () => {
  await worked('./drop-tables.sh', { id: 'drop' })
  await box.client.post('/feedback', { action: 'flag', target: 'drop' })
  const reply = await box.before('./drop-tables.sh')
  expect(decisionOf(reply)).toBe('ask')
  expect(JSON.stringify(reply)).not.toContain('mute')
})
