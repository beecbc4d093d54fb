import type { Browser } from 'playwright-core'
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest'
import { launchChromium } from '../../../scripts/chromium.mjs'
import { sandbox } from '../../support/sandbox.js'

let browser: Browser
beforeAll(async () => {
  browser = await launchChromium()
})
afterAll(() => browser.close())

/** One machine with a running daemon, for all tests of a file. */
export function sharedBox(options = {}) {
  const box = sandbox({ ...options, keep: true })
  beforeAll(() => box.start())
  afterAll(box.dispose)
  return box
}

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
  const goTo = (place) => page.goto(new URL(`#${new URLSearchParams(place)}`, url).href)

  /** Reaches a link or button with Tab alone, by how its text starts, and presses Enter. */
  async function press(name, within = 'main') {
    await expect.poll(() => page.locator(within).innerText()).toMatch(name)
    const isThere = () =>
      page.evaluate(
        (text) =>
          document.activeElement.matches('a, button, summary') && document.activeElement.textContent.startsWith(text),
        name,
      )
    for (let presses = 0; !(await isThere()); presses++) {
      expect(presses, `Tab never reaches ${name}`).toBeLessThan(120)
      await page.keyboard.press('Tab')
    }
    await page.keyboard.press('Enter')
  }

  /** Nothing on the page makes it scroll sideways on a phone. */
  async function fitsPhone() {
    const size = page.viewportSize()
    await page.setViewportSize({ width: 340, height: 700 })
    await expect
      .poll(() => page.evaluate(() => document.documentElement.scrollWidth), { timeout: 5000 })
      .toBeLessThanOrEqual(340)
    await page.setViewportSize(size)
  }
  return { browser, page, url, shows, tab, click, goTo, press, fitsPhone, faults }
}
