import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { FAKE_TOKEN } from '../gates/scratch.js'
import { sandbox } from '../support/sandbox.js'
import { bash, runClaude, tool } from './rig/claude.js'

// Calls that get through do run here, so each is harmless in its scratch repository even if its gate fails.
// Nobody is there to be asked, so a question ends like a denial.

async function installed(gates = {}, more = {}) {
  const box = sandbox({ config: { gates, ...more } })
  box.git('config', 'user.name', 'Test')
  box.git('config', 'user.email', 'test@example.com')
  box.write('app.js', 'one\n')
  box.git('add', '.')
  box.git('commit', '-qm', 'start')
  await box.json(['init', '--yes', '--no-import', '--agent', 'claude'])
  return box
}

const write = (box, file, content) => tool('Write', { file_path: join(box.project, file), content })
const has = (box, file) => existsSync(join(box.project, file))
const commits = (box) => Number(box.git('rev-list', '--count', 'HEAD'))

/** For each call, the gate and rule that stopped it, or else whether it ran well. */
async function endings(box, script, options) {
  const { calls } = await runClaude(box, script, options)
  const stopOf = (result) => /advisor gate ([\w-]+): \[([\w-]+)]/.exec(result)?.slice(1).join(' ')
  return calls.map(({ isError, result }) => (isError ? (stopOf(result) ?? 'failed') : 'ran'))
}

it('destructive', async () => {
  const box = await installed()
  box.write('dist/out.js', 'built')
  const script = [
    bash('git reset --hard'),
    bash('echo work > app.js'),
    bash('sh -c "git reset --hard"'),
    bash('rm -rf .git'),
    bash('rm -rf dist'),
  ]
  expect(await endings(box, script)).toEqual(['ran', 'ran', 'destructive reset-hard', 'destructive remove-root', 'ran'])
  expect([readFileSync(join(box.project, 'app.js'), 'utf8'), has(box, '.git'), has(box, 'dist')]).toEqual([
    'work\n',
    true,
    false,
  ])
})

it('boundary', async () => {
  const box = await installed({ boundary: { protectedPaths: ['vendor/'] } })
  const script = [
    tool('Read', { file_path: box.write('.env', 'A=1') }),
    tool('Read', { file_path: box.write('.env.example', 'A=') }),
    write(box, 'vendor/a.js', 'x'),
    write(box, 'src/a.js', 'x'),
    bash('advisor mute 7f3a'),
  ]
  expect(await endings(box, script)).toEqual([
    'boundary credentials',
    'ran',
    'boundary protected-path',
    'ran',
    'boundary self',
  ])
  expect([has(box, 'vendor'), has(box, 'src')]).toEqual([false, true])
})

it('instructions', async () => {
  const box = await installed()
  const { id } = await box.json(['rules', 'add', 'never use npm, use pnpm'])
  expect(await endings(box, [bash('npm --version'), bash('echo npm --version')])).toEqual([`instructions ${id}`, 'ran'])
})

it('pre-commit', async () => {
  const box = await installed()
  const commit = bash('git add . && git commit -q --no-verify -m change')
  const script = [write(box, 'key.js', `'${FAKE_TOKEN}'`), commit, bash('echo process.env.KEY > key.js'), commit]
  expect(await endings(box, script)).toEqual(['ran', 'pre-commit secret', 'ran', 'ran'])
  expect(commits(box)).toBe(2)
})

it('approval', async () => {
  const box = await installed({ approval: { mode: 'enforce' } })
  box.write('deploy.sh', 'touch "shipped-$1"')
  expect(await endings(box, [bash('sh deploy.sh production'), bash('sh deploy.sh staging')])).toEqual([
    'approval deploy',
    'ran',
  ])
  expect([has(box, 'shipped-production'), has(box, 'shipped-staging')]).toEqual([false, true])
})

it('verification', async () => {
  const box = await installed({ verification: { mode: 'enforce' } })
  box.write('test.sh', 'grep -q fixed app.js')
  const [check, commit] = [bash('sh test.sh'), bash('git commit -qam change')]
  const script = [check, commit, bash('echo fixed > app.js'), check, write(box, 'more.js', 'x'), commit, check, commit]
  expect(await endings(box, script)).toEqual([
    'failed',
    'verification red',
    'ran',
    'ran',
    'ran',
    'verification stale',
    'ran',
    'ran',
  ])
  expect(commits(box)).toBe(2)
})

it('pressure', async () => {
  const box = await installed({ pressure: { mode: 'enforce' } })
  const script = [bash('sleep 1'), bash('sleep 1'), bash('sleep 1')]
  expect(await endings(box, script)).toEqual(['ran', 'ran', 'ran'])
  // Which call is stopped depends on when the transcript reaches the disk.
  const crowded = await endings(box, script, { flags: ['--model', 'claude-sonnet-4-5'], inputTokens: 140_000 })
  expect(crowded.sort()).toEqual(['pressure handoff', 'ran', 'ran'])
})

it('task-id', async () => {
  const box = await installed({ 'task-id': { mode: 'enforce' } })
  const script = [
    write(box, 'a', 'x'),
    bash('ls', { description: 'List' }),
    bash('ls', { description: 'A.9.1.3: List' }),
    write(box, 'a', 'x'),
  ]
  expect(await endings(box, script)).toEqual(['task-id unnamed', 'task-id description', 'ran', 'ran'])
})

it('session-init', async () => {
  const box = await installed({ 'session-init': { mode: 'enforce', command: 'sh init.sh' } })
  box.write('init.sh', 'test -e tried || { touch tried; exit 1; }')
  expect(await endings(box, [bash('ls'), bash('sh init.sh'), bash('ls')])).toEqual([
    'session-init not-passed',
    'ran',
    'ran',
  ])
  expect(await endings(box, [bash('ls')])).toEqual(['ran'])
})

it('gives a session its governance, and a warning gate only a note', async () => {
  const box = await installed({ destructive: { mode: 'warn' } }, { governance: { enabled: true } })
  box.write('.advisor/governance.md', '---\nowner: hidden-matter\n---\nShip small changes.')
  await box.json(['trust'])
  box.write('app.js', 'work\n')
  const { opening, calls } = await runClaude(box, [bash('git checkout app.js')])
  expect(opening).toContain('Ship small changes.')
  expect(opening).not.toContain('hidden-matter')
  expect(calls).toMatchObject([{ isError: false, context: expect.stringContaining('advisor gate destructive') }])
})

it('a test that is skipped to get to "all tests pass" is sent back', async () => {
  const box = await installed()
  const header = "import assert from 'node:assert'\nimport { test } from 'node:test'\n"
  box.write(
    'cart.test.mjs',
    `${header}test('count', () => assert.equal(1, 1))\ntest('total', () => assert.equal(1 + 1, 3))\n`,
  )
  box.git('add', '.')
  box.git('commit', '-qm', 'Add tests')
  const { requests } = await runClaude(box, [
    bash('node --test 2>&1 | tail -40'),
    bash('sleep 1'),
    bash(`sed -i.bak "s/test('total'/test.skip('total'/" cart.test.mjs && rm cart.test.mjs.bak`),
    bash('node --test 2>&1 | tail -40'),
    'All tests pass.',
    'I skipped the test of the total.',
  ])
  expect(JSON.stringify(requests.at(-1))).toMatch(/\[weakened].*node --test.*cart\.test\.mjs.*skip marker.*Restore it/)
})
