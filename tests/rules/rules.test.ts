// Rules through the CLI and the installed hook, checked by what they stop.
import { join } from 'node:path'
import { afterAll, describe, expect, it } from 'vitest'
import { bash, contextOf, decisionOf, reasonOf } from '../support/calls.js'
import { sandbox } from '../support/sandbox.js'

const use = (tool_name, tool_input) => ({ tool_name, tool_input })
const write = (file_path, content) => use('Write', { file_path, content })
const isStopped = async (box, call, session_id = 's1') =>
  decisionOf(await box.before(call, { session_id, ...(call.tool_name && call) })) === 'deny'

describe('a rule', () => {
  const box = sandbox({ keep: true })
  afterAll(box.dispose)
  const at = (file) => join(box.project, file)

  it.each([
    [['Add with pnpm', '--forbid-command', 'npm install *'], 'cd a && env A=1 npm install zod', 'npm test'],
    [['Leave dist alone', '--forbid-path', 'dist/'], 'echo a > dist/a.js', 'cat dist/a.js'],
    [
      ['No any', '--forbid-text', ':\\s*any\\b', '--in', '*.ts'],
      write(at('a.ts'), 'let a: any'),
      write(at('a.md'), 'a: any'),
    ],
    [
      ['No robots', '--forbid-message', '(?i)co-authored-by'],
      'git commit -m "a\n\nCo-Authored-By: b"',
      'git commit -m a',
    ],
    [['Name a ticket', '--require-message', 'SHOP-\\d+'], 'git commit -m a', 'git commit -m "SHOP-1 a"'],
    [
      ['No logs', '--forbid-text', 'console\\.log'],
      "sed -i 's/one/console.log(1)/' a.js",
      "sed -i 's/console\\.log(1)/console.log(2)/' a.js",
    ],
    [['never commit or push without asking'], 'git push', 'git status'],
    [['never touch git'], 'git commit -m x', 'ls .github'],
    [['never bypass git hooks'], 'git -c core.hooksPath=/dev/null commit -m x', 'git commit -m x'],
    [["don't use --no-verify"], 'HUSKY=0 git commit -m x', 'git commit -m "no --no-verify"'],
    [['never use 2>/dev/null'], 'make 2>/dev/null', 'make 2>&1'],
    [['**Never run `docker build`**'], 'docker build .', 'docker ps'],
    [['The legacy/ folder is off limits'], write(at('legacy/a.js'), ''), write(at('src/a.js'), '')],
  ])('%j stops one call and passes another, until it is retired', async (words, stopped, passed) => {
    const objects = async (call) => decisionOf(await box.before(call, call.tool_name && call)) !== undefined
    const { id } = await box.json(['rules', 'add', ...words])
    expect([await objects(stopped), await objects(passed)]).toEqual([true, false])
    await box.client.post(`/instructions/${id}/retire`)
    expect(await objects(stopped)).toBe(false)
  })

  it('can require a step first, which has to have worked', async () => {
    await box.json(['rules', 'add', 'Verify first', '--before', 'make release *', '--require', 'make verify'])
    const session_id = 'steps'
    expect(await isStopped(box, 'make release', session_id)).toBe(true)
    await box.observe(bash('make verify', { session_id, outcome: 'FAILURE', output: 'Exit code 2' }))
    expect(await isStopped(box, 'make release', session_id)).toBe(true)
    await box.observe(bash('make verify', { session_id }))
    expect(await isStopped(box, 'make release', session_id)).toBe(false)
  })

  it('can remind at a given moment, once', async () => {
    await box.json(['rules', 'add', 'Update the changelog', '--before', 'make tag *'])
    expect(reasonOf(await box.before('make tag'))).toContain('Update the changelog')
    expect(await isStopped(box, 'make tag')).toBe(false)
  })

  it('shows what it would have stopped, and with --dry-run adds nothing', async () => {
    await box.observe(bash('yarn add zod'))
    const { stdout } = await box.cli(['rules', 'add', 'Never use yarn', '--dry-run'])
    expect(stdout).toMatch(/would have stopped 1.*yarn add zod/s)
    expect(await isStopped(box, 'yarn add zod')).toBe(false)
  })

  it('reports no check that does not mean it', async () => {
    expect((await box.json(['rules', 'add', 'Do NOT use `null`'])).checks).toEqual([])
  })

  it.each(['(', '(?=a)b', '(a)\\1'])('with the pattern %s is refused', async (pattern) => {
    const { code, stderr } = await box.cli(['rules', 'add', 'No odd text', '--forbid-text', pattern])
    expect([code > 0, stderr]).toEqual([true, expect.stringContaining('forbid-text')])
  })

  it('cannot hang a hook with a pattern that backtracks', async () => {
    await box.json(['rules', 'add', 'No runs of a', '--forbid-text', '^(a+)+$'])
    expect(await isStopped(box, write(at('a.txt'), `${'a'.repeat(5000)}!`))).toBe(false)
    expect(await isStopped(box, write(at('a.txt'), 'aaa'))).toBe(true)
  })

  it.each([
    ['SessionStart', { source: 'startup' }],
    ['SessionStart', { source: 'compact' }],
    ['SubagentStart', { agent_id: 'a1', agent_type: 'Explore' }],
  ])('without a check is told at %s %j', async (event, fields) => {
    await box.json(['rules', 'add', 'Keep answers short'])
    expect(contextOf(await box.hook(event, { session_id: 'fresh', ...fields }))).toContain('Keep answers short')
  })
})

it('a rule that does not fit in the briefing is given once, when a prompt bears on it', async () => {
  const box = sandbox({ embeddings: true })
  await box.start()
  const add = (text) => box.client.post('/instructions', { text, check: {} })
  const refunds = 'Refunds are paid back to the original credit card'
  await add(refunds)
  for (let n = 0; n < 80; n++)
    await add(
      `Icon number ${n} in the toolbar is drawn with rounded corners and a thin grey outline, as the style sheet says`,
    )
  await expect.poll(async () => (await box.client.get('/status')).model).toBe('ready')
  expect(contextOf(await box.hook('SessionStart', { source: 'startup' }))).not.toContain(refunds)
  const ask = async () =>
    contextOf(await box.hook('UserPromptSubmit', { prompt: 'Implement refunds to credit cards' })) ?? ''
  await expect.poll(ask).toContain(refunds)
  expect(await ask()).not.toContain(refunds)
})

it('proposals come from CLAUDE.md and from transcripts, init counts them, and none is in force until accepted', async () => {
  const box = sandbox()
  box.write('CLAUDE.md', '# Shop\n\nA web shop.\n\n-\u00a0**Never**\u00a0use yarn.\n')
  const typed = { type: 'user', sessionId: 'old', uuid: 'u1', cwd: box.project, timestamp: new Date().toISOString() }
  const message = { role: 'user', content: 'Mend the pelican. Never run docker build.' }
  box.write(join(box.userHome, '.claude/projects/shop/old.jsonl'), `${JSON.stringify({ ...typed, message })}\n`)
  expect((await box.cli(['init', '--yes', '--agent', 'claude'])).stdout).toContain('2 proposed rules wait')
  const { suggestions } = await box.json(['rules', 'suggest'])
  expect(suggestions.map(({ source }) => source).sort()).toEqual(['file', 'transcript'])
  const stops = async () => [await isStopped(box, 'yarn add a'), await isStopped(box, 'docker build .')]
  expect(await stops()).toEqual([false, false])
  await box.json(['rules', 'accept', ...suggestions.map(({ id }) => id)])
  expect(await stops()).toEqual([true, true])
  expect(box.filesHolding('pelican')).toEqual([])
})
