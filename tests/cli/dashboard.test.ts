import { chmodSync, existsSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { sandbox } from '../support/sandbox.js'
import { onPosix } from '../support/system.js'

onPosix('dashboard prints an address on the open port, and hands it to the browser unless told not to', async () => {
  const box = sandbox()
  const { port } = await box.start()
  const browser = box.write('browser', '#!/bin/sh\necho "$1" >> "$0.opened"\n')
  chmodSync(browser, 0o755)
  const address = async (BROWSER, ...flags) => {
    const { code, stdout } = await box.cli(['dashboard', ...flags], { env: { BROWSER } })
    expect(code).toBe(0)
    return stdout.split('\n')[0]
  }
  expect(await address(`${browser}-missing`)).toContain(`http://127.0.0.1:${port}/#code=`)
  await address(browser, '--no-open')
  const opened = await address(browser, '--project', 'a b')
  expect(opened).toContain('&project=a+b')
  await expect
    .poll(() => existsSync(`${browser}.opened`) && readFileSync(`${browser}.opened`, 'utf8'))
    .toBe(`${opened}\n`)
})

test('stats prints what hooks saw, with sample sizes, and stored text without its escapes', async () => {
  const box = sandbox()
  const text = async (...flags) => (await box.cli(['stats', ...flags])).stdout
  expect(await text()).toContain('Nothing recorded yet')

  const command = 'gh pr diff 7 --stat'
  const error = 'Exit code 1\nunknown flag: --stat \u001b]0;title\u0007'
  await box.observe({ parameters: { command }, outcome: 'FAILURE', output: error, duration_ms: 2000, imported: true })
  await box.before(command, { tool_use_id: 'warned' })
  await box.hook('PostToolUseFailure', { tool_name: 'Bash', tool_input: { command }, tool_use_id: 'warned', error })

  const printed = await text('--project', '.', '--since', '7d')
  expect(printed).toMatch(/Mistakes +2 \(100% of 2 calls\)/)
  expect(printed).toMatch(/Warnings right +100% \(1 of 1 warned call that ran\)/)
  expect(printed).toMatch(/Time to decide +[\d.]+ m?s \(median of 1;/)
  expect(printed).toContain('`gh pr diff --stat`: 2 times')
  expect(printed).toContain('Too early to compare')
  expect(printed.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u)
  expect(await text('--project', 'elsewhere')).toContain('Nothing recorded yet')
})
