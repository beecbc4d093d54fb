import fc from 'fast-check'
import { expect, test } from 'vitest'
import { readCall } from '../../commands/call.js'
import { destructionOf } from '../../commands/effects/destruction.js'
import { risksOf } from '../../commands/effects/risks.js'
import { shellLines } from '../support/shell-lines.js'

const SEEDED = { seed: 2026, numRuns: 2000 }
const call = (command) => ({ tool: 'Bash', parameters: { command }, cwd: '/work/shop' })
const harmless = fc.constantFrom('ls -la', 'cd src', 'A=1', 'echo "a; b"', 'git status | head', '(true)')
const harmful = fc.constantFrom('rm -rf src', 'git reset --hard', 'dropdb shop', 'pkill node', 'terraform destroy')
const launcher = fc.constantFrom('', 'sudo ', 'env A=1 ', 'timeout 5 ', 'nohup ', 'uv run ', 'doppler run -- ')
const isAtStake = (command) => Object.values(destructionOf(readCall(call(command)))).flat().length > 0

test('any line is read without a fault, and what the gates would look at is never offered as a remedy', () => {
  fc.assert(
    fc.property(shellLines, (line) => {
      const { overwrites, ...rest } = destructionOf(readCall(call(line)))
      expect(risksOf(call(line)).length).toBeGreaterThanOrEqual(Math.sign(Object.values(rest).flat().length))
    }),
    SEEDED,
  )
})

test('harm is seen behind any launcher and among any other steps, and not inside quotes', () => {
  const joiner = fc.constantFrom('; ', ' && ', ' || ', '\n')
  fc.assert(
    fc.property(fc.array(harmless, { maxLength: 3 }), launcher, harmful, joiner, (others, before, harm, by) => {
      expect(isAtStake([...others, before + harm, ...others].join(by))).toBe(true)
      expect(isAtStake([...others, `echo '${before}${harm}'`].join(by))).toBe(false)
    }),
    SEEDED,
  )
})
