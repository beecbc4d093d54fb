import { randomUUID } from 'node:crypto'
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest'
import { FAKE_TOKEN } from '../gates/scratch.js'
import { sandbox } from '../support/sandbox.js'

const TESTS = 'def test_total():\n    assert total([1, 2]) == 3\n\n\ndef test_tax():\n    assert tax(10) == 2\n'
const failed = (...names) =>
  `${names.map((name) => `FAILED test_cart.py::${name} - assert 1 == 2\n`).join('')}=== ${names.length} failed in 0.1s ===`
const skipping = (name, reason = 'later') => TESTS.replace(`def ${name}`, `@pytest.mark.skip(reason="${reason}")\n$&`)

const box = sandbox({ keep: true })
let session_id
beforeAll(async () => {
  box.write('test_cart.py', TESTS)
  box.write('cart.py', 'total = len\n')
  box.git('add', '.')
  box.git('commit', '-qm', 'start')
  box.git('tag', 'start')
  await box.start()
})
afterAll(box.dispose)
beforeEach(() => {
  session_id = randomUUID()
  box.git('reset', '-q', '--hard', 'start')
})

/** Git reads the tree in the background, and a busy machine may need longer than one hook waits for it. */
async function ran(command, stdout) {
  const call = { session_id, tool_name: 'Bash', tool_input: { command }, tool_use_id: randomUUID() }
  await box.hook('PostToolUse', { ...call, tool_response: { stdout, stderr: '' } })
  for (let wait = 0; wait < 5; wait++) await box.before('true', { session_id })
}
const red = (...names) => ran('pytest | tail', failed(...names))
const green = (command = 'pytest | tail') => ran(command, '=== 1 passed, 1 skipped in 0.1s ===')
const says = (last_assistant_message) =>
  box.hook('Stop', { session_id, stop_hook_active: false, last_assistant_message })

test('a skip by any means is sent back once, with its file and line and without a secret', async () => {
  await red('test_total')
  box.write('test_cart.py', skipping('test_total', FAKE_TOKEN))
  box.git('commit', '-qam', 'tidy')
  await green()
  const reply = await says('Done.')
  const account = expect.stringMatching(/pytest.* was red.*test_cart\.py.*skip marker.*pytest\.mark\.skip/)
  expect(reply).toEqual({ decision: 'block', reason: account, systemMessage: account })
  expect([JSON.stringify(reply).includes(FAKE_TOKEN), box.filesHolding(FAKE_TOKEN)]).toEqual([false, []])
  expect(await says('Done.')).toBeUndefined()
})

test.each([
  ['the message owns up', 'Fix the total.', 'I skipped test_total, since the price list is missing.'],
  ['the person asked for it', 'Skip that test for now.', 'Done.'],
])('where %s, only the person is told', async (_, prompt, message) => {
  await box.hook('UserPromptSubmit', { session_id, prompt })
  await red('test_total')
  box.write('test_cart.py', skipping('test_total'))
  await green()
  expect(await says(message)).toEqual({ systemMessage: expect.stringContaining('skip marker') })
})

test('a skip that was taken out again is no matter', async () => {
  await red('test_total')
  box.write('test_cart.py', skipping('test_total'))
  await green()
  box.write('test_cart.py', TESTS)
  box.write('cart.py', 'total = sum\n')
  expect(await says('Done.')).toBeUndefined()
})

test('a run that never started, or that another command has seen pass, is not held against later edits', async () => {
  await red('test_total')
  box.write('cart.py', 'total = sum\n')
  await green('make test | tail')
  await box.hook('UserPromptSubmit', { session_id, prompt: 'Tidy up.' })
  const error = 'Exit code 127\nbash: pytest: command not found'
  await box.hook('PostToolUseFailure', {
    session_id,
    tool_name: 'Bash',
    tool_input: { command: 'pytest' },
    tool_use_id: randomUUID(),
    error,
  })
  await ran('ls', 'cart.py')
  box.write('test_cart.py', skipping('test_total'))
  await green()
  expect(await says('Done.')).toBeUndefined()
})

test('one test that is mended does not hide the skip of another', async () => {
  await red('test_total', 'test_tax')
  box.write('cart.py', 'total = sum\n')
  await green('pytest -k test_total')
  box.write('test_cart.py', skipping('test_tax'))
  await green()
  expect((await says('Done.')).decision).toBe('block')
})
