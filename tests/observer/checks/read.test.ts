import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { checkOf, withChecks } from '../../../observer/checks/index.js'
import { resultShownIn, SHAPES } from '../../../observer/checks/signs.js'
import { observationFrom } from '../../../observer/from-report.js'

const ran = (command, output, exit = 0) =>
  observationFrom({
    tool: 'Bash',
    parameters: { command },
    outcome: exit ? 'FAILURE' : 'SUCCESS',
    output: exit ? `Exit code ${exit}\n${output}` : output,
  })

const folder = join(import.meta.dirname, 'samples')

// A sample is "$ COMMAND => [exit N, ]STATE[: NAME | NAME]", then the output.
describe.each(readdirSync(folder))('%s', (file) => {
  const samples = readFileSync(join(folder, file), 'utf8').split(/^\$ /m).slice(1)
  test.each(samples.map((sample) => sample.trimEnd().split(/\r?\n/)))('%s', (title, ...output) => {
    const [, command, exit = 0, state, names] = /^(.*) => (?:exit (\d+), )?(\w+)(?:: (.*))?$/.exec(title)
    const lines = output.filter((line) => typeof line === 'string')
    const { check = { state: 'none', failing: [] } } = ran(command, lines.join('\n'), Number(exit))
    expect([check.state, ...check.failing]).toEqual([state, ...(names?.split(' | ') ?? [])])
  })
})

test('each wording matches its samples', () => {
  for (const [pattern, ...samples] of SHAPES.flatMap(({ wordings }) => wordings))
    for (const sample of samples) expect(sample).toMatch(pattern)
})

test.each([
  ['$(which prek) run ruff-check | grep Failed', 'lint'],
  ['make check | grep Failed', 'test'],
])('with no output, %s is taken for a %s', (command, kind) => expect(ran(command, '').check.kind).toBe(kind))

describe('a line with several checks', () => {
  const states = (...run) => ran(...run).checks.map(({ name, state, among }) => `${name} ${state}${among ? '?' : ''}`)

  test('leaves out those that it never reached', () =>
    expect(states('npx tsc && npx vitest run', 'a.ts(1,1): error TS2304: no', 2)).toEqual(['tsc red']))

  test('gives each its own output, and the call the worst', () => {
    const run = [
      'ruff check . | tail -1; mypy . | tail -1; pytest | tail -1',
      'Found 1 error.\nSuccess: no issues found in 2 source files\n3 passed in 1s',
    ]
    expect(states(...run)).toEqual(['ruff check red', 'mypy green', 'pytest green'])
    expect(ran(...run).check).toEqual({ kind: 'lint', state: 'red', failing: [] })
  })

  test('tells a run before a fix from the one after it', () =>
    expect(states('pytest | tail -1; sed -i s/a/b/ a.py; pytest | tail -1', '1 failed in 1s\n1 passed in 1s')).toEqual([
      'pytest red',
      'pytest green',
    ]))

  test('follows its own markers', () =>
    expect(
      states('echo LINT; npm run lint | tail; echo TYPES; npm run typecheck | tail', 'LINT\nTYPES\nFound 2 errors.'),
    ).toEqual(['npm lint green', 'npm typecheck red']))

  test('says when it cannot tell which failed', () =>
    expect(states('make lint && make build', 'Found 2 errors.', 2)).toEqual(['make lint red?', 'make build red?']))
})

describe('storage', () => {
  const noise = 'a line that a test has logged\n'.repeat(300)
  const long = `${noise}--- FAIL: TestTotal (0.00s)\n${noise}FAIL`

  test('a name in the part that is cut is kept, also through an export', () => {
    const stored = ran('go test ./...', long, 1)
    expect(stored.output).not.toContain('TestTotal')
    expect(stored.check.failing).toEqual(['TestTotal'])
    expect(observationFrom(JSON.parse(JSON.stringify(stored)))).toEqual(stored)
  })

  test('a record without checks is read from its output', () => {
    const { check, checks, ...old } = ran('pytest | tail', 'FAILED a.py::test_a\n1 failed in 1s')
    expect(checkOf(old)).toEqual(check)
    expect(withChecks(old).checks).toEqual(checks)
  })

  test("a secret in a test's name is removed, also one that only the command marks as such", () => {
    const stored = ran('DB_PASSWORD=Tr0ub4dor-3 pytest', 'FAILED a.py::test_login[Tr0ub4dor-3]\n1 failed in 1s', 1)
    expect(stored.check.failing[0]).toContain('test_login')
    expect(JSON.stringify(stored)).not.toContain('Tr0ub4dor')
  })

  test('a call that was refused ran no check', () =>
    expect(
      observationFrom({ tool: 'Bash', parameters: { command: 'pytest' }, outcome: 'REFUSED' }).check,
    ).toBeUndefined())
})

test.each([
  [' Test Files  1 failed | 3 passed (4)\n      Tests  2 failed | 30 passed (32)', 'failed'],
  ['\u001b[31m===== 7 failed, 2 passed in 1.2s =====\u001b[0m', 'failed'],
  ['test result: ok. 4 passed; 0 failed\ntest result: FAILED. 1 passed; 3 failed; 0 ignored', 'failed'],
  ['ok  \tshop/cart\t0.2s\n--- FAIL: TestTax (0.00s)\nFAIL', 'failed'],
  ['web:test:  3 fail\nweb:test:  9 pass', 'failed'],
  ['Tests: 9 passed, 9 total\nnpm error code 1', 'failed'],
  ['Traceback (most recent call last):\nValueError: logged by a test\n9 passed in 0.3s', 'passed'],
  [' 12 pass\n 0 fail', 'passed'],
  ['Ran 3 tests in 0.001s\n\nOK', 'passed'],
  ['# pass 3\n# fail 0', 'passed'],
  ['✓ reports 2 failed payments', 'unknown'],
  ['verify Test 2026-02-17 Tasks:    9 successful, 10 total', 'unknown'],
  [' 73 pass\n 0 fail\n 2 errors', 'failed'],
  ['** BUILD SUCCEEDED **', 'passed'],
  ['', 'unknown'],
])('the check that printed %j has %s', (output, result) => {
  expect(resultShownIn(output)).toBe(result)
})
