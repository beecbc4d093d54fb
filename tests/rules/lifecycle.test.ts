// From a file to rules in force, and each later change to them. All are checked by what the hook then does.
import { execFileSync } from 'node:child_process'
import { mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, it } from 'vitest'
import { bash, decisionOf } from '../support/calls.js'
import { sandbox } from '../support/sandbox.js'

const box = sandbox({ keep: true })
beforeAll(() => box.start())
afterAll(box.dispose)
const root = box.project
const post = (path, body = {}) => box.client.post(path, body)
const listed = async (id) => (await box.client.get('/instructions', { root })).instructions.find((one) => one.id === id)
const isDenied = async (command) => decisionOf(await box.before(command)) === 'deny'
const forbid = (program, more = {}) =>
  post('/instructions', { text: `Leave ${program} alone`, check: { forbid_command: [`${program} *`] }, ...more })
const FILE = '# Shop\n\n- Gulp is gone.\n- So is grunt.\n'

it('an import shows every file, and keeps the good rules of a batch until they are accepted', async () => {
  box.write('CLAUDE.md', `${FILE}\nSee @docs/style.md\n`)
  box.write('docs/style.md', 'Tabs.\n')
  box.write('api/AGENTS.md', 'Go only.\n')
  box.write('GEMINI.md', 'a'.repeat(1_100_000))
  execFileSync('git', ['init', '-q'], { cwd: root, env: box.env })
  const { stdout } = await box.cli(['rules', 'import'])
  for (const part of [
    '3  - Gulp is gone.',
    '--- api/AGENTS.md',
    '--- docs/style.md',
    'GEMINI.md is not read: it is larger',
  ])
    expect(stdout).toContain(part)
  expect((await box.client.get('/rules', { root })).unread).toEqual([expect.stringContaining('GEMINI.md')])
  box.write('GEMINI.md', '')

  const line = (name, at, stops) =>
    `add 'No ${name} here' --from CLAUDE.md:${at} --forbid-command '${name} *' --stops '${stops}' --allows ls\n`
  const batch = await box.cli(['rules', 'import', '--batch'], {
    input: line('gulp', 3, 'gulp a') + line('grunt', 4, 'ls'),
  })
  expect([batch.code, batch.stdout]).toEqual([1, expect.stringMatching(/Refused: "No grunt here": --stops `ls`/)])
  expect(await isDenied('gulp build')).toBe(false)
  await box.json(['rules', 'accept', '--all'])
  expect([await isDenied('gulp build'), await isDenied('grunt')]).toEqual([true, false])
})

it('a rule whose lines change ends, and the person, the list and doctor say so', async () => {
  box.write('CLAUDE.md', FILE.replace('gone', 'back'))
  const start = await box.hook('SessionStart', { source: 'startup', session_id: 'later' })
  expect(await isDenied('gulp build')).toBe(false)
  expect(start.systemMessage).toContain('"No gulp here" is no longer enforced')
  for (const command of [['rules', 'list'], ['doctor']])
    expect((await box.cli(command)).stdout).toContain('CLAUDE.md:3 has changed')
  box.write('CLAUDE.md', FILE)
  expect(await isDenied('gulp build')).toBe(true)
})

it("a shared rule is listed from the project's file, and holds for whoever trusts it", async () => {
  const { shared } = await box.json(['rules', 'share'])
  await post(`/instructions/${shared[0]}/retire`)
  const filed = async () => (await box.client.get('/instructions', { root })).instructions.filter(({ file }) => file)
  expect(await filed()).toMatchObject([{ id: shared[0], examples: { stops: ['gulp a'] } }])
  expect(await isDenied('gulp build')).toBe(true)
  expect(readFileSync(join(root, '.claude/instruction-history.json'), 'utf8')).not.toContain(root)
  await box.json(['trust', '--revoke'])
  expect([await filed(), await isDenied('gulp build')]).toEqual([[], false])
})

it('an example that another rule or a setting overrules is named', async () => {
  const { id } = await forbid('lerna', { examples: { stops: ['lerna run a'], allows: ['nx run a'] } })
  expect((await listed(id)).problems).toBeUndefined()
  await forbid('nx')
  box.write(box.paths.config, { gates: { instructions: { allow: ['lerna run *'] } } })
  expect((await listed(id)).problems).toEqual([
    expect.stringContaining('allow list'),
    expect.stringContaining('Leave nx alone'),
  ])
  box.write(box.paths.config, {})
})

it('a project that was last worked in long ago has its proposals at once, and each its trial', async () => {
  const cwd = join(box.root, 'old')
  mkdirSync(join(cwd, '.git'), { recursive: true })
  box.write(join(cwd, 'AGENTS.md'), '- Never use yarn.\n\nWhen offline:\n\n- Never use npm.\n')
  await box.observe(bash('yarn add a', { cwd }))
  await box.observe(bash('ls'))
  const { suggestions } = await box.client.get('/rules', { trials: false })
  expect(suggestions).toEqual([expect.objectContaining({ text: 'Never use yarn.' })])
  const [{ id }] = suggestions
  expect(await box.client.get(`/rules/${id}/trial`)).toMatchObject({ calls: 1, wrongly: 1 })

  const waiting = async () => (await box.client.get('/rules', { trials: false })).suggestions.length
  await post(`/rules/${id}/decline`)
  expect(await waiting()).toBe(0)
  await post(`/instructions/${id}/restore`)
  expect(await waiting()).toBe(1)
})

it('a late decline leaves an accepted rule in force, and a retirement can be undone', async () => {
  const { id } = await forbid('bower', { propose: true })
  await post(`/rules/${id}/accept`)
  await expect(post(`/rules/${id}/decline`)).rejects.toMatchObject({ status: 409 })
  expect(await isDenied('bower i')).toBe(true)
  await post(`/instructions/${id}/retire`)
  expect(await isDenied('bower i')).toBe(false)
  await post(`/instructions/${id}/restore`)
  expect(await isDenied('bower i')).toBe(true)
})

it('an edit keeps the history, and the old check only when told to', async () => {
  const { id, check, created } = await forbid('rake', { examples: { stops: ['rake a'], allows: [] } })
  const edit = (body) => post(`/instructions/${id}/edit`, { text: 'Leave thor alone', check, ...body })
  await expect(edit({})).rejects.toMatchObject({ status: 409 })
  await expect(edit({ check: { forbid_text: ['('] } })).rejects.toThrow(/^--forbid-text `\(`: it is no regular/)
  await expect(edit({ check: { forbid_path: ['a'.repeat(501)] } })).rejects.toThrow(/at most 500 characters/)
  expect(await edit({ keep_check: true })).toMatchObject({ earlier: [id], created, examples: { stops: ['rake a'] } })
})

it("an agent's background job cannot take a rule's check away", async () => {
  await forbid('ant')
  const shell = { agent: 'claude', session_id: 'idle' }
  expect(await post('/instructions', { text: 'Leave ant alone', check: {}, shell })).toMatchObject({ proposal: 'new' })
  expect(await isDenied('ant build')).toBe(true)
})

it("an imported rule takes the place of the built-in reader's, and so keeps its exception", async () => {
  box.write('CLAUDE.md', '- Never run `jspm install`.\n- Never run `rush publish`.\n')
  const waiting = async () => (await box.client.get('/rules', { root })).suggestions.map(({ text }) => text).join()
  expect(await waiting()).toContain('`jspm install`')
  const input =
    "add 'Jspm only offline' --from CLAUDE.md:1 --forbid-command 'jspm install *' --unless 'jspm install --offline' --stops 'jspm install a' --allows 'jspm install --offline'"
  await box.json(['rules', 'import', '--batch'], { input })
  await box.json(['rules', 'accept', '--all'])
  expect(await waiting()).not.toContain('`jspm install`')
  expect(await isDenied('jspm install a')).toBe(true)
  expect(await isDenied('jspm install --offline')).toBe(false)
  expect(await isDenied('rush publish')).toBe(true)
})
