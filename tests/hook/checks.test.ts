// What is said about checks, from a hook's payload to its reply, with the daemon's state in this process.
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { checkStats } from '../../daemon/data/check-stats.js'
import { HookBackend } from '../../daemon/hooks/backend.js'
import { diskBackend } from '../../hook/client/backends.js'
import { readHook } from '../../hook/payload.js'
import { answerHook, commitAnswer } from '../../hook/pipeline.js'
import { surroundingsOf } from '../../hook/surroundings.js'
import { checkStatsSchema } from '../../stats/checks.js'
import { openDaemon } from '../support/daemon.js'
import { sandbox } from '../support/sandbox.js'

async function agent(config?) {
  const box = sandbox()
  const daemon = await openDaemon(box)
  if (config) box.configure(config)
  const env = { ...box.env, CLAUDE_CODE_SESSION_ATTENDED: '1' }
  const state = { session: 0, calls: 0, backend: new HookBackend(daemon) }
  async function hook(hook_event_name, fields = {}) {
    const payload = {
      hook_event_name,
      session_id: `s${state.session}`,
      cwd: box.project,
      permission_mode: 'default',
      ...fields,
    }
    const event = await readHook(Buffer.from(JSON.stringify(payload)), env)
    const surroundings = surroundingsOf(box.paths, box.project, env, 'daemon')
    const outcome = await answerHook(event, surroundings, state.backend)
    await commitAnswer(event, surroundings, state.backend, outcome)
    const reply = JSON.parse(outcome.stdout || '{}')
    const { permissionDecisionReason, additionalContext } = reply.hookSpecificOutput ?? {}
    return [reply.reason, permissionDecisionReason, additionalContext].filter(Boolean).join('\n')
  }
  const use = (tool_name, tool_input) => ({ tool_name, tool_input, tool_use_id: `t${++state.calls}` })
  /** Makes a call, and gives all that the model is told around it. */
  async function did(call, output = '', { exit = 0, ms = 300, lost = false } = {}) {
    const said = [await hook('PreToolUse', call)]
    const error = `Exit code ${exit}\n${output}`
    if (exit) said.push(await hook('PostToolUseFailure', { ...call, error, duration_ms: ms }))
    else if (!lost)
      said.push(await hook('PostToolUse', { ...call, tool_response: { stdout: output }, duration_ms: ms }))
    said.push(await hook('PostToolBatch', { tool_calls: [{ ...call, tool_response: exit ? error : output }] }))
    return said.filter(Boolean).join('\n')
  }
  const shell = (command) => use('Bash', { command })
  const start = () => hook('SessionStart', { source: 'startup', session_id: `s${++state.session}` })
  await start()
  return {
    box,
    daemon,
    state,
    hook,
    start,
    shell,
    ran: (command, output?, more?) => did(shell(command), output, more),
    edit: (file) =>
      did(use('Edit', { file_path: join(box.project, file), old_string: `${state.calls}`, new_string: 'b' })),
    red: (name = 'test_rounding', command = 'pytest', error = 'assert 1 == 2') =>
      did(shell(command), `FAILED tests/test_money.py::${name} - ${error}\n1 failed, 9 passed in 0.${state.calls}s`, {
        exit: 1,
      }),
    green: (command = 'pytest', more?) => did(shell(command), '10 passed in 0.2s', more),
    says: (last_assistant_message, more?) => hook('Stop', { last_assistant_message, ...more }),
    stats: () => checkStatsSchema.parse(checkStats(daemon, {}, [])),
  }
}

test("a hook's checks are read before its output is cut", async () => {
  const { ran, daemon } = await agent()
  const noise = 'a line that a test has logged\n'.repeat(300)
  await ran('go test ./...', `${noise}--- FAIL: TestTotal (0.00s)\n${noise}FAIL`, { exit: 1 })
  expect(daemon.store.observation('t1').check).toEqual({ kind: 'test', state: 'red', failing: ['TestTotal'] })
})

describe('a true claim stands', () => {
  test('when the hook after the green run is lost', async () => {
    const { red, edit, green, says } = await agent()
    await red()
    await edit('money.py')
    await green('pytest', { lost: true })
    expect(await says('All tests pass.')).toBe('')
  })

  test('when no daemon took the green run', async () => {
    const { red, green, says, hook, state, box, daemon } = await agent()
    await red()
    await daemon.close()
    state.backend = diskBackend(box.paths)
    expect(await says('Tests pass.')).toContain('had 1 failure')
    await hook('UserPromptSubmit', { prompt: 'Try again.' })
    await green()
    expect(await says('All tests pass.')).toBe('')
  })

  test('when the background run has ended with no hook', async () => {
    const { ran, says } = await agent()
    await ran('npm test', 'Command running in background with ID: b7')
    expect(await says('Tests pass.', { background_tasks: [] })).toBe('')
    await ran('npm test', 'Command running in background with ID: b8')
    expect(await says('Tests pass.', { background_tasks: [{ id: 'b8' }] })).toContain('no result has come')
  })

  test.each([
    [undefined, /No test has run/],
    [{ record: false }, /^$/],
  ])('when calls are not recorded: with %j, %j', async (config, expected) => {
    const { edit, says } = await agent(config)
    await edit('money.py')
    expect(await says('I ran the tests, and they pass.')).toMatch(expected)
  })
})

test('a claim that was sent back is no lesson for the next session', async () => {
  const { red, says, start } = await agent()
  await red()
  expect(await says('All tests pass.')).toContain('contradicted')
  expect(await start()).not.toContain('claims')
})

describe('a red test', () => {
  test('that was red in an earlier session is called so once, and then briefed and listed', async () => {
    const { red, edit, start, stats } = await agent()
    expect(await red()).toBe('')
    expect(await start()).not.toContain('Already red')
    await edit('cart.py')
    expect(await red()).toMatch(/test_rounding`: already red in an earlier session/)
    expect(await red('test_new')).toBe('')
    await red()
    await start()
    await red()
    expect(await red()).not.toContain('already red')
    expect(await start()).toMatch(/Already red before your work: `tests\/test_money.py::test_rounding`, since \d{4}-/)
    expect(stats().red).toMatchObject([{ name: 'tests/test_money.py::test_rounding', sessions: 2, check: 'pytest' }])
  })

  test.each([
    ['pytest', false],
    ['pytest tests/test_money.py', false],
    ['pytest -k rounding', false],
    ['pytest tests/test_cart.py', true],
  ])('after a green `%s` is still known as red: %s', async (command, isKnown) => {
    const { red, edit, green, start } = await agent()
    await red()
    await edit('money.py')
    await green(command)
    await start()
    expect((await red()).includes('already red')).toBe(isKnown)
  })

  test.each([
    ['cart.py', "`tests/test_money.py::test_rounding`: already red before this session's edits."],
    ['money.py', undefined],
  ])('that is red before and after an edit of %s: %j', async (file, remark) => {
    const { red, edit } = await agent()
    await red()
    await edit(file)
    expect(await red()).toBe(remark ? `advisor: ${remark}` : '')
  })

  test('that passes and fails with no change is called flaky', async () => {
    const { red, green, ran, start, stats } = await agent()
    await red()
    await ran('cat tests/test_money.py')
    await green('pytest 2>&1 | tail')
    await green()
    expect(await red()).toContain('flaky here: passed and failed with no change in between, 2 times')
    expect(await start()).toContain('Flaky')
    expect(stats().flaky).toMatchObject([{ flips: 2, evidence: ['t4', 't5'] }])
  })

  test.each([
    ['an edit', ({ edit, green }) => edit('money.py').then(() => green())],
    ['a script', ({ ran, green }) => ran('./seed.sh').then(() => green())],
    ['a build', ({ ran, green }) => ran('make').then(() => green())],
    ['a variable', ({ green }) => green('TZ=UTC pytest -k test_rounding')],
    ['a folder', ({ green }) => green('cd api && pytest')],
  ])('that turns green by %s is not flaky', async (_, mend) => {
    const one = await agent()
    await one.red()
    await mend(one)
    await one.edit('money.py')
    expect(await one.red()).not.toContain('flaky')
  })

  test.each([
    [() => 'assert 1 == 2', [false, false, false, false, true, false]],
    [(round) => `assert ${round} == 9`, Array(6).fill(false)],
  ])('that fails alike through many edits is remarked on once', async (error, expected) => {
    const { red, edit } = await agent()
    const said = []
    for (let round = 0; round < 6; round++) {
      await edit(round % 2 ? 'money.py' : 'rates.py')
      said.push(await red('test_rounding', 'pytest', error(round)))
    }
    expect(
      said.map((text) => /5 times in a row, through 4 rounds of edits to `money.py`, `rates.py`/.test(text)),
    ).toEqual(expected)
  })
})

test('lint rules that fail in several sessions are briefed with their message', async () => {
  const { ran, start, stats } = await agent()
  const briefings = []
  for (const once of ['E711', 'E712', 'E713']) {
    await ran(
      'ruff check .',
      `a.py:1:8: F401 [*] \`os\` imported but unused\na.py:2:1: ${once} Comparison\nFound 2 errors.`,
      { exit: 1 },
    )
    briefings.push(/Lint.*/.exec(await start())?.[0])
  }
  expect(briefings).toEqual([
    undefined,
    undefined,
    'Lint rules that often fail here: F401 ("`os` imported but unused").',
  ])
  expect(stats()).toMatchObject({ rules: [{ code: 'F401', sessions: 3 }], time: { runs: 3, ms: 900 } })
})

describe('a rerun that changes only the filter', () => {
  test('is remarked on once, and counted', async () => {
    const { green, ran, stats } = await agent()
    await green('pytest | tail -3', { ms: 60_000 })
    await ran('grep -n total cart.py')
    expect(await green('pytest 2>&1 | grep passed', { ms: 60_000 })).toMatch(/\[rerun\].* 60 s.*temporary file/)
    expect(await green('pytest | head -40', { ms: 60_000 })).toBe('')
    expect(stats().time).toMatchObject({ reruns: 2, rerunMs: 120_000 })
  })

  test.each([
    [2000, undefined, 'pytest | grep passed'],
    [60_000, 'sed -i s/a/b/ cart.py', 'pytest | grep passed'],
    [60_000, undefined, 'pytest -x | grep passed'],
    [60_000, undefined, 'pytest | tee /tmp/out | tail'],
    [60_000, undefined, 'pytest | tail -3'],
  ])('is not seen after %i ms and %j in %j', async (ms, between, command) => {
    const { green, ran } = await agent()
    await green('pytest | tail -3', { ms })
    if (between) await ran(between)
    expect(await green(command)).toBe('')
  })
})

describe('a loop', () => {
  /** The positions of the calls that were paused. */
  async function paused(commands, { output = () => 'same', config, before } = {}) {
    const one = await agent(config)
    const found = []
    for (const [index, command] of commands.entries()) {
      await before?.(one, index)
      if ((await one.ran(command, output(index))).includes('[repeat]')) found.push(index + 1)
    }
    return found
  }
  const times = (count, ...commands) => Array(count).fill(commands).flat()

  test('is paused once, at its fourth round', async () => {
    expect(await paused(times(8, 'grep -n tax a.js'))).toEqual([4])
    expect(await paused(times(5, 'cat a.js', 'node a.js'))).toEqual([7])
  })

  test('is not seen in a silent step that gets further each time', async () =>
    expect(await paused(times(5, 'git reset -q HEAD~'), { output: () => '' })).toEqual([]))

  test.each(['sleep 5; ls out', 'gh pr checks 7', 'tail -3 build.log', 'curl -s localhost:3000/health'])(
    'is not seen in waiting with %j',
    async (command) => expect(await paused(times(5, command))).toEqual([]),
  )

  test.each([
    ['the result changes', { output: (index) => `${index}` }],
    [
      'the person asks again',
      { before: (one, index) => index === 2 && one.hook('UserPromptSubmit', { prompt: 'Again.' }) },
    ],
    [
      'a job is running',
      { before: (one, index) => !index && one.ran('./export.sh', 'Command running in background with ID: b1') },
    ],
    ['the gate is off', { config: { gates: { loops: 'off' } } }],
  ])('is not seen when %s', async (_, how) => expect(await paused(times(5, 'cargo check'), how)).toEqual([]))
})
