import { expect, test } from 'vitest'
import { rankLessons } from '../../stats/ranking.js'
import { rankingSchema } from '../../stats/schema.js'
import { dataOf, observed, onDay } from './records.js'

const rejected = (option, day, fields = {}) =>
  observed({
    parameters: { command: `tool ${option}` },
    outcome: 'FAILURE',
    cause: { kind: 'unknown-option', message: `unknown flag: ${option}`, subject: option },
    timestamp: onDay(day),
    ...fields,
  })

const redTest = () =>
  observed({ parameters: { command: 'npm test' }, outcome: 'FAILURE', cause: { kind: 'finding', message: '1 failed' } })

async function ranked(records, query, day) {
  const data = await dataOf(records)
  return (await rankLessons(data, data.learned, rankingSchema.parse(query), onDay(day))).lessons
}

test.each([
  [{}, ['--often', '--slow', '--once']],
  [{ by: 'time' }, ['--slow', '--often', '--once']],
  [{ by: 'recency', offset: 1, limit: 1 }, ['--slow']],
  [{ show: 'recurring' }, ['--often', '--slow']],
  [{ show: 'recurring', since: onDay(4) }, ['--slow']],
  [{ show: 'muted' }, []],
  [{ project: 'blog' }, ['--once']],
  [{ since: onDay(6) }, ['--once', '--slow']],
  [{ show: 'warning', since: onDay(5) }, ['--once', '--often']],
])('%j ranks %j', async (query, options) => {
  const records = [
    ...[1, 2, 3, 4].map(redTest),
    ...[2, 3, 4].map((day) => rejected('--often', day, { duration_ms: 10 })),
    ...[5, 6].map((day) => rejected('--slow', day, { duration_ms: 9000 })),
    observed({ parameters: { command: 'tool --slow' }, timestamp: onDay(7) }),
    rejected('--once', 8, { project: 'blog' }),
  ]
  expect((await ranked(records, query, 9)).map(({ part }) => part.value)).toEqual(options)
})

test('a period counts and ranks by its own calls, however many a lesson has', async () => {
  const records = [
    ...Array.from({ length: 20 }, (_, n) => rejected('--old', 1, { duration_ms: 60_000, session_id: `s${n}` })),
    rejected('--old', 60, { duration_ms: 1000 }),
    rejected('--new', 68, { duration_ms: 300_000 }),
  ]
  expect(await ranked(records, { by: 'time', since: onDay(40) }, 70)).toMatchObject([
    { part: { value: '--new' }, cost_ms: 300_000 },
    { occurrences: 1, sessions: 1, cost_ms: 1000, all_time: { occurrences: 21, cost_ms: 1_201_000 } },
  ])
  expect((await ranked(records, { by: 'time' }, 70))[0]).toMatchObject({ occurrences: 21, sessions: 21 })
})

test("in a project, a lesson about the machine counts that project's calls", async () => {
  const missing = (project) =>
    observed({
      project,
      parameters: { command: 'python x.py' },
      outcome: 'FAILURE',
      cause: { kind: 'missing-program', message: 'python: command not found', subject: 'python' },
    })
  const records = ['shop', 'shop', 'blog'].map(missing)
  expect(await ranked(records, { project: 'blog' }, 3)).toMatchObject([
    { occurrences: 1, all_time: { occurrences: 3 } },
  ])
  expect(await ranked(records, { project: 'wiki' }, 3)).toEqual([])
})
