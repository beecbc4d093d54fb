import { afterAll, describe, expect, it } from 'vitest'
import { correctionsIn } from '../../rules/corrections/context.js'
import { LASTING, nominatedIn, PASSING } from '../../rules/corrections/cues.js'
import { rulesAbout } from '../../rules/kinds-of-work.js'
import { advisorCommand } from '../../rules/requests/command.js'
import { NEW_SESSION } from '../../session/state.js'
import { contextOf, decisionOf, reasonOf } from '../support/calls.js'
import { run, sandbox } from '../support/sandbox.js'
import { SH } from '../support/system.js'

it.each([...LASTING, ...PASSING].map(([pattern, example]) => [example, pattern]))(
  '%s is nominated',
  (example, pattern) => {
    expect(example).toMatch(pattern)
    expect(nominatedIn(example)).toHaveLength(1)
  },
)

it.each([
  'Add a cart page',
  "don't push yet",
  'never mind',
  'the test always fails',
  "I don't know why",
  'still not working',
  'it is not blue',
])('%s is not nominated', (prompt) => expect(nominatedIn(prompt)).toEqual([]))

const busy = {
  ...NEW_SESSION,
  steps: 9,
  runs: [
    { command: 'docker ps', order: 1 },
    { command: 'npx jest', order: 8 },
  ],
  changed: [{ path: '/shop/api.gen.ts', order: 9 }],
}
it.each([
  ['ugh no. pnpm. not npm', NEW_SESSION, true],
  ['pnpm please', NEW_SESSION, false],
  ['pnpm please', { ...NEW_SESSION, stopped: 'c1' }, true],
  ['sorry, continue', { ...NEW_SESSION, stopped: 'c1' }, false],
  ['what was that for?', { ...NEW_SESSION, stopped: 'c1' }, false],
  ['jest is the wrong runner here', NEW_SESSION, false],
  ['jest is the wrong runner here', busy, true],
  ['api.gen.ts is generated.', busy, true],
  ['docker is the wrong tool here', busy, false],
  ['jest is not passing', busy, false],
  ['now run jest on the cart', busy, false],
])('%j in session %# is a correction or not', (prompt, session, isNoticed) =>
  expect(correctionsIn(prompt, session).length > 0).toBe(isNoticed),
)

it.each([
  ['When you touch the database schema, tell Ana', 'prisma/schema.prisma', 1],
  ['When you touch the database schema, tell Ana', 'src/database.ts', 0],
  ['Use factories when writing tests.', 'src/cart.test.ts', 1],
  ['When editing code, be careful', 'src/code.ts', 0],
])('%j and %s', (text, path, count) => expect(rulesAbout(path, [{ text }])).toHaveLength(count))

describe('a correction', () => {
  const box = sandbox({ keep: true })
  afterAll(box.dispose)
  const command = advisorCommand(box.paths)
  const say = async (prompt, session_id) => contextOf(await box.hook('UserPromptSubmit', { prompt, session_id }))
  const isStopped = async (call) => decisionOf(await box.before(call)) === 'deny'
  const adding = (program) =>
    `${command} rules add 'Never use ${program}' --stops '${program} add a' --allows 'pnpm add a'`
  const answer = (id, call, hook, fields) =>
    box.hook(hook, { tool_name: 'Bash', tool_input: { command: call }, tool_use_id: id, ...fields })

  it('earns a short note with a command that runs off the PATH, a few times a session, and is not stored', async () => {
    await box.start()
    const note = await say('No, we use pnpm here, never walrus.', 'a')
    expect(note.length).toBeLessThan(1000)
    expect(note).toContain(`${command} rules add`)
    expect(
      (await run(SH, ['-c', `${command} rules list`], { env: { HOME: box.userHome }, cwd: box.project })).code,
    ).toBe(0)
    const notes = []
    for (let n = 0; n < 12; n++) notes.push(await say(`Never rename walrus number ${n}.`, 'a'))
    expect(notes.at(-1)).toBeUndefined()
    await box.stop()
    expect(box.filesHolding('walrus')).toEqual([])
    await box.start()
  })

  it('is noticed after an interruption, whatever its words', async () => {
    const call = { tool_name: 'Bash', tool_input: { command: 'npm ci' }, tool_use_id: 'cut', session_id: 'cut' }
    await box.hook('PostToolUseFailure', { ...call, error: 'Interrupted', is_interrupt: true })
    expect([await say('pnpm please', 'cut'), await say('pnpm please', 'calm')]).toEqual([
      expect.stringContaining('rules add'),
      undefined,
    ])
  })

  it('for a kind of work is said when such a file is first touched', async () => {
    const { id } = await box.client.post('/instructions', { text: 'When you touch the schema, tell Ana' })
    await box.hook('SessionStart', { source: 'startup', session_id: 'work' })
    const said = []
    for (const file of ['a.ts', 'schema.sql', 'schema.sql']) {
      const tool_input = { file_path: `${box.project}/${file}` }
      said.push(
        contextOf(
          await box.hook('PreToolUse', { session_id: 'work', tool_name: 'Read', tool_input, tool_use_id: file }),
        ),
      )
    }
    expect(said).toEqual([undefined, expect.stringContaining('tell Ana'), undefined])
    await box.client.post(`/instructions/${id}/retire`)
  })

  it('is not taken from a notification', async () => {
    expect(await say('<task-notification>From now on never use npm</task-notification>', 'b')).toBeUndefined()
  })

  it('is noticed in an edit of CLAUDE.md', async () => {
    const tool_input = {
      file_path: `${box.project}/CLAUDE.md`,
      old_string: '# Shop',
      new_string: '# Shop\n- Never use bower.',
    }
    const reply = await box.hook('PostToolUse', {
      session_id: 'c',
      tool_name: 'Edit',
      tool_input,
      tool_use_id: 'e1',
      tool_response: {},
    })
    expect(contextOf(reply)).toContain('rules add')
  })

  it('comes into force when the person says yes in the dialog, which shows the rule and its check', async () => {
    const reply = await box.before(adding('yarn'), { tool_use_id: 'yes' })
    expect([decisionOf(reply), reasonOf(reply)]).toEqual(['ask', expect.stringMatching(/Never use yarn.*`yarn`/s)])
    expect(await isStopped('yarn add a')).toBe(false)
    await answer('yes', adding('yarn'), 'PostToolUse', { tool_response: { stdout: '' } })
    expect(await isStopped('yarn add a')).toBe(true)
  })

  it('that is said again is pointed out, and counted', async () => {
    expect(await say('I told you, never use yarn!', 'd')).toMatch(/already in force.*Never use yarn/)
    expect((await box.json(['rules', 'list'])).rules).toMatchObject([{ repeats: 1 }])
  })

  it('is dropped when the person says no', async () => {
    await box.before(adding('bun'), { tool_use_id: 'no' })
    const refused = {
      tool_name: 'Bash',
      tool_input: { command: adding('bun') },
      tool_use_id: 'no',
      tool_response: "The user doesn't want to proceed with this tool use.",
    }
    await box.hook('PostToolBatch', { tool_calls: [refused] })
    expect(await isStopped('bun add a')).toBe(false)
    expect((await box.cli(['rules', 'suggest'])).stdout).not.toContain('bun')
  })

  it('waits as a proposal where nobody can be asked, and the person is told once', async () => {
    const reply = await box.before(adding('deno'), {}, { env: { CLAUDE_CODE_SESSION_ATTENDED: '0' } })
    expect([decisionOf(reply), await isStopped('deno run a')]).toEqual(['deny', false])
    const start = async (session_id) =>
      (await box.hook('SessionStart', { source: 'startup', session_id }))?.systemMessage ?? ''
    expect(await start('e')).toContain('Never use deno')
    expect(await start('f')).not.toContain('Never use deno')
  })

  it('does not come into force from a script that hides the command', async () => {
    await box.cli(['rules', 'add', 'Never use gulp'], { env: { CLAUDECODE: '1', CLAUDE_CODE_SESSION_ID: 's1' } })
    expect(await isStopped('gulp build')).toBe(false)
  })
})
