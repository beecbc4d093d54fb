import { expect, test } from 'vitest'
import { observationFrom } from '../../observer/from-report.js'

const SECRET = ['Zq2x7', 'Lm4Pw9Rt'].join('')
const red = (parameter) => `FAILED tests/test_a.py::test_x[${parameter}] - assert 1\n1 failed in 0.1s`
const stored = (command, output) =>
  observationFrom({ tool: 'Bash', parameters: { command }, outcome: 'FAILURE', output, cwd: '/work/shop' })

test('a name or a message that is cut keeps no part of a secret, wherever the cut falls', () => {
  for (let length = 0; length < 200; length++) {
    const text = `${'a'.repeat(length)} postgres://app:${SECRET}@db/x`
    for (const call of [stored('pytest', red(text)), stored('npx tsc', `a.ts(1,5): error TS2322: ${text}`)]) {
      expect(call.check.failing).toHaveLength(1)
      expect(JSON.stringify(call)).not.toContain(SECRET.slice(0, 4))
    }
  }
})

test.each([
  ['cat .env; pytest', `DB=${SECRET}\n${red(SECRET)}`],
  ['heroku config -a shop', `DB: ${SECRET}`],
])('what `%s` shows is in no field', (command, output) =>
  expect(JSON.stringify(stored(command, output))).not.toContain(SECRET),
)
