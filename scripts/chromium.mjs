import { createRequire } from 'node:module'
import which from 'which'

// Not an import, since benchmarks are bundled and Playwright cannot be.
const { chromium } = createRequire(import.meta.url)('playwright-core')

/** Headless Chromium from the PATH, kept from calling home. */
export function launchChromium() {
  const executablePath = ['chromium', 'chromium-browser', 'google-chrome']
    .map((name) => which.sync(name, { nothrow: true }))
    .find(Boolean)
  if (!executablePath)
    throw new Error('There is no chromium on the PATH. Install it, as with `apt-get install chromium`.')
  const quiet = ['gpu', 'quic', 'background-networking', 'component-update', 'sync'].map((part) => `--disable-${part}`)
  return chromium.launch({ executablePath, args: [...quiet, '--no-first-run'] })
}
