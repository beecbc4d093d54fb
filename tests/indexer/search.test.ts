import { connect } from '@lancedb/lancedb'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { bash, edit, failedBash, manyCalls } from '../support/calls.js'
import { sandbox } from '../support/sandbox.js'

const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString()
const QUOTED_PROJECT = `o'brien" OR 1=1 --\\`

const HASH = '3f2a1c9e'.repeat(5)
const CHINESE = '无法连接到数据库服务器请稍后再试'

const CALLS = [
  bash('./stamp.sh', { id: 'hash', output: `${'ok\n'.repeat(150)}${HASH}` }),
  bash('./greet.sh', { id: 'chinese', output: `❌ ${CHINESE}` }),
  bash('./sum.py', { id: 'nested', output: 'print(subtotal())' }),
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
  bash('make check; echo "status: $?"', { id: 'status', output: 'status: 0' }),
  bash('dmesg | wc -l', { id: 'pipe' }),
  bash('stat lock || touch lock', { id: 'or' }),
  bash('mkdir out && touch out/a', { id: 'and' }),
  bash('sleep 9 &', { id: 'background' }),
  bash('kill -9 4711', { id: 'kill' }),
  bash('tail -99 2026-9.log', { id: 'tail' }),
  ...['quince', 'medlar', 'rowan'].map((word, day) =>
    bash('./report.sh', {
      id: word,
      timestamp: daysAgo(9 - day),
      output: `${'all is well\n'.repeat(60)}${word} is late`,
    }),
  ),
  ...Array.from({ length: 45 }, (_, n) =>
    bash(`./job-${n}.sh`, { id: `job-${n}`, output: `${'ok\n'.repeat(150)}walrus` }),
  ),
  ...[
    ['total', 'FAILED tests/test_cart.py::test_total - assert 1 == 2\n=== 1 failed, 2 passed in 0.10s ===', 5],
    ['tax', 'FAILED tests/test_cart.py::test_total_with_tax - assert 1 == 2\n=== 1 failed, 2 passed in 0.10s ===', 4],
    ['mended', '=== 3 passed in 0.10s ===', 3],
  ].map(([id, output, day]) => bash('tox -e py 2>&1', { id, output, project: 'cart', timestamp: daysAgo(day) })),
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

  test.each([
    ['$?', ['status']],
    ['|', ['pipe']],
    ['||', ['or']],
    ['&&', ['and']],
    ['-9', ['kill']],
    ['subtotal()', ['nested']],
    ['❌', ['chinese']],
    [CHINESE, ['chinese']],
    [HASH, ['hash']],
  ])('%s finds the calls that hold it', async (query, ids) =>
    expect(await found(query, { project: 'shop' })).toEqual(ids),
  )

  test('punctuation among words has to be there', async () => {
    const { results } = await search('touch &&')
    expect(results.filter(({ match }) => match).map(({ id }) => id)).toEqual(['and'])
  })

  test.each(['quince', 'medlar', 'rowan'])('the end of the output finds the very run that printed %s', async (word) =>
    expect((await search(word)).results[0]).toMatchObject({ id: word, match: true, count: 3 }),
  )

  test('every match is counted, and listed before any guess', async () => {
    const page = (offset, more) => box.client.post('/search', { query: 'walrus', limit: 20, offset, ...more })
    const results = (await Promise.all([0, 20, 40].map((offset) => page(offset)))).flatMap((one) => one.results)
    expect(new Set(results.slice(0, 45).map(({ id, match }) => match && id.split('-')[0]))).toEqual(new Set(['job']))
    expect(results.slice(45).filter(({ match }) => match)).toEqual([])
    expect(await page(0, { count_all: true })).toMatchObject({ matches: 45, more_matches: false })
    expect((await box.cli(['search', 'walrus'])).stdout).toContain('45 matches.')
  })

  test.each([
    ['', { check: 'red' }, ['tax']],
    ['', { check: 'green' }, ['mended']],
    ['', { failing: 'test_total' }, ['total']],
    ['', { failing: 'tests/test_cart.py::test_total_with_tax' }, ['tax']],
    ['', { check: 'green', failing: 'test_total' }, []],
    ['tox', { failing: 'test_total' }, ['total']],
  ])('checks: %j with %j', async (query, filters, expected) =>
    expect(await found(query, { project: 'cart', ...filters })).toEqual(expected),
  )

  test('a query may be left out only with a filter on checks', async () => {
    await expect(search('', { project: 'cart' })).rejects.toThrow(/query/)
    expect((await box.json(['search', '--failing', 'test_total'])).results).toMatchObject([{ id: 'total', count: 1 }])
  })

  test('a run is found by its latest result, and a test by any of its cases', async () => {
    const run = { id: 'slow-run', project: 'slow' }
    await box.observe(
      bash('make test', { ...run, outcome: 'UNKNOWN', output: 'Command running in background with ID: b1' }),
    )
    await box.indexed()
    expect(await found('', { project: 'slow', check: 'unknown' })).toEqual(['slow-run'])
    await box.observe(failedBash('make test', 'FAILED a.py::test_fare[2]\n1 failed in 1s', run))
    await box.indexed()
    expect(await found('', { project: 'slow', check: 'unknown' })).toEqual([])
    expect(await found('', { project: 'slow', failing: 'test_fare' })).toEqual(['slow-run'])
  })

  test('a short flag keeps its case', async () => {
    expect(await found('-D')).toEqual(['forced-delete'])
    expect(await found('-d')).toEqual(['safe-delete'])
  })

  test.each([
    '--force-with-lease',
    'git push --force-with-lease',
    'flurble wumpus',
    'ab12'.repeat(10),
    'banana bread recipe',
  ])('%s has no match, and says so', async (query) => {
    const { results, no_match } = await search(query)
    expect(no_match).toContain('No call matches.')
    expect(results.filter(({ match }) => match)).toEqual([])
  })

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
    await box.observe(bash('./tune.sh', { id: 'late', output: `${'in tune\n'.repeat(99)}but for the marimba => flat` }))
    expect((await found('marimba =>'))[0]).toBe('late')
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
