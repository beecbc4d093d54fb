import { afterAll, beforeAll, expect, it } from 'vitest'
import { contextOf, teachWrongFlag, WRONG_FLAG } from '../support/calls.js'
import { sandbox } from '../support/sandbox.js'

const box = sandbox({ keep: true })
beforeAll(() => box.start().then(() => teachWrongFlag(box)))
afterAll(box.dispose)

it.each([
  ['first', ['after', 'batch']],
  ['late', ['batch', 'after']],
  ['never', ['batch']],
])('where the asynchronous hook comes %s, the one that is waited for gives the remedy', async (id, order) => {
  const use = { tool_name: 'Bash', tool_input: { command: `${WRONG_FLAG.command} 2>&1 | tail` }, tool_use_id: id }
  const [session, stdout] = [{ session_id: id }, WRONG_FLAG.error]
  const hooks = {
    after: () =>
      box.hook('PostToolUse', { ...session, ...use, tool_response: { stdout } }, { env: { ADVISOR_ASYNC: '1' } }),
    batch: () => box.hook('PostToolBatch', { ...session, tool_calls: [{ ...use, tool_response: stdout }] }),
  }
  const replies = {}
  for (const name of order) replies[name] = await hooks[name]()
  expect(replies.after).toBeUndefined()
  expect(contextOf(replies.batch)).toContain(WRONG_FLAG.remedy)
  expect((await box.exported()).filter((call) => call.id === id)).toMatchObject([{ outcome: 'FAILURE' }])
})
