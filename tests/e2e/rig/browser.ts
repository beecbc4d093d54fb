import type { Browser } from 'playwright-core'
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest'
import { launchChromium } from '../../../scripts/chromium.mjs'

let browser: Browser
beforeAll(async () => {
  browser = await launchChromium()
})
afterAll(() => browser.close())

/** The signed-in page. The test fails if it throws, breaks its policy or asks another origin for anything. */
export async function open(box, options = {}) {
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
  page.setDefaultTimeout(30_000)
  await page.goto(url)
  const shows = (text) => expect.poll(() => page.locator('main').innerText(), { timeout: 30_000 }).toMatch(text)
  const tab = async (name) => {
    await page.getByRole('link', { name, exact: true }).click()
    await page.locator('[aria-current=page]', { hasText: name }).waitFor()
  }
  const click = (name) => page.getByRole('button', { name, exact: true }).last().click()
  return { browser, page, url, shows, tab, click, faults }
}
