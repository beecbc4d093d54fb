import { describe, expect, test } from 'vitest'
import { emptyLearnedState } from '../../advisor/index.js'
import { statsSchema } from '../../stats/schema.js'
import { statsOf } from '../../stats/stats.js'
import { advice, dataOf, decided, mistake, observed, onDay } from './records.js'

const stats = async (records, scope = {}) =>
  statsSchema.parse(await statsOf(await dataOf(records), emptyLearnedState(), scope))
const totals = async (records, scope) => (await stats(records, scope)).totals
const NO_WARNINGS = { right: 0, wrong: 0, corrected: 0, stopped: 0, unknown: 0 }
const failure = (kind, message = '') => ({ outcome: 'FAILURE', cause: { kind, message } })

describe('calls and mistakes', () => {
  test('an empty store has no periods, and no time that was never measured', async () => {
    const { totals, series } = await stats([])
    expect(series).toEqual([])
    expect(totals.deciding).toEqual({ timed: 0 })
  })

  test("a red test, advisor's own stop and a team-mate's failure are not the user's mistakes", async () => {
    const records = [
      mistake(),
      observed(failure('finding')),
      observed({ outcome: 'BLOCKED', blocked_by: 'advice' }),
      mistake({ origin: 'ana' }),
    ]
    expect(await totals(records)).toMatchObject({ calls: 3, mistakes: 1, repeats: 0 })
  })

  test('an amended call counts once, with its last outcome, on the day it was made', async () => {
    const later = (record) => ({ ...record, at: onDay(9) })
    const records = [
      observed({ id: 'a' }),
      mistake({ id: 'b' }),
      later(mistake({ id: 'a' })),
      later(observed({ id: 'b' })),
    ]
    expect((await stats(records)).series).toMatchObject([{ start: '2026-03-02', calls: 2, mistakes: 1, repeats: 0 }])
  })

  test('time lost leaves out refusals, untimed calls and hours of waiting for permission', async () => {
    const records = [
      mistake({ duration_ms: 1500 }),
      mistake({ duration_ms: 600_100 }),
      mistake({ duration_ms: 8 * 3_600_000 }),
      mistake(),
      observed({ outcome: 'REFUSED', duration_ms: 9000 }),
      observed({ ...failure('finding'), duration_ms: 9000 }),
    ]
    expect((await totals(records)).lost).toEqual({ ms: 601_600, timed: 2 })
  })

  test('keeps counting past the size that its columns start with', async () => {
    const records = Array.from({ length: 3000 }, (_, index) => (index % 3 ? observed() : mistake()))
    expect(await totals(records)).toMatchObject({ calls: 3000, mistakes: 1000, repeats: 999 })
  })
})

describe('repeats', () => {
  const run = (command, fields) => observed({ parameters: { command }, ...fields })
  const read = (file_path) =>
    observed({ tool: 'Read', parameters: { file_path }, ...failure('missing-path', 'No file.') })

  test.each([
    ['one cause in two commands', 1, [mistake(), mistake({ parameters: { command: 'make all' } })]],
    [
      'errors that differ in numbers',
      1,
      [run('a', failure('other', 'port 80 used')), run('b', failure('other', 'port 81 used'))],
    ],
    ['one missing file twice', 1, [read('/a'), read('/a')]],
    ['two missing files', 0, [read('/a'), read('/b')]],
    ['two commands that fail silently', 0, [run('a', failure('other')), run('b', failure('other'))]],
    [
      'two commands that time out',
      0,
      [run('a', failure('timeout', 'Timed out')), run('b', failure('timeout', 'Timed out'))],
    ],
    ['two projects', 0, [mistake(), mistake({ project: 'blog' })]],
    ['30 days apart', 1, [mistake({ timestamp: onDay(60) }), mistake({ timestamp: onDay(90) })]],
    ['31 days apart', 0, [mistake({ timestamp: onDay(60) }), mistake({ timestamp: onDay(91) })]],
  ])('%s: %i', async (_, repeats, records) => {
    expect((await totals(records)).repeats).toBe(repeats)
  })

  test('the later call is the repeat, even if it was stored first or the earlier is out of the period', async () => {
    const records = [mistake({ timestamp: onDay(5) }), mistake({ timestamp: onDay(2), imported: true })]
    const { totals, comparison } = await stats(records, { since: onDay(4) })
    expect(totals).toMatchObject({ calls: 1, repeats: 1 })
    expect(comparison).toEqual({
      before: { calls: 1, repeats: 0, from: onDay(2), to: onDay(2) },
      since: { calls: 1, repeats: 1, from: onDay(5), to: onDay(5) },
    })
  })
})

describe('decisions', () => {
  test.each([
    ['right', 'allow', failure('other')],
    ['right', 'allow', { outcome: 'ROLLED_BACK' }],
    ['wrong', 'allow', { outcome: 'SUCCESS' }],
    ['stopped', 'ask', { outcome: 'REFUSED' }],
    ['stopped', 'deny', { outcome: 'BLOCKED', blocked_by: 'advice' }],
    ['stopped', 'deny', undefined],
    ['unknown', 'allow', failure('transient')],
    ['unknown', 'allow', { outcome: 'CANCELLED' }],
    ['unknown', 'ask', undefined],
  ])('a warning is %s after %s and %j', async (result, decision, ending) => {
    const said = { id: 'a', advice: advice('HIGH') }
    const records = [decided({ ...said, decision }), ...(ending ? [observed({ ...said, ...ending })] : [])]
    expect((await totals(records)).warnings.HIGH).toEqual({ ...NO_WARNINGS, [result]: 1 })
  })

  test.each([
    ['a rewrite that worked', { advice: advice('HIGH', 'rewrite') }, {}],
    ['a rewrite that failed', { advice: advice('HIGH', 'rewrite') }, failure('other')],
    ["a pause's fix", { advice: advice('HIGH'), after: { id: 'paused', as: 'fix' } }, {}],
  ])('%s makes no warning right or wrong', async (_, said, ending) => {
    const { warnings } = await totals([decided({ id: 'a', ...said }), observed({ id: 'a', ...ending })])
    expect(warnings.HIGH).toEqual({ ...NO_WARNINGS, corrected: 1 })
  })

  test('advice that was kept silent is no warning, and a caller may report one without a decision', async () => {
    const records = [decided({ advice: advice('MEDIUM', 'silent') }), mistake({ advice: advice('MEDIUM') })]
    expect((await totals(records)).warnings.MEDIUM).toEqual({ ...NO_WARNINGS, right: 1 })
  })

  test('a warning that paused a call is tested once by its repeat, even under the same id', async () => {
    const records = [
      decided({ id: 'a', decision: 'deny', advice: advice('HIGH', 'pause') }),
      decided({ id: 'a' }),
      mistake({ id: 'a' }),
    ]
    expect((await totals(records)).warnings.HIGH).toEqual({ ...NO_WARNINGS, right: 1 })
  })

  test('an ask was accepted if the call ran, however it ended', async () => {
    const endings = [
      {},
      failure('other'),
      { outcome: 'UNKNOWN', approved: true },
      { outcome: 'REFUSED' },
      { outcome: 'CANCELLED' },
    ]
    const records = endings.flatMap((ending, id) => [
      decided({ id: `${id}`, decision: 'ask' }),
      observed({ id: `${id}`, ...ending }),
    ])
    const { asks } = await totals([...records, decided({ decision: 'ask' })])
    expect(asks).toEqual({ accepted: 3, refused: 1, unanswered: 2 })
  })

  test('gates are counted by name, in the chosen project', async () => {
    const by = (name, action, project = 'shop') =>
      decided({ project, verdicts: [{ source: 'gate', name, action, reason: '' }] })
    const records = [
      by('pressure', 'note'),
      by('destructive', 'deny'),
      by('destructive', 'ask'),
      by('boundary', 'deny', 'blog'),
    ]
    expect((await stats(records, { project: 'shop' })).gates).toEqual([
      { name: 'destructive', note: 0, ask: 1, deny: 1 },
      { name: 'pressure', note: 1, ask: 0, deny: 0 },
    ])
  })

  test('hook time has the quantiles of the decisions that were timed', async () => {
    const records = Array.from({ length: 100 }, (_, index) => decided({ duration_ms: (100 - index) / 10 }))
    expect((await totals([...records, decided()])).deciding).toEqual({ timed: 100, medianMs: 5, p95Ms: 9.5 })
  })
})

describe('periods', () => {
  test.each([
    [4, 'day', ['2026-03-02', '2026-03-04'], 3],
    [100, 'week', ['2026-03-02', '2026-06-08'], 15],
    [800, 'month', ['2026-03-01', '2028-05-01'], 27],
  ])('up to day %i they are %ss, without gaps', async (day, expected, ends, count) => {
    const { unit, series } = await stats([observed({ timestamp: onDay(day) }), observed()])
    expect([unit, series.length]).toEqual([expected, count])
    expect(series.filter(({ calls }) => calls).map(({ start }) => start)).toEqual(ends)
  })

  test('a wild date neither floods the chart nor drops a call', async () => {
    const { series, totals } = await stats([observed(), observed({ timestamp: '0001-01-01T00:00:00Z' })])
    expect(series.length).toBeLessThan(200)
    expect([totals.calls, series[0].calls, series.at(-1).calls]).toEqual([2, 1, 1])
  })
})
