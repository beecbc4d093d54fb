import { expect, test } from 'vitest'
import { checkResult, ERROR_TAGS, subjectIn, tagsOf } from '../../observer/errors/index.js'
import { patternsOf, WORDINGS } from '../../observer/errors/tags.js'

test.each(ERROR_TAGS)('each wording of %s matches its samples', (tag) => {
  for (const [index, [, ...samples]] of WORDINGS[tag].entries())
    for (const sample of samples) expect(sample).toMatch(patternsOf(tag)[index])
})

test('a line has all of its tags, and names its subject', () => {
  expect(tagsOf('npm error Missing script: "test"')).toEqual(['unknown-command', 'missing-script', 'crash'])
  expect(tagsOf('Switched to branch cart')).toEqual([])
  expect(subjectIn('zsh:1: read-only variable: status', 'reserved-variable')).toBe('status')
})

test.each([
  [' Test Files  1 failed | 3 passed (4)\n      Tests  2 failed | 30 passed (32)', 'failed', 2],
  ['\u001b[31m===== 7 failed, 2 passed in 1.2s =====\u001b[0m', 'failed', 7],
  ['test result: ok. 4 passed; 0 failed\ntest result: FAILED. 1 passed; 3 failed; 0 ignored', 'failed', 3],
  ['ok  \tshop/cart\t0.2s\n--- FAIL: TestTax (0.00s)\nFAIL', 'failed'],
  ['web:test:  3 fail\nweb:test:  9 pass', 'failed', 3],
  ['Tests: 9 passed, 9 total\nnpm error code 1', 'failed'],
  ['Traceback (most recent call last):\nValueError: logged by a test\n9 passed in 0.3s', 'passed'],
  [' 12 pass\n 0 fail', 'passed'],
  ['Ran 3 tests in 0.001s\n\nOK', 'passed'],
  ['# pass 3\n# fail 0', 'passed'],
  ['✓ reports 2 failed payments', 'unknown'],
  ['', 'unknown'],
])('the check that printed %j has %s', (output, result, failures = undefined) => {
  expect(checkResult(output)).toEqual({ result, failures })
})
