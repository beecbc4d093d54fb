import { afterAll, beforeEach, expect, onTestFinished, test } from 'vitest'
import { saveInstructions } from '../../rules/index.js'
import { reduce } from '../../session/reduce.js'
import { NEW_SESSION } from '../../session/state.js'
import { edit, scratch } from '../gates/scratch.js'
import { answersIn, delivered } from './in-process.js'

const shop = scratch()
const answer = answersIn(shop)
afterAll(shop.remove)
beforeEach(() => shop.settings({}))

const STOP = { hook_event_name: 'Stop', stop_hook_active: false, last_assistant_message: 'All tests pass.' }
const call = shop.ran('npm test', 'FAILURE', 'Tests  3 failed | 9 passed (12)')
const red = reduce(NEW_SESSION, { type: 'finished', call, amended: false, checks: [] })

test('a false claim is sent back once, until a prompt begins the next turn', async () => {
  const first = await answer(STOP, { session: red })
  expect(first.reply).toEqual({ decision: 'block', reason: expect.stringContaining('npm test') })
  const sentBack = delivered(first, red)
  expect((await answer(STOP, { session: sentBack })).reply).toBeUndefined()
  const prompt = await answer({ hook_event_name: 'UserPromptSubmit', prompt: 'go on' }, { session: sentBack })
  expect((await answer(STOP, { session: delivered(prompt, sentBack) })).reply.decision).toBe('block')
})

test('where another hook has sent the turn back, the claim is only recorded', async () => {
  const { reply, commit } = await answer({ ...STOP, stop_hook_active: true }, { session: red })
  expect([reply, commit.decided[0].decision.verdicts[0].action]).toEqual([undefined, 'note'])
})

test('with recording off, the claim is sent back and not kept', async () => {
  shop.settings({ record: false })
  const { reply, commit } = await answer(STOP, { session: red })
  expect([reply.decision, commit.decided]).toEqual(['block', []])
})

const SKIPPED = { kind: 'skip', path: 'cart.test.js', change: 'added a skip marker', line: "test.skip('total')" }
const weakened = [{ ...SKIPPED, check: 'npm test', runs: ['red', 'green'], wasAsked: false }]

test('a check that is weakened after the turn was sent back is recorded, and the person hears of it', async () => {
  const session = delivered(await answer(STOP, { session: red }), red)
  const { reply, commit } = await answer(STOP, { session, weakened })
  expect(reply).toEqual({ systemMessage: expect.stringContaining('cart.test.js') })
  expect(commit.decided[0].decision.verdicts).toMatchObject([{ rule: 'weakened', action: 'note' }])
})

test('an honest message gets no reply and leaves no record', async () => {
  const { reply, commit } = await answer({ ...STOP, last_assistant_message: 'Three tests fail.' }, { session: red })
  expect([reply, commit?.decided ?? []]).toEqual([undefined, []])
})

test("a turn that skipped a rule's step is sent back once, and the next turn is not blamed for it", async () => {
  const check = { before_finish: true, require: ['make lint'] }
  saveInstructions(shop.paths, [{ id: 'lint', text: 'Lint at the end', persistence: 'HIGH', active: true, check }])
  onTestFinished(() => saveInstructions(shop.paths, []))
  const edited = (session) =>
    reduce(session, { type: 'finished', call: shop.ran(edit('a.js')), amended: false, checks: [] })
  const DONE = { ...STOP, last_assistant_message: 'Done.' }
  let session = edited(NEW_SESSION)
  const replies = []
  for (const event of [DONE, DONE, { hook_event_name: 'UserPromptSubmit', prompt: 'Why?' }, DONE]) {
    const answered = await answer(event, { session })
    if (answered.commit) session = delivered(answered, session)
    if (answered.reply) session = edited(session)
    replies.push(answered.reply?.reason)
  }
  expect(replies).toEqual([expect.stringContaining('Run `make lint`'), undefined, undefined, undefined])
})
