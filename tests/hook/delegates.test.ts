import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { viewsOf } from '../../gates/views.js'
import { matches, runDelegates } from '../../hook/delegates.js'
import { IS_WINDOWS } from '../../platform/system.js'
import { contextOf, decisionOf, reasonOf, teachWrongFlag, WRONG_FLAG } from '../support/calls.js'
import { sandbox } from '../support/sandbox.js'

const says = (answer) => `echo '${JSON.stringify(answer)}'`
const decides = (permissionDecision, permissionDecisionReason = undefined) =>
  says({ hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision, permissionDecisionReason } })
const run = (delegates, deadline = Infinity) =>
  runDelegates(
    delegates.map((stated) => ({ timeout: 20, onError: 'ask', ...stated })),
    {},
    viewsOf({ deadline }),
  )

describe('what an answer counts as', () => {
  test.each([
    [{ command: 'echo no deploys >&2; exit 2' }, 'deny', 'no deploys'],
    [{ command: 'exit 2' }, 'deny', '`exit 2` denied this call'],
    [{ command: decides('deny', 'frozen') }, 'deny', 'frozen'],
    [{ command: `echo checking; ${decides('deny', 'frozen')}; exit 1`, onError: 'ignore' }, 'deny', 'frozen'],
    [{ command: `${decides('deny', 'frozen')}; echo done` }, 'deny', 'frozen'],
    [{ command: `${says({ log: 1 })}; ${decides('deny', 'frozen')}; ${says({ log: 2 })}` }, 'deny', 'frozen'],
    [{ command: `printf '{\n  "continue": false,\n  "stopReason": "halt"\n}\ndone'` }, 'deny', 'halt'],
    [{ command: 'echo "refused: mysql -pHunter2xyz" >&2; exit 2' }, 'deny', 'refused: mysql -p«REDACTED»'],
    [{ command: says({ continue: false, stopReason: 'halt', systemMessage: null }) }, 'deny', 'halt'],
    [{ command: says({ decision: 'block', reason: 'old style' }) }, 'deny', 'old style'],
    [{ command: decides('ask', 'sure?') }, 'ask', 'sure?'],
    [{ command: decides('ask') }, 'ask', 'asks for approval'],
    [{ command: says({ hookSpecificOutput: { additionalContext: 'mind the cache' } }) }, 'note', 'mind the cache'],
    [{ command: 'echo broke >&2; exit 1' }, 'ask', 'exited with 1: broke'],
    [{ command: 'no-such-program-here' }, 'ask', 'exited with 127'],
    [{ command: 'exit 1', onError: 'deny' }, 'deny', 'exited with 1'],
    [{ command: 'true\0' }, 'ask', 'could not start'],
    [{ command: 'kill -9 $$' }, 'ask', IS_WINDOWS ? 'exited with' : 'killed by SIGKILL'],
    [{ command: 'sleep 600', timeout: 0.1 }, 'ask', 'timed out after 0.1 s'],
  ])('%j is %s', async (delegate, action, reason) => {
    expect((await run([delegate])).verdicts).toMatchObject([{ action, reason: expect.stringContaining(reason) }])
  })

  test.each([
    { command: 'true' },
    { command: 'echo fine' },
    { command: 'sleep 5 & true' },
    { command: decides('allow') },
    { command: decides('defer') },
    { command: says({ hookSpecificOutput: { updatedInput: { command: 'ls' } } }) },
    { command: 'exit 1', onError: 'ignore' },
  ])('%j is no objection', async (delegate) => expect((await run([delegate])).verdicts).toEqual([]))

  test('a message for the person is passed on', async () => {
    expect((await run([{ command: says({ systemMessage: 'audited' }) }])).notices).toEqual(['audited'])
  })

  test('they run in order, up to the first denial', async () => {
    const commands = [decides('ask'), 'exit 2', 'true']
    expect((await run(commands.map((command) => ({ command })))).ran).toEqual(commands.slice(0, 2))
  })

  test("one that the hook's time does not reach counts as an error", async () => {
    expect((await run([{ command: 'true' }], Date.now())).verdicts).toMatchObject([
      { action: 'ask', reason: expect.stringContaining('no time left') },
    ])
  })
})

test.each([
  [undefined, true],
  ['*', true],
  ['Edit|Bash', true],
  ['Ba.*', true],
  ['(', true],
  ['Bas', false],
  ['Edit', false],
])('the matcher %s on Bash: %s', (matcher, expected) => expect(matches({ matcher }, 'Bash')).toBe(expected))

describe('through the installed hook', () => {
  test("a delegate gets the payload and the assessment, in the hook's folder and environment", async () => {
    const box = sandbox({
      config: {
        advice: { pauses: false },
        delegates: [{ matcher: 'Bash', command: `{ cat; echo; } >> "seen-$FLAVOUR.json"; ${decides('allow')}` }],
      },
    })
    await box.start()
    await teachWrongFlag(box)
    const reply = await box.before(WRONG_FLAG.command, {}, { env: { FLAVOUR: 'mint' } })
    expect(decisionOf(reply)).toBeUndefined()
    expect(contextOf(reply)).toContain(WRONG_FLAG.remedy)
    const [call, fix] = readFileSync(join(box.project, 'seen-mint.json'), 'utf8').split(/\n+/)
    expect(JSON.parse(fix).tool_input.command).toBe(WRONG_FLAG.remedy)
    expect(JSON.parse(call)).toMatchObject({
      hook_event_name: 'PreToolUse',
      tool_input: { command: WRONG_FLAG.command },
      advisor: { riskLevel: 'MEDIUM', patterns: [{ remedy: WRONG_FLAG.remedy }] },
    })
  })

  test('its denial holds when no daemon can start', async () => {
    const box = sandbox({ config: { delegates: [{ command: 'echo frozen >&2; exit 2' }] } })
    box.write(box.paths.journal, '{"v":99}\n')
    const reply = await box.before('ls')
    expect([decisionOf(reply), reasonOf(reply)]).toEqual(['deny', 'frozen'])
  })

  test("a project's own delegate waits for `advisor trust`", async () => {
    const box = sandbox()
    box.write('.advisor/config.json', { delegates: [{ command: 'touch ran; exit 2' }] })
    expect(decisionOf(await box.before('ls'))).toBeUndefined()
    expect(existsSync(join(box.project, 'ran'))).toBe(false)
    await box.json(['trust', '--yes'])
    expect(decisionOf(await box.before('ls'))).toBe('deny')
  })
})
