import { expect, test } from 'vitest'
import { emptyLearnedState, learn } from '../../../advisor/index.js'
import { rankLessons } from '../../../server/stats/ranking.js'
import { rankingSchema } from '../../../server/stats/schema.js'
import { observed, onDay } from './records.js'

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

const learned = emptyLearnedState()
for (const record of [
  ...[1, 2, 3, 4].map(redTest),
  ...[2, 3, 4].map((day) => rejected('--often', day, { duration_ms: 10 })),
  ...[5, 6].map((day) => rejected('--slow', day, { duration_ms: 9000 })),
  observed({ parameters: { command: 'tool --slow' }, timestamp: onDay(7) }),
  rejected('--once', 8, { project: 'blog' }),
])
  learn(learned, record)

test.each([
  [{}, ['--often', '--slow', '--once']],
  [{ by: 'time' }, ['--slow', '--often', '--once']],
  [{ by: 'recency', offset: 1, limit: 1 }, ['--slow']],
  [{ show: 'recurring' }, ['--often', '--slow']],
  [{ show: 'muted' }, []],
  [{ project: 'blog' }, ['--once']],
  [{ since: onDay(6) }, ['--slow', '--once']],
  [{ show: 'warning', since: onDay(4) }, ['--often', '--once']],
])('%j ranks %j', async (query, options) => {
  const { lessons } = await rankLessons(learned, rankingSchema.parse(query), onDay(9))
  expect(lessons.map(({ part }) => part.value)).toEqual(options)
})
