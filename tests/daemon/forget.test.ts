import { existsSync, mkdirSync, rmSync } from 'node:fs'
import { connect } from '@lancedb/lancedb'
import { expect, test } from 'vitest'
import { observationFrom } from '../../observer/from-report.js'
import { reduce } from '../../session/reduce.js'
import { NEW_SESSION } from '../../session/state.js'
import { Store } from '../../store/store.js'
import { bash, decisionOf, failedBash, manyCalls, teachWrongFlag, WRONG_FLAG } from '../support/calls.js'
import { sandbox } from '../support/sandbox.js'

const MARKER = 'zebracrossing'
const PRIVATE = failedBash(`${MARKER} --launch`, `bash: ${MARKER}: command not found`, { id: 'private' })
const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString()
const ids = async (box) => (await box.exported()).map(({ id }) => id).sort()

async function rowCounts(box) {
  const database = await connect(box.paths.tables)
  return Promise.all((await database.tableNames()).map(async (name) => (await database.openTable(name)).countRows()))
}

test('a forgotten call leaves the journal, the lessons, the tables and the disk, and nothing brings it back', async () => {
  const box = sandbox({ embeddings: true })
  await box.start()
  await box.client.post('/import', { reports: manyCalls(200) })
  await box.before(PRIVATE.parameters.command, { tool_use_id: 'private' })
  await box.observe(PRIVATE)
  await box.indexed()
  const backup = box.write('backup.jsonl', (await box.cli(['export'])).stdout)
  await box.cli(['stop'])
  expect(box.filesHolding(MARKER)).toContain(box.paths.journal)
  expect(await rowCounts(box)).toEqual([402, 202])

  expect(await box.json(['forget', 'private'])).toEqual({ forgotten: 1 })
  expect(box.filesHolding(MARKER)).toEqual([])
  expect(await rowCounts(box)).toEqual([400, 200])
  expect((await box.client.post('/assess', { ...PRIVATE, cwd: box.project })).riskLevel).toBe('LOW')

  await box.json(['import', backup])
  await box.observe(PRIVATE)
  await box.json(['reindex'])
  await box.cli(['stop'])
  expect(box.filesHolding(MARKER)).toEqual([])
  expect(await ids(box)).toHaveLength(200)
})

test.each([[['private']], [['--project', 'shop']]])(
  'after `forget %s`, a flag in a backup does not bring its call back',
  async (target) => {
    const box = sandbox()
    await box.start()
    await box.observe({ ...PRIVATE, project: 'shop' })
    await box.json(['flag', 'private'])
    const backup = box.write('backup.jsonl', (await box.cli(['export', '--all'])).stdout)
    await box.json(['forget', ...target])
    expect(await box.json(['import', backup])).toMatchObject({ added: 0, skipped: 2 })
    expect(box.filesHolding(MARKER)).toEqual([])
    expect(await box.json(['forget', ...target])).toEqual({ forgotten: 0 })
  },
)

test('a call is hidden once its forget is journaled, though the erasure fails and the daemon is killed', async () => {
  const box = sandbox()
  const { pid } = await box.start()
  await box.observe(bash('ls', { id: 'kept' }))
  await box.observe(PRIVATE)
  await box.indexed()
  const served = async () => {
    const answers = [
      box.client.get('/observations/private').catch(({ status }) => status),
      box.client.post('/search', { query: 'launch' }),
      box.client.get('/lessons', { all: true }),
      box.exported(),
    ]
    return (await Promise.all(answers)).map((answer) => JSON.stringify(answer).includes(MARKER))
  }
  expect(await served()).toEqual([true, true, true, true])

  // A folder in the place of the journal's copy stops the rewrite.
  mkdirSync(`${box.paths.journal}.new`)
  expect((await box.cli(['forget', 'private'])).code).toBe(1)
  expect(await served()).toEqual([false, false, false, false])
  process.kill(pid, 'SIGKILL')
  rmSync(`${box.paths.journal}.new`, { recursive: true })
  expect(box.filesHolding(MARKER)).toContain(box.paths.journal)
  const reader = await Store.open(box.paths, 'read')
  expect([reader.observation('private'), reader.catalog.observations]).toEqual([undefined, 1])
  reader.journal.close()

  await box.start()
  expect(await served()).toEqual([false, false, false, false])
  await expect.poll(() => box.filesHolding(MARKER)).toEqual([])
})

test('an identical call that was not forgotten is still found', async () => {
  const box = sandbox({ embeddings: true })
  await box.start()
  await box.observe(bash('make dist', { id: 'first', output: MARKER }))
  await box.observe(bash('make dist', { id: 'second', output: 'built' }))
  await box.indexed()
  await box.json(['forget', 'first'])
  await box.indexed()
  expect((await box.client.post('/search', { query: 'make dist' })).results).toMatchObject([{ id: 'second', count: 1 }])
  expect(box.filesHolding(MARKER)).toEqual([])
})

test('forgetting a lesson erases its evidence', async () => {
  const box = sandbox()
  await box.start()
  for (let index = 0; index < 30; index++) await box.observe(failedBash(WRONG_FLAG.command, WRONG_FLAG.error))
  await teachWrongFlag(box)
  const { patterns } = await box.json(['check', WRONG_FLAG.command])
  expect(await box.json(['forget', patterns[0].id])).toEqual({ forgotten: 31 })
  expect(await ids(box)).toEqual(['right'])
})

test('a lesson takes exactly the calls of its dry run: failed, refused and paused ones', async () => {
  const box = sandbox()
  await box.start()
  const command = (number) => `gh pr diff ${number} --stat`
  await teachWrongFlag(box)
  await box.observe(failedBash(command('private-2'), WRONG_FLAG.error, { session_id: 'other' }))
  for (const session_id of ['a', 'b', 'c'])
    await box.observe(failedBash('make private-sync', 'Error 7', { session_id }))
  await box.observe(bash('make private-sync', { outcome: 'REFUSED', output: '' }))
  expect(decisionOf(await box.before(command('private-4')))).toBe('deny')
  await box.observe(bash('make deploy', { id: 'unrelated', outcome: 'REFUSED', output: 'never' }))
  for (const [asked, calls] of [
    [WRONG_FLAG.command, 3],
    ['make private-sync', 4],
  ]) {
    const { patterns } = await box.client.post('/assess', bash(asked, { cwd: box.project }))
    const request = { ids: [patterns[0].id] }
    expect(await box.client.post('/forget/plan', request)).toMatchObject({ calls })
    expect(await box.client.post('/forget', request)).toEqual({ forgotten: calls })
  }
  expect((await ids(box)).sort()).toEqual(['right', 'unrelated'])
  expect([...box.filesHolding('--stat'), ...box.filesHolding('private-')]).toEqual([])
})

test('the call that showed a cure takes with it the calls that were paused with its fix', async () => {
  const box = sandbox()
  await box.start()
  await teachWrongFlag(box)
  expect(decisionOf(await box.before('gh pr diff 4 --stat'))).toBe('deny')
  const pauses = async () => (await box.exported('--all')).filter(({ data }) => data?.advice?.fix)
  expect(await pauses()).toMatchObject([{ data: { advice: { fix: { summary: 'gh pr diff 4 --name-only' } } } }])
  expect(await box.client.post('/forget/plan', { ids: ['right'] })).toMatchObject({ calls: 2 })
  expect(await box.client.post('/forget', { ids: ['right'] })).toEqual({ forgotten: 2 })
  expect(await ids(box)).toEqual(['wrong'])
  expect(box.filesHolding('--name-only')).toEqual([])
})

test('a cure that is forgotten by age leaves no fix in a later pause', async () => {
  const box = sandbox()
  await box.start()
  await teachWrongFlag(box)
  const before = new Date(Date.now() + 1).toISOString()
  await expect.poll(() => new Date().toISOString() > before).toBe(true)
  expect(decisionOf(await box.before('gh pr diff 4 --stat'))).toBe('deny')
  await expect.poll(() => box.filesHolding('4 --name-only')).not.toEqual([])
  expect(await box.client.post('/forget/plan', { before })).toMatchObject({ calls: 3 })
  expect(await box.client.post('/forget', { before })).toEqual({ forgotten: 3 })
  expect(box.filesHolding('--name-only')).toEqual([])
})

test('a call takes with it the claims that it decided, also those that name no evidence', async () => {
  const box = sandbox()
  await box.start()
  const red = (name, session_id) =>
    failedBash(`pytest tests/${name}.py`, '=== 1 failed in 0.1s ===', { id: name, session_id })
  for (const [name, session_id] of [
    ['private_cart', 's1'],
    ['stock', 's2'],
  ]) {
    await box.observe(red(name, session_id))
    await box.hook('Stop', { session_id, last_assistant_message: 'All tests pass.' })
  }
  const claims = async () => (await box.exported('--all')).filter(({ data }) => data?.tool === 'Stop')
  const [{ at, data }] = await claims()
  const verdicts = data.verdicts.map(({ evidence, ...verdict }) => verdict)
  await box.client.post('/import', { records: [{ type: 'decision', at, data: { ...data, id: 'old', verdicts } }] })
  expect(await box.client.post('/forget/plan', { ids: ['private_cart'] })).toMatchObject({ calls: 1, claims: 2 })
  expect(await box.client.post('/forget', { ids: ['private_cart'] })).toEqual({ forgotten: 1 })
  expect(await claims()).toMatchObject([{ data: { session_id: 's2' } }])
  expect(box.filesHolding('tests/private_cart')).toEqual([])
})

test('by project and by age, and later calls are recorded as before', async () => {
  const box = sandbox()
  await box.start()
  for (const project of ['shop', 'blog']) {
    for (const days of [1, 100])
      await box.observe(bash('ls', { id: `${project}-${days}`, project, timestamp: daysAgo(days) }))
  }
  await box.json(['forget', '--older-than', '30d'])
  expect(await ids(box)).toEqual(['blog-1', 'shop-1'])
  await box.json(['forget', '--project', 'shop'])
  await box.observe(bash('ls', { id: 'shop-old', project: 'shop', timestamp: daysAgo(2) }))
  await box.observe(bash('ls', { id: 'shop-new', project: 'shop' }))
  expect(await ids(box)).toEqual(['blog-1', 'shop-new'])
})

test('an unknown id or project, or no target, is an error that erases nothing', async () => {
  const box = sandbox()
  await box.start()
  await box.observe(PRIVATE)
  for (const args of [['private', 'mistyped'], ['--project', 'mistyped'], [], ['--older-than', 'soon']]) {
    expect(await box.cli(['forget', ...args])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^advisor: .+\n$/),
    })
  }
  expect(await ids(box)).toEqual(['private'])
})

test('what was forgotten travels with `export --all`', async () => {
  const [old, moved] = [sandbox(), sandbox()]
  await old.start()
  await teachWrongFlag(old)
  await old.observe(PRIVATE)
  const early = old.write('early.jsonl', (await old.cli(['export'])).stdout)
  await old.json(['forget', 'private'])
  await moved.json(['import', old.write('all.jsonl', (await old.cli(['export', '--all'])).stdout)])
  await moved.json(['import', early])
  expect(await moved.exported()).toEqual(await old.exported())
})

const backupOf = async (box) => box.write('backup.jsonl', (await box.cli(['export', '--all'])).stdout)
const aged = (days) => bash('ls', { id: `aged-${days}`, project: 'shop', outcome: 'SUCCESS', timestamp: daysAgo(days) })

async function holding(...ages) {
  const box = sandbox()
  await box.start()
  await box.client.post('/import', { reports: ages.map(aged) })
  return box
}

async function retainFor(box, retentionDays) {
  await box.cli(['stop'])
  box.configure({ retentionDays })
  await expect.poll(() => box.exported('--all')).toContainEqual(expect.objectContaining({ type: 'forgotten' }))
}

test.each([
  ['retention', (box) => retainFor(box, 30), 0],
  ['age', (box) => box.json(['forget', '--older-than', '30d']), 1],
  ['project', (box) => box.json(['forget', '--project', 'shop', '--older-than', '30d']), 1],
])("another store's cut-off by %s neither erases nor refuses this one's calls", async (_, cutOff, spared) => {
  const [source, target] = [await holding(100, 1), await holding(100, 60)]
  await cutOff(source)
  const backup = await backupOf(source)
  expect((await target.cli(['import', backup])).stdout).toMatch(/^Imported 1 call .* cut-offs do not apply here/)
  expect(await target.json(['import', backup])).toMatchObject({ added: 0, known: 1, erased: 0, spared })
  expect(await target.client.post('/import', { reports: [aged(70)] })).toMatchObject({ added: 1 })
  // The next erasure applies every tombstone that the store has.
  await target.json(['forget', 'aged-1'])
  expect(await ids(target)).toEqual(['aged-100', 'aged-60', 'aged-70'])
})

test('a call that another store forgot by its id is erased, and the import says so', async () => {
  const [source, target] = [await holding(100), await holding(100, 60)]
  await source.json(['forget', 'aged-100'])
  expect((await target.cli(['import', await backupOf(source)])).stdout).toMatch(/^Imported 0 calls .* Erased 1 call /)
  expect(await ids(target)).toEqual(['aged-60'])
})

test('retention refuses old calls only while it is set', async () => {
  const box = await holding(100)
  await retainFor(box, 30)
  expect(await box.client.post('/import', { reports: [aged(60)] })).toMatchObject({ added: 0, skipped: 1 })
  box.configure({})
  await box.client.post('/import', { reports: [aged(100), aged(60), aged(1)] })
  await box.json(['forget', 'aged-1'])
  expect(await ids(box)).toEqual(['aged-100', 'aged-60'])
})

test('the retention setting erases what has expired', async () => {
  const box = sandbox()
  await box.start()
  await box.observe({ ...PRIVATE, timestamp: daysAgo(40) })
  await box.observe(bash('ls', { id: 'recent', timestamp: daysAgo(20) }))
  await box.cli(['stop'])
  box.configure({ retentionDays: 30 })
  await expect.poll(() => ids(box)).toEqual(['recent'])
  await expect.poll(() => existsSync(box.paths.erasing)).toBe(false)
  expect(box.filesHolding(MARKER)).toEqual([])
})

test.each([
  ['its own file', (box) => box.write('.advisor/config.json', { record: false })],
  ["the user's list", (box) => box.configure({ ignoreProjects: [box.project] })],
  ["the user's list, from their home", (box) => box.configure({ ignoreProjects: ['~/../shop/'] })],
])('a project that opts out by %s leaves no trace, with the daemon down or up', async (_, optOut) => {
  const box = sandbox()
  optOut(box)
  const failure = { tool_name: 'Bash', tool_input: PRIVATE.parameters, tool_use_id: 'private', error: PRIVATE.output }
  await box.hook('PostToolUseFailure', failure)
  await box.start()
  await box.before(PRIVATE.parameters.command)
  await box.hook('PostToolUseFailure', failure)
  await box.observe(PRIVATE)
  await box.client.post('/import', { reports: [{ ...PRIVATE, cwd: box.project }] })
  await box.observe(bash('ls', { id: 'elsewhere', cwd: box.userHome }))
  expect(await ids(box)).toEqual(['elsewhere'])
  expect(box.filesHolding(MARKER)).toEqual([])
})

test("a forgotten call's program is gone from its session, also after a new turn", () => {
  const call = observationFrom({ ...bash('jq . a.json'), id: 'c1', project: 'shop', outcome: 'SUCCESS' })
  const ran = reduce(NEW_SESSION, { type: 'finished', call, amended: false, checks: [] })
  const later = reduce(ran, { type: 'said', said: { newTurn: true } })
  expect(JSON.stringify(later)).toContain('jq')
  expect(JSON.stringify(reduce(later, { type: 'forgotten', isGone: (id) => id === 'c1' }))).not.toContain('jq')
})
