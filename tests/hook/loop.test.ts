import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { existsSync, writeFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { MAX_BODY_BYTES } from '../../toolcall/limits.js'
import { contextOf, decisionOf, edit, reasonOf, teachWrongFlag, WRONG_FLAG } from '../support/calls.js'
import { CLI, sandbox } from '../support/sandbox.js'

const UNATTENDED = { env: { CLAUDE_CODE_SESSION_ATTENDED: '0' } }

async function started(options = {}) {
  const box = sandbox(options)
  await box.start()
  return box
}

const editUse = (box, file, id) => ({
  tool_name: 'Edit',
  tool_input: edit(`${box.project}/${file}`).parameters,
  tool_use_id: id,
})

async function withFailedEdits(options = {}, duration_ms = 10) {
  const box = await started(options)
  for (const id of ['a', 'b', 'c'])
    await box.hook('PostToolUseFailure', {
      ...editUse(box, 'server.js', id),
      session_id: 'earlier',
      error: 'EACCES: permission denied',
      duration_ms,
    })
  return box
}

/** A person is asked only about what a person can settle, such as minutes lost. */
const withSlowEdits = (options = {}) => withFailedEdits(options, 60_000)

describe('advice', () => {
  test('with no history the hook prints nothing', async () => {
    expect(await (await started()).before('ls')).toBeUndefined()
  })

  test('a note carries the error and the remedy, once per session and subagent, and only the person hears of muting', async () => {
    const box = await started({ config: { advice: { pauses: false } } })
    await teachWrongFlag(box)
    const reply = await box.before(WRONG_FLAG.command)
    expect(decisionOf(reply)).toBeUndefined()
    expect(contextOf(reply)).toMatch(/^advisor: .*unknown flag: --stat.*\n.*\nCorrected call: .*--name-only/)
    expect(contextOf(reply)).not.toContain('mute')
    expect(reply.systemMessage).toContain('advisor mute')

    expect(await box.before(WRONG_FLAG.command)).toBeUndefined()
    await box.cli(['stop'])
    await box.start()
    expect(await box.before(WRONG_FLAG.command)).toBeUndefined()
    expect(contextOf(await box.before(WRONG_FLAG.command, { agent_id: 'helper' }))).toContain(WRONG_FLAG.remedy)
    expect(contextOf(await box.before(WRONG_FLAG.command, { session_id: 's2' }))).toContain(WRONG_FLAG.remedy)
    await box.hook('SessionStart', { source: 'compact' })
    expect(contextOf(await box.before(WRONG_FLAG.command))).toContain(WRONG_FLAG.remedy)
  })

  test('the notice to the person is a setting', async () => {
    const box = await started({ config: { advice: { notices: false } } })
    await teachWrongFlag(box)
    expect(Object.keys(await box.before(WRONG_FLAG.command))).toEqual(['hookSpecificOutput'])
  })

  test('HIGH asks once, and the approval is recorded', async () => {
    const box = await withSlowEdits()
    const reply = await box.hook('PreToolUse', editUse(box, 'server.js', 'asked'))
    expect([decisionOf(reply), reasonOf(reply)]).toEqual(['ask', expect.stringContaining('3 previous')])
    expect(await box.hook('PreToolUse', editUse(box, 'server.js', 'again'))).toBeUndefined()
    await box.hook('PostToolUse', { ...editUse(box, 'server.js', 'asked'), tool_response: {} })
    expect(await box.client.get('/observations/asked')).toMatchObject({
      outcome: 'SUCCESS',
      approved: true,
      governance_decision: 'ask',
      advice: { level: 'HIGH' },
    })
  })

  test.each([UNATTENDED, {}])('other HIGH advice pauses once, and the pause is no failure of the call', async (who) => {
    const box = await withFailedEdits()
    const use = editUse(box, 'server.js', 'paused')
    const reply = await box.hook('PreToolUse', use, who)
    expect([decisionOf(reply), reasonOf(reply)]).toEqual(['deny', expect.stringContaining('repeat it')])
    await box.hook('PostToolBatch', {
      tool_calls: [{ ...use, tool_response: `PreToolUse:Edit hook error: ${reasonOf(reply)}` }],
    })
    expect(await box.client.get('/observations/paused')).toMatchObject({ outcome: 'BLOCKED', blocked_by: 'advice' })
    expect(await box.hook('PreToolUse', editUse(box, 'server.js', 'repeated'), who)).toBeUndefined()
    const { patterns } = await box.client.post('/assess', edit(`${box.project}/server.js`, { cwd: box.project }))
    expect(patterns[0].occurrences).toBe(3)
  })

  test('each subagent is paused once, and the person is asked once for all of them', async () => {
    const box = await withSlowEdits()
    const decide = async (fields, options) =>
      decisionOf(await box.hook('PreToolUse', { ...editUse(box, 'server.js', randomUUID()), ...fields }, options))
    const answers = []
    for (const agent_id of ['a', 'b', 'a']) answers.push(await decide({ agent_id }, UNATTENDED))
    for (const agent_id of ['a', 'b']) answers.push(await decide({ agent_id, session_id: 'attended' }))
    expect(answers).toEqual(['deny', 'deny', undefined, 'ask', undefined])
  })

  test.each([false, true])('a question that a denial overruled is put the next time (restart: %s)', async (restart) => {
    const box = await withSlowEdits({ config: { delegates: [{ command: 'test -f cleared || exit 2' }] } })
    expect(decisionOf(await box.hook('PreToolUse', editUse(box, 'server.js', 'denied')))).toBe('deny')
    writeFileSync(`${box.project}/cleared`, '')
    if (restart) await box.cli(['stop']).then(() => box.start())
    expect(decisionOf(await box.hook('PreToolUse', editUse(box, 'server.js', 'cleared')))).toBe('ask')
  })

  test('a failure that was solved before is followed by its remedy, unless the warning gave it', async () => {
    const box = await started()
    await teachWrongFlag(box)
    const failure = (id, session_id) => ({
      tool_name: 'Bash',
      tool_input: { command: WRONG_FLAG.command },
      tool_use_id: id,
      session_id,
      error: `Exit code 1\n${WRONG_FLAG.error}`,
    })
    expect(contextOf(await box.hook('PostToolUseFailure', failure('unwarned', 's1')))).toContain(WRONG_FLAG.remedy)
    await box.before(WRONG_FLAG.command, { session_id: 's2', tool_use_id: 'warned' })
    expect(await box.hook('PostToolUseFailure', failure('warned', 's2'))).toBeUndefined()
  })
})

describe('recording', () => {
  test('a call is recorded once, with the decision before it and the gates that ran', async () => {
    const box = await started()
    const use = { tool_name: 'Bash', tool_input: { command: 'cd src && ls' }, tool_use_id: 'once' }
    await box.hook('PreToolUse', use)
    await box.hook('PostToolUse', { ...use, cwd: box.userHome, tool_response: { stdout: 'cart.js' }, duration_ms: 12 })
    await box.hook('PostToolBatch', { tool_calls: [{ ...use, tool_response: 'cart.js' }] })
    expect(await box.exported()).toMatchObject([
      {
        id: 'once',
        outcome: 'SUCCESS',
        output: 'cart.js',
        cwd: box.project,
        branch: 'main',
        agent: 'claude',
        governance_decision: 'allow',
        services_invoked: expect.arrayContaining(['destructive']),
      },
    ])
  })

  test('a background command that fails later is amended', async () => {
    const box = await started()
    const use = {
      tool_name: 'Bash',
      tool_input: { command: './migrate.sh', run_in_background: true },
      tool_use_id: 'later',
    }
    await box.hook('PostToolUse', { ...use, tool_response: { stdout: '', backgroundTaskId: 'b1' } })
    expect(await box.exported()).toMatchObject([{ outcome: 'UNKNOWN' }])
    const prompt =
      '<task-notification>\n<tool-use-id>later</tool-use-id>\n<status>failed</status>\n<summary>failed with exit code 3</summary>\n</task-notification>'
    await box.hook('UserPromptSubmit', { prompt })
    expect(await box.exported()).toMatchObject([{ id: 'later', outcome: 'FAILURE' }])
  })

  test('no secret reaches a file, by the spool or by the daemon', async () => {
    const secret = ['ghp', 'Zx81Qw7Lm3Np5Rt9Vb2Cd4Fg6Hj8Ks0Ay1Eu'].join('_')
    const box = sandbox({ embeddings: true })
    const use = (id) => ({
      tool_name: 'Bash',
      tool_input: { command: `git push --force https://${secret}@example.com/shop` },
      tool_use_id: id,
    })
    const session = async (id) => [
      await box.hook('PreToolUse', use(id)),
      await box.hook('PostToolUseFailure', { ...use(id), error: `Exit code 1\nbad token ${secret}` }),
    ]

    box.write(box.paths.startAttempt, 'The daemon cannot start.')
    const replies = await session('spooled')
    expect(box.filesHolding('example.com/shop')).toHaveLength(2)
    expect(box.filesHolding(secret)).toEqual([])
    await box.start()
    replies.push(...(await session('direct')))
    await box.indexed()
    expect(await box.exported()).toHaveLength(2)
    await box.cli(['stop'])
    expect(box.filesHolding(secret.slice(4, 20))).toEqual([])
    expect(box.filesHolding(secret.slice(4, 20).toLowerCase())).toEqual([])
    expect(JSON.stringify(replies)).not.toContain(secret)
  })
})

describe.each([
  ['the installed hook', (box, input) => box.rawHook(input)],
  ['advisor hook', (box, input) => box.cli(['hook'], { input })],
])('%s', (_, send) => {
  const payloadOf = (box, tool_input, tool_name = 'Bash') =>
    JSON.stringify({
      session_id: 's1',
      cwd: box.project,
      hook_event_name: 'PreToolUse',
      tool_name,
      tool_input,
      tool_use_id: 't1',
    })

  test('is silent on bad input, with the daemon down or up', async () => {
    const box = sandbox()
    const inputs = [
      '',
      '\n',
      '{"hook_event_name":"PreTo',
      '[]',
      'null',
      '{"hook_event_name":"Unheard"}',
      '{"hook_event_name":"PreToolUse","tool_input":7}',
    ]
    for (const input of inputs) expect(await send(box, input)).toEqual({ code: 0, stdout: '', stderr: '' })
    await box.start()
    for (const input of inputs) expect(await send(box, input)).toEqual({ code: 0, stdout: '', stderr: '' })
    expect(await box.exported()).toEqual([])
  })

  test('passes any text through unharmed, and a 5 MB Write is ordinary', async () => {
    const box = await started()
    const command = `printf '%s\\n' "é $(date) \`id\`" | tee @x`
    await send(box, `\uFEFF${payloadOf(box, { command }).replace('PreToolUse', 'PostToolUse')}\r\n`)
    expect(await box.exported()).toMatchObject([{ parameters: { command } }])
    expect(
      (await send(box, payloadOf(box, { file_path: 'data.csv', content: 'a,b\n'.repeat(1_250_000) }, 'Write'))).stdout,
    ).toBe('')
  })

  test.each([
    ['past the size limit', (box) => payloadOf(box, { command: `echo ${'x'.repeat(MAX_BODY_BYTES)}` })],
    [
      'nested past the limit',
      (box) => payloadOf(box, { command: 'ls', extra: 'DEEP' }).replace('"DEEP"', '['.repeat(9999) + ']'.repeat(9999)),
    ],
  ])('asks about a call that is %s', async (_, payload) => {
    const box = await started()
    const reply = JSON.parse((await send(box, payload(box))).stdout)
    expect([decisionOf(reply), reasonOf(reply)]).toEqual(['ask', expect.stringContaining('too large to check')])
  })

  test('does nothing under ADVISOR_DISABLE=1', async () => {
    const box = sandbox({ env: { ADVISOR_DISABLE: '1' } })
    expect((await send(box, payloadOf(box, { command: 'git push --force' }))).stdout).toBe('')
    expect([box.paths.spool, box.paths.startAttempt, box.paths.journal].filter((path) => existsSync(path))).toEqual([])
  })
})

test('`advisor hook` ends although its stdin is never closed', async () => {
  const child = spawn(process.execPath, [CLI, 'hook'], { env: sandbox().env })
  expect(await once(child, 'exit')).toEqual([0, null])
})
