import { connect } from '@lancedb/lancedb'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { bash, edit, failedBash, manyCalls } from '../support/calls.js'
import { sandbox } from '../support/sandbox.js'

const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString()
const QUOTED_PROJECT = `o'brien" OR 1=1 --\\`

const CALLS = [
  edit('/srv/shop/server.js', {
    id: 'server',
    outcome: 'FAILURE',
    error: 'SyntaxError: Unexpected token',
    context: { pressure_level: 'HIGH' },
  }),
  edit('/srv/shop/README.md', { id: 'readme' }),
  edit('/srv/shop/styles/button.css', { id: 'css', outcome: 'FAILURE', error: 'EACCES: permission denied' }),
  bash('git commit --no-verify -m wip', { id: 'no-verify' }),
  bash('git verify-tag v1', { id: 'verify-tag' }),
  bash('git push --no-verify-signatures', { id: 'longer-flag' }),
  bash('rm -r node_modules', { id: 'remove', session_id: 'cleanup' }),
  failedBash('psql -c "select 1"', 'could not connect to server: Connection refused', { id: 'psql' }),
  ...[3, 1, 2].map((day) =>
    bash('pnpm install', { id: `install-${day}`, timestamp: daysAgo(day), session_id: `day-${day}` }),
  ),
  failedBash('pnpm install', 'ERR_PNPM_OUTDATED_LOCKFILE', { id: 'install-failed' }),
  bash('terraform apply -var stage=1', { id: 'old-apply', timestamp: daysAgo(300) }),
  bash('terraform apply -var stage=2', { id: 'new-apply', timestamp: daysAgo(1) }),
  bash('ls', { id: 'quoted', project: QUOTED_PROJECT }),
  bash('git branch -d merged', { id: 'safe-delete' }),
  bash('git branch -D unmerged', { id: 'forced-delete' }),
  bash('git push --force', { id: 'force' }),
  bash('git log --oneline -5', { id: 'log' }),
  bash('uv run pytest -q', { id: 'pytest' }),
  failedBash('pytest', 'bash: pytest: command not found', { id: 'no-pytest' }),
  { id: 'prompt', tool: 'Task', parameters: { description: 'Run the tests', prompt: 'Run the tests, and report.' } },
  failedBash('gh pr diff 71 --stat', 'unknown flag: --stat', { id: 'stat', session_id: 'review' }),
  bash('gh pr diff 71 --name-only', { id: 'name-only', session_id: 'review' }),
  ...manyCalls(80),
]

describe.each([
  ['with the model', true],
  ['by keywords alone', false],
])('search %s', (_, embeddings) => {
  let box
  const search = (query, filters = {}, limit = 10) => box.client.post('/search', { query, filters, limit })
  const found = async (...request) => (await search(...request)).results.map(({ id }) => id)

  beforeAll(async () => {
    box = sandbox({ embeddings, keep: true })
    await box.start()
    for (const call of CALLS) await box.observe({ project: 'shop', ...call })
    await box.indexed()
  })
  afterAll(() => box.dispose())

  test.runIf(embeddings)('finds calls by meaning, with no word in common', async () => {
    expect((await found('editing the backend configuration'))[0]).toBe('server')
    expect((await found('database is unreachable'))[0]).toBe('psql')
    expect(await found('delete dependencies folder', {}, 3)).toContain('remove')
  })

  test('says which way it searched, and keeps vectors only with the model', async () => {
    const { mode, notice } = await search('install')
    expect([mode, notice]).toEqual(
      embeddings ? ['hybrid', undefined] : ['keywords', expect.stringContaining('Embeddings are off')],
    )
    const tables = await (await connect(box.paths.tables)).tableNames()
    expect(tables.map((name) => name.split('-')[0])).toEqual(embeddings ? ['keywords', 'vectors'] : ['keywords'])
  })

  test('a flag finds exactly that flag', async () => expect(await found('--no-verify')).toEqual(['no-verify']))

  test('a short flag keeps its case', async () => {
    expect(await found('-D')).toEqual(['forced-delete'])
    expect(await found('-d')).toEqual(['safe-delete'])
  })

  test.each(['--force-with-lease', 'git push --force-with-lease', 'flurble wumpus', 'banana bread recipe'])(
    '%s has no match, and says so',
    async (query) => {
      const { results, no_match } = await search(query)
      expect(no_match).toContain('No call matches.')
      expect(results.filter(({ match }) => match)).toEqual([])
    },
  )

  test('matches come before guesses', async () => {
    const { results, no_match } = await search('git push --force')
    expect(no_match).toBeUndefined()
    expect(results.map(({ id, match }) => match && id)).toEqual(['force', ...Array(results.length - 1).fill(false)])
    expect((await box.cli(['search', 'git push --force'])).stdout).toMatch(/force\n.*\nNearest guesses/)
    expect((await box.cli(['search', '--force-with-lease'])).stdout).toMatch(/^No call matches/)
  })

  test.each([
    ['How do I run the tests?', 'pytest'],
    ['why did pytest fail', 'no-pytest'],
    ['recent commits', 'log'],
  ])('%s', async (question, id) => expect((await search(question)).results[0]).toMatchObject({ id, match: true }))

  test('a failure comes with what fixed it', async () => {
    const fixed_by = { id: 'name-only', remedy: 'gh pr diff 71 --name-only' }
    expect((await search('unknown flag')).results[0]).toMatchObject({ id: 'stat', fixed_by })
    expect((await box.cli(['search', 'unknown flag'])).stdout).toContain(`What worked: ${fixed_by.remedy}`)
  })

  test('pages of any size hold each result once', async () => {
    const paged = []
    for (let more = true; more; ) {
      const page = await box.client.post('/search', { query: 'bash', limit: 20, offset: paged.length })
      paged.push(...page.results.map(({ id }) => id))
      more = page.more
    }
    expect(paged.length).toBeGreaterThan(60)
    expect(new Set(paged).size).toBe(paged.length)
    expect(paged.slice(0, 100)).toEqual(await found('bash', {}, 100))
  })

  test('identical calls with one outcome are folded into the latest', async () => {
    const { results } = await search('pnpm install', {}, 2)
    expect(results.map(({ id, count }) => [id, count]).sort()).toEqual([
      ['install-1', 3],
      ['install-failed', 1],
    ])
  })

  test('of two like calls, the recent one is first', async () => {
    expect(await found('terraform apply', {}, 2)).toEqual(['new-apply', 'old-apply'])
  })

  test('a result has its relevance, file and lesson', async () => {
    const { results } = await search('server.js')
    expect(results[0].observation).toMatchObject({
      file: '/srv/shop/server.js',
      context: { file_type: 'js' },
      lessons_learned: expect.stringContaining('SyntaxError'),
    })
    const scores = results.map(({ relevance }) => relevance)
    expect(scores).toEqual([...scores].sort((a, b) => b - a))
    expect(scores.every((score) => score >= 0 && score <= 1)).toBe(true)
  })

  test.each([
    ['edit', { tool: 'Edit', outcome: 'FAILURE' }, ['css', 'server']],
    ['edit', { tool: 'eDIT', outcome: 'FAILURE' }, ['css', 'server']],
    ['edit', { pressure_level: 'HIGH' }, ['server']],
    ['install', { session_id: 'day-2' }, ['install-2']],
    ['install', { session_id: 'nobody' }, []],
    ['ls', { project: QUOTED_PROJECT }, ['quoted']],
    ['ls', { project: "x' OR project != '" }, []],
  ])('%s with %j', async (query, filters, expected) => expect((await found(query, filters)).sort()).toEqual(expected))

  test('`since` leaves out older calls', async () => {
    const ids = await found('terraform apply', { since: daysAgo(30) })
    expect(ids[0]).toBe('new-apply')
    expect(ids).not.toContain('old-apply')
  })

  test('a call is found by keyword the moment it is recorded, and an amended one under its new outcome', async () => {
    await box.observe(bash('xylophone --tune', { id: 'fresh' }))
    expect((await found('xylophone'))[0]).toBe('fresh')
    await box.indexed()
    await box.observe(failedBash('xylophone --tune', 'out of tune', { id: 'fresh' }))
    await box.indexed()
    expect(await found('xylophone', { outcome: 'SUCCESS' })).not.toContain('fresh')
    expect((await found('xylophone', { outcome: 'FAILURE' }))[0]).toBe('fresh')
  })

  test('the command takes a flag as its query, and filters', async () => {
    expect((await box.cli(['search', '--no-verify'])).stdout).toContain('git commit --no-verify')
    const { results } = await box.json([
      'search',
      'pnpm',
      'install',
      '--outcome',
      'failure',
      '--limit',
      '1',
      '--since',
      '7d',
    ])
    expect(results.map(({ id }) => id)).toEqual(['install-failed'])
  })
})
